"""Every screen, in both languages and both themes, small and sideways.

Set SCREENSHOTS to a folder to keep them, on a tablet too, and SCREENS to a pattern to check only some.
"""

import os
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.tour import screens
from tests.support.watched_tour import live_screens

# Only the rules that can be serious are run, since the rest take most of the time.
SERIOUS_FAULTS = """async () => {
  const rules = axe._audit.rules.filter((rule) => rule.enabled && ["serious", "critical"].includes(rule.impact));
  const usual = rules.filter((rule) => !rule.tags.some((tag) => axe._audit.tagExclude.includes(tag)));
  const { violations } = await axe.run({ runOnly: usual.map((rule) => rule.id), resultTypes: ["violations"] });
  return violations.map((violation) => [violation.id, violation.nodes[0].html]);
}"""
# The cells of a board are left out: they reach 44 px by zooming.
SMALL_TARGETS = """() => [...document.querySelectorAll('button, a, select, summary, input')]
  .filter((one) => !one.closest('svg') && one.checkVisibility())
  .filter((one) => {
    const box = (one.closest('.check') ?? one).getBoundingClientRect();
    return Math.min(box.width, box.height) < 43.9;
  })
  .map((one) => one.outerHTML)"""
# What the table is told or asked, with its answers, must lie inside the screen and under nothing else.
OUT_OF_VIEW = """() => [...document.querySelectorAll(`.totals b, .dock > *, .keys button, main > .notice,
    .unsent > *, #rack :is(h2, .primary, .tile-choices button),
    :is(.rescue, .verdict, .screen > :is(section:not(.guide), .rivals, .counting, .shares, .confirming))
      :is(h2, h3, p, button, a, summary, .share)`)]
  .filter((one) => one.checkVisibility())
  .filter((one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    const part = one.closest('main > *:not(.screen), .screen > *, .note');
    const shows = (y) => part.contains(document.elementFromPoint((left + right) / 2, y));
    return right > innerWidth || !shows(top + 3) || !shows(bottom - 3);
  })
  .map((one) => one.textContent.trim().slice(0, 40))"""
OPEN_FOLDS = (
    "window.folds = document.querySelectorAll('details:not([open])'); for (const fold of folds) fold.open = true"
)
SIZES = (320, 568), (390, 844), (844, 340)
TABLET = (820, 1180), (1180, 820)
STATUS = {"error": 404, "damaged": 422}


def keep_pictures(page, folder, name, theme):
    page.wait_for_load_state("networkidle" if name == "card" else "load")
    page.evaluate("document.querySelector('details.card[open]')?.scrollIntoView()")
    for each in sorted(("light", "dark"), key=theme.__eq__):
        page.emulate_media(color_scheme=each)
        page.screenshot(path=Path(folder, each, str(page.viewport_size["width"]), f"{name}.png"))


@pytest.mark.parametrize(("locale", "theme"), [("en-GB", "light"), ("es-MX", "dark")])
def test_every_screen_is_accessible_and_fits(site, new_phone, locale, theme):
    phone, filming, stranger = (
        new_phone(owner, 320, locale=locale, color_scheme=theme, reduced_motion="reduce")
        for owner in (True, False, False)
    )
    for each in (phone, filming, stranger):
        each.page.add_init_script(Axe().axe_script)
    faults, folder = [], os.environ.get("SCREENSHOTS")

    def check(name, page):
        if not re.search(os.environ.get("SCREENS", ""), name):
            return
        # A drawer or a rule that was opened on purpose may cover the rest.
        is_game = page.locator(".dock, #rack, .verdict").count() and not page.locator("details[open]").count()
        for across, down in SIZES + TABLET if folder else SIZES if is_game else ():
            page.set_viewport_size({"width": across, "height": down})
            if is_game and (hidden := page.evaluate(OUT_OF_VIEW)):
                faults.append((name, "out of view", across, *hidden))
            if folder:
                keep_pictures(page, Path(folder, locale), name, theme)
        page.set_viewport_size({"width": 320, "height": 780})
        page.evaluate(OPEN_FOLDS)
        faults.extend((name, *fault) for fault in page.evaluate(SERIOUS_FAULTS))
        faults.extend((name, "small target", target) for target in page.evaluate(SMALL_TARGETS))
        if page.evaluate("document.documentElement.scrollWidth") > 320:
            faults.append((name, "wider than the screen"))
        page.evaluate("for (const fold of folds) fold.open = false")
        assert page.locator("html").get_attribute("lang") == locale[:2]

    for each, stops in ((phone, screens), (filming, live_screens)):
        for name, path in stops(site, each):
            assert not path or each.open(path).status == STATUS.get(name, 200), name
            check(name, each.page)
        each.page.goto("about:blank")
    stranger.open("/")
    check("locked", stranger.page)
    site.service.host.needs_https = lambda *_: True
    stranger.page.reload()
    check("doorway", stranger.page)
    assert not faults, "\n".join(map(str, faults))

    # The site's first page is built, not served; tests/site has it.
    templates = site.service.app.jinja_env
    assert set(templates.list_templates()) - {name for _, name in templates.cache} == {"site/launch.html"}
    del site.service.host.needs_https
    phone.open(f"/matches/{site.start()}")
    phone.page.set_viewport_size({"width": 320, "height": 200})
    assert phone.page.evaluate(OUT_OF_VIEW)
    stranger.page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert "button-name" in dict(stranger.page.evaluate(SERIOUS_FAULTS))
