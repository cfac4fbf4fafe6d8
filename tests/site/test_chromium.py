"""The built site, under a sub-path of a host that sets no headers. `make test-site` runs these."""

import hashlib
import shutil
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.site import kills
from companion.game.tiles import EVERY_TILE
from companion.store import decks, links
from datasets.light import as_jpeg
from site_builder import build
from tests.support import kitchen
from tests.support.servers import DECK_FILE

POINTS = {"action": "move", "move": {"kind": "points", "points": 7}}


def test_offline_it_plays_teaches_and_exports_a_backup_that_the_laptop_imports(visitor, host, site):
    phone = visitor.phone
    visitor.open()
    host.stop()
    visitor.open()
    phone.go("Try a sample game", *["Next photo"] * 5, "Take it back", *["Next photo"] * 3)
    phone.totals(13, 23)
    phone.go("Back", "Decks")
    with phone.page.expect_download() as download:
        phone.tap("A4")
    assert download.value.path().read_bytes().startswith(b"%PDF")
    phone.tap("Teach a deck")
    phone.send("Take the photo", as_jpeg(kitchen.spread_out(), 90))
    phone.tap("Play with this deck")
    phone.fill("Player 1", "Ana")
    phone.fill("Player 2", "Luis")
    phone.tap("Start")
    for drawing in ("r0 r1", "r0 r1 r2"):
        phone.photograph(kitchen.shot(drawing))
    phone.totals(2, 3)
    match = phone.page.url.rpartition("/")[2]
    visitor.open(f"matches/{match}")
    phone.totals(2, 3)
    visitor.open(f"matches/{match}/invite")
    phone.sees("needs the laptop version")
    phone.go("Back", "More", "Rules and settings", "End the game now")
    with phone.page.expect_download() as download:
        phone.tap("Send a backup to yourself")
    assert site.call("/api/import", download.value.path().read_bytes())["added"] == 1
    ours, theirs = site.state(match), visitor.call(f"api/matches/{match}")
    assert {**ours, "revision": 0} == {**theirs, "revision": 0}
    assert decks.load(site.db, ours["deck"]).deck.legend.pictured == list(EVERY_TILE)
    assert site.ask("GET", f"/matches/{match}/photos/{ours['entries'][0]['move']['photo']}.jpg")[0] == 200
    site.finished({"Eva": 9, "Pepe": 8})
    assert visitor.call("api/import", site.ask("GET", "/export/backup.zip")[1])["added"] == 1
    assert [url for url in phone.requests if not url.removeprefix("blob:").startswith("http://127.0.0.1")] == []


def test_a_download_resumes_a_full_quota_loses_nothing_and_two_tabs_do_not_both_write(visitor, host):
    page, host.parts_left = visitor.page, 20
    page.goto(host.url)
    expect(page.get_by_text("The download broke off").first).to_be_visible()
    host.parts_left = float("inf")
    page.locator("html[data-warm]").wait_for(state="attached")
    assert len(host.parts_sent) < len(set(host.parts_sent)) + 10

    url = "api/matches/" + visitor.call("api/matches", {"players": ["Ana", "Luis"]})["id"]
    visitor.call(f"{url}/actions", POINTS)
    worker = next(each for each in page.workers if each.url.endswith("worker.js"))
    worker.evaluate("""() => {
      const put = IDBObjectStore.prototype.put;
      self.makeRoom = () => { IDBObjectStore.prototype.put = put; };
      IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
    }""")
    assert visitor.ask(f"{url}/actions", POINTS)[0] == 507
    assert visitor.call(url)["totals"] == {"Ana": 7, "Luis": 0}
    worker.evaluate("makeRoom()")
    visitor.call(f"{url}/actions", POINTS)

    second = page.context.new_page()
    second.goto(host.url + url.removeprefix("api/"))
    expect(page.get_by_text("open in another tab").first).to_be_visible()
    expect(second.locator(".totals b")).to_have_text(["7", "7"])


