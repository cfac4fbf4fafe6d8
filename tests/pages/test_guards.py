import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from werkzeug.exceptions import TooManyRequests

from companion.hosts.laptop.host import WRONG_CODES_EACH, WRONG_CODES_IN_ALL, Laptop
from companion.hosts.laptop.uploads import THREADS
from companion.pages.app import create_app
from companion.store import keys, matches
from tests.support.kitchen import shot
from tests.support.servers import serving

NO_KEY = {"Authorization": ""}
PASS = {"action": "move", "move": {"kind": "pass"}}
TABLE_ONLY = re.compile(
    r"^(/api)?/matches/<match>(?!/(report|rematch|webcam|date|keep|<any\(delete))|^/history/<match>|^/decks/<deck>/tiles/"
)


def every_route(site, match):
    """Each route's pattern, a method, and a path that matches it."""
    values = {"match": match, "deck": matches.deck_of(site.db, match)}
    for rule in create_app(Laptop(), site.db.folder).url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub(r"<(?:[^>:]*:)?(\w+)>", lambda found: values.get(found[1], "0"), path)
        # A game in a link is shown to anyone, from what the link itself holds.
        if rule.endpoint not in ("static", "home.lettering", "links.paste", "links.look", "links.tile"):
            yield rule.rule, "POST" if "POST" in rule.methods else "GET", path


def test_without_a_key_only_static_files_answer(site):
    for _, method, path in [*every_route(site, site.start()), ("", "GET", "/nowhere"), ("", "GET", "/?key=wrong")]:
        assert site.ask(method, path, headers=NO_KEY)[0] in (401, 403), path
    assert site.ask("GET", "/static/page.css", headers=NO_KEY)[0] == 200


def test_the_key_of_a_match_opens_that_match_alone(site):
    ours, theirs = site.start(), site.call("/api/decks/import", site.ask("GET", f"/decks/{site.deck()}/file")[1])["id"]
    site.call(f"/api/decks/{theirs}", {"turn": 0})
    other = site.start(["Eva", "Pepe"])
    for match in (other, ours):
        for pattern, method, path in every_route(site, match):
            key = {"Authorization": f"Bearer {matches.load(site.db, ours).key}"}
            is_ours = match == ours and TABLE_ONLY.match(pattern)
            allowed = (
                bool(is_ours) or pattern in ("/", "/join", "/rules", "/source.zip") or pattern.startswith("/print/")
            )
            assert (site.ask(method, path, headers=key)[0] != 403) == allowed, path


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.test"},
        {"Host": "127.0.0.1.rebound.test"},
    ],
    ids=str,
)
def test_requests_from_other_sites_and_names_are_refused(site, headers):
    match = site.start()
    assert site.ask("POST", f"/api/matches/{match}/actions", PASS, headers)[0] == 403
    assert site.state(match)["entries"] == []


def test_a_key_becomes_a_guarded_cookie_and_can_be_changed(site):
    client = create_app(Laptop(), site.db.folder).test_client()
    reply = client.get(f"/?key={site.key}")
    assert (
        reply.location,
        "HttpOnly" in reply.headers["Set-Cookie"],
        "SameSite=Lax" in reply.headers["Set-Cookie"],
    ) == ("/", True, True)
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    client.post("/api/key")
    assert (client.get("/").status_code, site.ask("GET", "/")[0]) == (200, 401)


def test_codes_cannot_be_guessed_quickly(site):
    code, form = (
        matches.load(site.db, site.start()).code,
        {**NO_KEY, "Content-Type": "application/x-www-form-urlencoded"},
    )
    statuses = [
        site.ask("POST", "/unlock", f"code={typed}".encode(), form)[0]
        for typed in [code, *["X"] * WRONG_CODES_EACH.amount, code]
    ]
    assert statuses == [303, *[403] * WRONG_CODES_EACH.amount, 429]
    laptop = Laptop()
    for number in range(WRONG_CODES_IN_ALL.amount):
        laptop.guess(f"phone {number}", lambda: None)
    with pytest.raises(TooManyRequests):
        laptop.guess("another phone", lambda: None)


