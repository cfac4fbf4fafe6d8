"""A player's phone, in real Chromium."""

import re

from playwright.sync_api import expect

from companion.game.sketch import sketch

# The page drops a second tap that comes at once. A test's taps are meant, however quick the computer.
DELIBERATE_TAPS = """
window.tapGap = 1000;
{
  let clock = 0;
  addEventListener("click", (tap) => Object.defineProperty(tap, "timeStamp", { value: (clock += tapGap) }), true);
}
"""
WRITE_DOWN_SPEECH = """
window.spoken = [];
speechSynthesis.speak = (utterance) => window.spoken.push(`${utterance.lang}: ${utterance.text}`);
"""
SETTLED = "body[data-ready]:not(.busy)"


class Phone:
    def __init__(self, context, base, page=None):
        self.context, self.base, self.page = context, base, page or context.new_page()
        self.errors, self.requests, self.asked, self.agrees = [], [], [], True
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(DELIBERATE_TAPS)
        self.page.add_init_script(WRITE_DOWN_SPEECH)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.errors.append(line.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("dialog", self._answer)

    def _answer(self, dialog):
        self.asked.append(dialog.message)
        dialog.accept() if self.agrees else dialog.dismiss()

    def open(self, path):
        reply = self.page.goto(self.base + path)
        self.settle()
        return reply

    def settle(self):
        """A tap makes the page busy at once, and it stays so until the tap's result is shown or cannot be had."""
        self.page.locator(SETTLED).wait_for(state="attached", timeout=60_000)

    def ready(self, control):
        self.settle()
        control.wait_for()
        return control

    def control(self, name):
        """A button, switch, link or fold whose words start with the name."""
        start = re.compile(rf"^\s*{re.escape(name)}")
        found = self.page.locator("summary", has_text=start)
        for role in ("button", "switch", "link"):
            found = found.or_(self.page.get_by_role(role, name=start))
        return self.ready(found.first)

    def tap(self, name):
        self.control(name).click()
        self.settle()

    def press(self, selector):
        """For a test that runs in either language."""
        self.ready(self.page.locator(selector).locator("visible=true").first).click()
        self.settle()

    def go(self, *names):
        for name in names:
            self.tap(name)

    def back(self):
        """The browser's own Back."""
        self.page.evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")
        self.settle()

    def choose(self, button, files, names=("photo.jpg",)):
        with self.page.expect_file_chooser() as chooser:
            self.ready(button).click()
        # The page is busy from the moment that it hears of them.
        self.page.evaluate(
            "window.picked = new Promise((done) => addEventListener('change', () => done(), { once: true })); 0"
        )
        chooser.value.set_files(
            [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in zip(names, files, strict=True)]
        )
        self.page.evaluate("picked")
        self.settle()

    def send(self, name, *files, names=("photo.jpg",)):
        named = self.page.get_by_role("button", name=name).and_(self.page.locator("[data-upload]"))
        self.choose(named.first, files, names)

    def send_rack(self, data, then="Are these your tiles?"):
        self.choose(self.page.locator("[data-photo][data-source=gallery]"), [data])
        self.sees(then)

    def photograph(self, data):
        self.choose(self.page.locator("[data-upload][data-source=gallery], .dock [data-upload]").first, [data])

    def tap_cell(self, row, col):
        self.ready(self.page.locator(f'.window [data-cell="{row},{col}"] a')).click()
        self.settle()

    def pick(self, mark):
        ((colour, expression),) = sketch(mark.upper())[1].values()
        self.ready(self.page.locator(f'[data-tile="{colour},{expression}"] > *')).click()
        self.settle()

    def lay(self, drawing):
        for cell, (colour, expression) in sketch(drawing)[1].items():
            self.tap_cell(*cell)
            self.pick(f"{'roygbp'[colour]}{expression}")

    def key(self, points):
        self.ready(self.page.locator(".keys").get_by_role("button", name=str(points), exact=True)).click()
        self.settle()

    def fill(self, label, value):
        self.ready(self.page.get_by_label(label).locator("visible=true").first).fill(str(value))

    def sees(self, *texts):
        for text in texts:
            shown = self.page.locator("main, #notes > :not(#announcer)").get_by_text(text)
            expect(shown.locator("visible=true").first).to_be_visible()
        self.settle()

    def hears(self, words):
        self.page.wait_for_function("(words) => spoken.some((line) => line.includes(words))", arg=words, polling=100)

    def sees_no(self, text):
        self.settle()
        expect(self.page.locator("main").get_by_text(text)).to_have_count(0)

    def totals(self, *totals):
        expect(self.page.locator(".totals b")).to_have_text([str(total) for total in totals])
        self.settle()

    def marked(self, mark, where=".window"):
        cells = self.page.locator(f"{where} .{mark}[data-cell]").evaluate_all("all => all.map(one => one.dataset.cell)")
        return [tuple(map(int, cell.split(","))) for cell in cells]