def test_with_no_room_the_bin_is_emptied_whole_or_not_at_all(visitor, site):
    visitor.open()
    site.photo(match := site.start(), kitchen.shot("r0 r1"))
    photo = f"matches/{match}/photos/{site.state(match)['entries'][0]['move']['photo']}.jpg"
    visitor.phone.go("History", "Data")
    visitor.phone.send("Import a backup", site.ask("GET", "/export/backup.zip")[1])
    visitor.call(f"api/matches/{match}/delete", {})
    worker = next(each for each in visitor.page.workers if each.url.endswith("worker.js"))
    fill = """(reserveHelps) => {
      const { put, delete: remove } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
      IDBObjectStore.prototype.delete = function (key) {
        if (key === "reserve" && reserveHelps) IDBObjectStore.prototype.put = put;
        return remove.call(this, key);
      };
    }"""
    worker.evaluate(fill, False)
    assert visitor.ask("api/bin/empty", {})[0] == 507
    visitor.open()
    assert visitor.page.evaluate("async (url) => (await fetch(url)).status", photo) == 200
    next(each for each in visitor.page.workers if each.url.endswith("worker.js")).evaluate(fill, True)
    visitor.call("api/bin/empty", {})
    visitor.open()
    assert visitor.ask(f"api/matches/{match}")[0] == 404


def test_a_first_visit_by_link_shows_the_game_which_goes_on_by_photo_and_merges_back(visitor, host, site):
    phone, match = visitor.phone, site.start()
    photos = [DECK_FILE.with_name(f"turn-{turn}.jpg").read_bytes() for turn in (1, 2, 3, 4, 6, 7)]
    for photo in photos[:-1]:
        site.photo(match, photo)
    visitor.open(f"#{links.fragment(site.db, match)}")
    phone.sees("This game is not finished", "5 / 5")
    assert phone.page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    phone.tap("Add to my history")
    phone.photograph(photos[-1])
    phone.go("More", "Other screens", "This game as a link")
    assert (link := phone.page.get_by_label("The link").input_value()).startswith(f"{host.url}#G1-")
    assert site.call("/api/link", {"link": link})["extended"] == 1
    assert len(site.state(match)["entries"]) == 6


def test_what_version_1_of_the_sites_storage_holds_opens_whole(visitor, host):
    """That release kept version 2's data folder, with the database in blocks of 32 KB."""
    folder = Path(__file__).parent.parent / "fixtures" / "v2" / "data"
    files = {path.relative_to(folder).as_posix(): list(path.read_bytes()) for path in folder.rglob("*.*")}
    visitor.page.goto(f"{host.url}licences.txt")
    visitor.page.evaluate(
        """(files) => new Promise((done) => {
          const opening = indexedDB.open(`facegram ${new URL(".", location.href).pathname}`, 1);
          opening.onsuccess = () => done(opening.result.close());
          opening.onupgradeneeded = () => {
            const [whole, blocks] = ["files", "blocks", "notes"].map((name) => opening.result.createObjectStore(name));
            for (const [path, list] of Object.entries(files)) {
              const bytes = new Uint8Array(list), inBlocks = path === "facegram.sqlite";
              whole.put(inBlocks ? { size: bytes.length } : { content: new Blob([bytes]) }, path);
              for (let at = 0; inBlocks && at < bytes.length; at += 32768) {
                blocks.put(bytes.slice(at, at + 32768), [path, at / 32768]);
              }
            }
          };
        })""",
        files,
    )
    visitor.open()
    for _ in range(2):
        visitor.open("matches/7d75b3f6fe6f")
        visitor.phone.totals(9, 9)
        photo = "7d75b3f6fe6f/photos/6d2d7b6548f1.jpg"
        size = visitor.page.evaluate("async (url) => (await (await fetch(url)).blob()).size", photo)
        assert size == len(files["photos/7d75b3f6fe6f/6d2d7b6548f1.jpg"])


STORED_PHOTOS = """() => new Promise((done) => {
  indexedDB.open(`facegram ${new URL(".", location.href).pathname}`).onsuccess = ({ target: { result } }) => {
    const asked = result.transaction("files").objectStore("files").getAllKeys(IDBKeyRange.bound("photos/", "photos0"));
    asked.onsuccess = () => done(asked.result.length, result.close());
  };
})"""


