"""Size, start, the time to a verdict, and memory. Builds that are compared take turns, so that both meet one load."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.site.browser import Visitor
from benchmarks.site.hosting import StaticHost
from benchmarks.site.material import GAMES, LARGE_TURN, SETUP, Material
from benchmarks.site.memory import Tab

NEAR_50 = range(42, 59)  # tiles on the table
EARLY_TURN = 10
TRANSFER_PATIENCE = 1_800_000  # milliseconds
Builds = Mapping[str, Visitor]
# From the choice of a photo until the page has shown its answer.
TIME_PHOTO = """() => {
  window.timed = new Promise((done) => addEventListener("change", () => {
    const begun = performance.now();
    document.addEventListener("shown", () => done(performance.now() - begun), { once: true });
  }, { once: true, capture: true }));
}"""
TIME_START = """
new MutationObserver(() => (window.readyAt ??= performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-warm"] });
"""
TIME_PAGE = """async (url) => {
  const { visit } = await import(new URL("static/js/navigation.js", (await navigator.serviceWorker.ready).scope));
  const begun = performance.now();
  await visit(url);
  return performance.now() - begun;
}"""
SETTLED = "body[data-ready]:not(.busy)"


@dataclass(frozen=True)
class Turn:
    tiles: int
    seconds: float
    cpu_seconds: float
    peak: float  # megabytes
    after: float


def first_visit(name: str, visitor: Visitor, host: StaticHost) -> None:
    visitor.open()
    paths = [*(f"parts/{part}" for part in host.parts_sent), "sw.js", "index.html"]
    print(f"{name}: a first visit downloads {sum((host.folder / path).stat().st_size for path in paths) / 1e6:.1f} MB")


def start(builds: Builds) -> None:
    for visitor in builds.values():
        visitor.page.add_init_script(TIME_START)
    runs = [{name: _started(visitor) for name, visitor in builds.items()} for _ in range(5)]
    for name in builds:
        print(f"{name}: ready to read, from the cache, in {median(run[name] for run in runs):.2f} s")


def _started(visitor: Visitor) -> float:
    visitor.open()
    seconds = visitor.page.evaluate("readyAt / 1000")
    visitor.page.goto("about:blank")
    return float(seconds)


def play(builds: Builds, material: Material) -> None:
    """A default game, untaught, through the page."""
    tabs, turns = {name: _begin(visitor) for name, visitor in builds.items()}, {name: list[Turn]() for name in builds}
    for photo, tiles, points in material.turns:
        for name, visitor in builds.items():
            turns[name].append(_turn(visitor, tabs[name], photo, tiles, points))
    for name, played in turns.items():
        near = [turn for turn in played if turn.tiles in NEAR_50]
        seconds, cpu = median(turn.seconds for turn in near), median(turn.cpu_seconds for turn in near)
        print(f"{name}: a verdict near 50 tiles in {seconds:.2f} s, with {cpu:.2f} s of the tab's CPU time")
        print(f"{name}: the first photo in {played[0].seconds:.2f} s, with {played[0].cpu_seconds:.2f} s of CPU time")
        growth = played[-1].after - played[EARLY_TURN - 1].after
        peak = max(turn.peak for turn in played)
        print(f"{name}: a peak of {peak:.0f} MB over {len(played)} turns; {growth:+.0f} MB from turn {EARLY_TURN} on")
        print(f"{name}: MB after every other turn:", *(f"{turn.after:.0f}" for turn in played[1::2]))


def _begin(visitor: Visitor) -> Tab:
    visitor.open()
    _show(visitor, "matches/" + visitor.call("api/matches", SETUP)["id"])
    return Tab(visitor)


def _show(visitor: Visitor, path: str) -> float:
    return float(visitor.page.evaluate(TIME_PAGE, visitor.url + path))


def _turn(visitor: Visitor, tab: Tab, photo: Path, tiles: int, points: int) -> Turn:
    page, path = visitor.page, visitor.page.url.removeprefix(visitor.url)
    with page.expect_file_chooser() as chooser:
        page.locator("[data-upload][data-source=gallery]").first.click()
    page.evaluate(TIME_PHOTO)
    with tab.watched():
        cpu_before = tab.cpu_seconds
        chooser.value.set_files(photo)
        seconds, cpu = page.evaluate("timed") / 1000, tab.cpu_seconds - cpu_before
        page.locator(SETTLED).wait_for(state="attached")
        while (state := visitor.call(f"api/{path}"))["screen"] == "question":
            visitor.call(f"api/{path}/actions", {"action": "go_on"})
            _show(visitor, path)
        page.wait_for_timeout(500)  # its pictures arrive, and the page takes a second tap
    if state["entries"][-1]["points"] != points:
        raise RuntimeError(f"{photo.name} got a wrong score, which cannot be timed")
    return Turn(tiles, seconds, cpu, tab.peak, tab.megabytes)


def early_peak(visitor: Visitor, material: Material, last: Path | None = None) -> float:
    """Of a game's first turns. `last` stands in for the photo of the last of them."""
    tab, (*turns, (photo, tiles, points)) = _begin(visitor), material.turns[: LARGE_TURN + 1]
    return max(_turn(visitor, tab, *turn).peak for turn in [*turns, (last or photo, tiles, points)])


def transfer(visitor: Visitor, material: Material, verb: str) -> None:
    visitor.open("data")
    visitor.page.wait_for_timeout(5000)  # what starting left would hide some of the cost
    page, before = visitor.page, (tab := Tab(visitor)).megabytes
    page.set_default_timeout(TRANSFER_PATIENCE)
    with tab.watched():
        if verb == "importing":
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Import a backup").click()
            chooser.value.set_files(material.backup)
            (outcome := page.locator(".report, #message:visible")).wait_for()
            if f"Games added: {GAMES}" not in outcome.inner_text():
                raise RuntimeError(outcome.inner_text())
            size = material.backup.stat().st_size
        else:
            with page.expect_download() as download:
                page.get_by_role("link", name="Save a backup").click()
            size = download.value.path().stat().st_size
    print(f"{verb} {GAMES} games, {size / 1e6:.0f} MB: {tab.peak - before:+.0f} MB")


def pages(visitor: Visitor) -> None:
    """The first time for each, in a game that is under way."""
    match = visitor.page.url.rpartition("/")[2]
    for name, path in {"History": "history", "a summary": f"history/{0:012x}", "Players": "players"}.items():
        print(f"{name}, with {GAMES} games: {_show(visitor, path):.0f} ms")
    visitor.call(f"api/matches/{match}/actions", {"action": "move", "move": {"kind": "hints", "players": ["A"]}})
    empty = {"rack": {"purpose": "hint", "player": "A"}, "step": {"do": "show"}}
    rack = visitor.call(f"api/matches/{match}/rack", empty)["rack"]
    rack["tiles"] = [{"tile": [0, face]} for face in range(6)]
    visitor.call(f"api/matches/{match}/rack", {"rack": rack, "step": {"do": "hint", "level": 4}})
    print(f"a hint, for six tiles of one colour: {visitor.milliseconds:.0f} ms")