def test_a_request_sent_twice_or_by_two_phones_counts_once(site):
    match, photo = site.start(), shot("r0 r1")
    url = f"/api/matches/{match}"
    with ThreadPoolExecutor(8) as phones:
        list(phones.map(lambda _: site.photo(match, photo), range(3)))
        list(phones.map(lambda _: site.call(f"{url}/actions", PASS, {"Idempotency-Key": "same"}), range(8)))
        revision = site.state(match)["revision"]
        statuses = phones.map(lambda _: site.ask("POST", f"{url}/actions?revision={revision}", PASS)[0], range(8))
        assert sorted(statuses) == [200, *[409] * 7]
        body = {"players": ["A", "B"]}
        assert (
            len(set(phones.map(lambda _: site.call("/api/matches", body, {"Idempotency-Key": "new"})["id"], range(4))))
            == 1
        )
    assert [entry["move"]["kind"] for entry in site.state(match)["entries"]] == ["play", "pass", "pass"]


def start_upload(site, path, length, key):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=20)
    head = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {key}", f"Content-Length: {length}"]
    connection.sendall("\r\n".join([*head, "", "some"]).encode())
    return connection


def test_silent_connections_and_stalled_uploads_hold_nobody_up(tmp_path):
    with serving(tmp_path, silence=3600) as site, ExitStack() as open_ones:
        match = site.start()
        for _ in range(THREADS + 10):
            open_ones.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            open_ones.enter_context(start_upload(site, f"/api/matches/{match}/photo", 10**6, site.key))
        assert site.photo(match, shot("r0 r1"))["totals"]["Ana"] == 2


def test_an_upload_is_refused_before_it_arrives_or_dropped_when_it_stalls(tmp_path):
    with serving(tmp_path, silence=0.2) as site:
        url = f"/api/matches/{site.start()}"
        for path, length, key, status in [
            ("photo", 10**6, site.key, b"408"),
            ("photo", 10**9, site.key, b"413"),
            ("photo", 10**6, "wrong", b"401"),
            ("actions", 10**6, site.key, b"413"),
        ]:
            with start_upload(site, f"{url}/{path}", length, key) as connection:
                assert connection.recv(12).endswith(status)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[" * 5000,
        b'{"action": "move", "move": {"kind": "adjust", "player": "Ana", "points": 1, "note": "\\ud800"}}',
        {"action": "dance"},
        {"action": "score"},
        {"action": "place", "cell": [0, 0], "tile": [6, 0]},
        {"action": "place", "cell": [10**12, 0], "tile": [0, 0]},
        {"action": "move", "move": {"kind": "points", "points": -1}},
        {"action": "move", "move": {"kind": "seats", "players": [" ", "Ana"]}},
        {"action": "correct", "changes": [{"entry": "9.9"}]},
        {"action": "correct", "changes": [{}]},
    ],
    ids=lambda body: str(body)[:60],
)
def test_a_bad_action_is_refused_in_words_and_changes_nothing(site, body):
    match = site.start()
    before = site.state(match)
    status, answer = site.ask("POST", f"/api/matches/{match}/actions", body)
    assert (status, json.loads(answer)["error"][-1], site.state(match)) == (422, ".", before)
    assert not re.search(r"\w\.\w|_", json.loads(answer)["error"]), "no field's name"


def test_a_file_over_a_limit_is_told_that_limit(site):
    assert b"limit of 64 KB" in site.ask("POST", "/api/matches", b" " * 70_000)[1]
    assert b"limit of 4 GB" in site.ask("POST", "/api/import", b"", {"Content-Length": str(5 * 2**30)})[1]


def test_a_watching_key_changes_nothing(site):
    match = site.start()
    key = {"Authorization": f"Bearer {keys.watching(match, matches.load(site.db, match).key)[0]}"}
    opened = [
        path
        for _, method, path in every_route(site, match)
        if match in path and site.ask(method, path, headers=key)[0] != 403
    ]
    assert sorted(opened) == [f"/api/matches/{match}", f"/matches/{match}/next", f"/matches/{match}/scoreboard"]
    assert (
        matches.load(site.db, match).key.encode() not in site.ask("GET", f"/matches/{match}/scoreboard", headers=key)[1]
    )


def test_every_json_route_is_documented(site, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "routes.md").read_text()
    for pattern, method, _ in every_route(site, site.start()):
        if pattern.startswith(("/api/", "/export/")):
            assert f"{method} " + re.sub(r"<any\((\w+)[^>]*>", r"\1", pattern) in manual
