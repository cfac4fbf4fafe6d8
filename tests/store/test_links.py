import base64

import pytest

from companion.problems import Problem
from companion.store import damage, decks, history, links
from tests.support.servers import DECK_FILE, serving


def test_a_link_adds_its_game_once_and_a_later_one_merges(a, b, deck):
    a.score(match := a.start(["José", "Luis"], decks.add(a.db, deck, "Ours"), guests=["Luis"]), 5, 3)
    a.photograph(match)
    early, before = a.link(match), a.history()
    assert [b.take(early).games["added"] for _ in range(2)] == [1, 0]
    assert (b.games(), b.history()["players"], decks.listed(b.db)) == (a.games(), before["players"], [])
    assert (a.take(b.link(match)).changed, a.history()) == ([], before)

    b.score(match, 4)
    a.correct(match, 1, 6)
    a.take(b.link(match))
    b.take(a.link(match))
    assert a.games() == b.games() == ["José 7 Luis 7"]
    assert (a.jpegs(), a.history()["decks"], history.undecided(a.db)) == (before["photos"], before["decks"], [])

    b.take(a.backup())
    assert (b.jpegs(), b.history()["decks"], damage.find(b.db)) == (a.jpegs(), before["decks"], [])


def test_a_linked_game_goes_on_by_photo(site, tmp_path):
    match, turns = (
        site.start(),
        [DECK_FILE.with_name(f"turn-{turn}.jpg").read_bytes() for turn in (1, 2, 3, 4, 6, 7, 8)],
    )
    for photo in turns[:5]:
        site.photo(match, photo)
    with serving(tmp_path / "other") as other:
        other.call("/api/link", {"link": f"https://example.org/#{links.fragment(site.db, match)}"})
        assert other.state(match)["colours"] == site.state(match)["colours"]
        state = other.photo(match, turns[5])
        assert (state["screen"], len(state["entries"])) == ("result", 6)
        assert decks.load(other.db, state["deck"]).deck.legend.pictured
        site.call("/api/link", {"link": links.fragment(other.db, match)})
    assert site.photo(match, turns[6])["totals"] == {"Ana": 13, "Luis": 23}


@pytest.mark.parametrize("pasted", [str.lower, lambda link: f" https://x.org/#{link[:60]}\r\n {link[60:]} see you!"])
def test_a_link_reads_the_same_however_it_was_pasted(a, pasted):
    link = a.link(a.finished())
    assert links.read(pasted(link)) == links.read(link)


def packed(text):
    return "G1-" + base64.b32encode(links.deflated(text)).decode()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda link: link[:-9], "cut short"),
        (lambda link: link[:99] + "AB"[link[99] == "A"] + link[100:], "damaged"),
        (lambda link: link.replace("G1-", "G2-"), "newer"),
        (lambda link: "https://example.org/", "not a link to a game"),
        (lambda link: packed(b" " * 10**7), "too long"),
        (lambda link: packed(b"[]"), "damaged"),
        (lambda link: packed(b'{"id": "../x"}'), "damaged"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(a, b, spoil, cause):
    with pytest.raises(Problem, match=cause):
        b.take(spoil(a.link(a.finished())))
    assert b.games() == []
