"""Measure the site that `make site` built."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from benchmarks.site import agreement, figures, kills
from benchmarks.site.browser import visiting
from benchmarks.site.hosting import StaticHost
from benchmarks.site.material import GAMES, Material

PARTS = "start", "game", "load"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.site", description=__doc__)
    parser.add_argument("--site", type=Path, default=Path("build", "site"))
    parser.add_argument("--beside", type=Path, metavar="SITE", help="another build, to start and play by turns with it")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--material", type=Path, default=Path("build", "material"), help="where its photos are kept")
    parser.add_argument("--kills", type=int, help="instead, kill the browser this many times")
    parser.add_argument("--compare", type=Path, nargs="+", metavar="FOLDER", help="instead, compare with `score`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, StaticHost(options.site) as host, sync_playwright() as playwright:
        scratch = Path(folder)
        if options.kills:
            tally = kills.kill(playwright, host.url, scratch / "profile", options.kills)
            print("{} kills: {} turns confirmed, {} lost, {} doubled".format(options.kills, *tally))
            raise SystemExit(any(tally[1:]))
        if options.compare:
            with visiting(playwright, host.url, scratch / "profile") as visitor:
                visitor.open()
                raise SystemExit([agreement.compare(visitor, each, scratch) for each in options.compare].count(False))
        (material := Material(options.material)).make()
        with ExitStack() as serving:
            hosts = {"this": host}
            if options.beside:
                hosts["beside"] = serving.enter_context(StaticHost(options.beside))
            _measure(playwright, hosts, scratch, material, options.only)


def _measure(
    playwright: Playwright, hosts: dict[str, StaticHost], scratch: Path, material: Material, parts: list[str]
) -> None:
    @contextmanager
    def browsers(*names: str) -> Iterator[figures.Builds]:
        """Fresh ones, for their memory's sake, on the profiles that the first visit filled."""
        with ExitStack() as stack:
            yield {name: stack.enter_context(visiting(playwright, hosts[name].url, scratch / name)) for name in names}

    def early_peak(last: Path | None = None) -> float:
        with browsers("this") as builds:
            return figures.early_peak(builds["this"], material, last)

    with browsers(*hosts) as builds:
        for name, visitor in builds.items():
            figures.first_visit(name, visitor, hosts[name])
        if "start" in parts:
            figures.start(builds)
    if "game" in parts:
        with browsers(*hosts) as builds:
            figures.play(builds, material)
    if "load" in parts:
        usual = early_peak()
        print(f"a 48-megapixel photo: {early_peak(material.large_photo) - usual:+.0f} MB on a peak of {usual:.0f}")
        for verb in ("importing", "exporting"):
            with browsers("this") as builds:
                figures.transfer(builds["this"], material, verb)
        with browsers("this") as builds:
            print(f"{GAMES} games stored: {figures.early_peak(builds['this'], material) - usual:+.0f} MB")
            figures.pages(builds["this"])


if __name__ == "__main__":
    main()