def test_a_games_photos_are_packed_together_and_each_stays_whole(visitor):
    def photos():
        with visitor.page.expect_download() as download:
            visitor.phone.go("History", "Data", "Save a backup")
        with zipfile.ZipFile(download.value.path()) as backup:
            return {name: backup.read(name) for name in backup.namelist() if name.endswith(".jpg")}

    visitor.open()
    url = "api/matches/" + visitor.call("api/matches", {"players": ["Ana", "Luis"], "deck": "learn"})["id"]
    shots = [DECK_FILE.with_name(f"turn-{turn}.jpg").read_bytes() for turn in (1, 2, 3, 4, 5)]
    for shot in shots:
        state = visitor.call(f"{url}/photo", shot)
    assert state["draft"], "the last play is illegal, so its photo is only waiting"
    assert visitor.page.evaluate(STORED_PHOTOS) == len(before := photos()) == 5
    visitor.open()
    visitor.page.wait_for_function(f"async () => {{ while (await ({STORED_PHOTOS})() > 1); return true; }}")
    visitor.open()
    assert photos() == before
    visitor.call(f"{url}/actions", {"action": "discard"})
    visitor.open()
    assert len(after := photos()) == 4
    assert after.items() < before.items()


SNAPSHOT = """async (damage) => {
  const root = new URL((await navigator.serviceWorker.ready).scope), url = `${root}kept/snapshot`;
  const cache = await caches.open(`facegram ${root.pathname}`);
  let kept;
  while (!(kept = await cache.match(url))) await new Promise((resume) => setTimeout(resume, 100));
  if (damage) await cache.put(url, new Response((await kept.blob()).slice(0, 2 ** 20), kept));
}"""


def test_a_later_start_is_from_a_snapshot_and_a_damaged_one_is_made_again(visitor):
    visitor.open()
    visitor.page.evaluate(SNAPSHOT, False)
    visitor.open()
    url = "api/matches/" + visitor.call("api/matches", {"players": ["Ana", "Luis"], "deck": "learn"})["id"]
    assert visitor.call(f"{url}/photo", DECK_FILE.with_name("turn-1.jpg").read_bytes())["totals"]["Ana"] == 3
    visitor.page.evaluate(SNAPSHOT, True)
    visitor.open()
    visitor.page.evaluate(SNAPSHOT, False)
    assert visitor.call(url)["totals"]["Ana"] == 3


def test_an_update_waits_for_the_home_screen_and_keeps_the_games(visitor, host, tmp_path):
    visitor.open()
    match = visitor.call("api/matches", {"players": ["Ana", "Luis"]})["id"]
    visitor.call(f"api/matches/{match}/actions", POINTS)
    build(newer := tmp_path / "newer", shutil.copy(DECK_FILE, tmp_path / "Our box.deck"))
    host.folder, host.parts_sent = newer, []
    visitor.page.evaluate("""async () => {
      const registration = await navigator.serviceWorker.getRegistration();
      await registration.update();
      while (!registration.waiting) await new Promise((resume) => setTimeout(resume, 100));
    }""")
    assert len(host.parts_sent) < 12, "only what changed"
    visitor.open(f"matches/{match}")
    visitor.phone.totals(7, 0)
    visitor.phone.go("Back", "Decks")
    visitor.phone.sees("I do not know your tiles yet")
    visitor.open()
    visitor.phone.sees("Ana 7")
    visitor.phone.tap("Decks")
    visitor.phone.sees("Our box")
    deck = hashlib.sha256(DECK_FILE.read_bytes()).hexdigest()[:12]
    visitor.call(f"api/decks/{deck}/remove", {})
    visitor.call("api/bin/empty", {})
    visitor.open("decks")
    visitor.phone.sees_no("Our box")


def test_killing_the_browser_loses_and_doubles_no_turn(chromium, host, tmp_path):
    _, lost, doubled = kills.kill(chromium, host.url, tmp_path / "profile", 3)
    assert (lost, doubled) == (0, 0)
