"""A player's phone, in real Chromium."""

import re

from playwright.sync_api import expect

from companion.game.sketch import sketch


class Phone:
    def __init__(self, context, base):
        self.context, self.base, self.page = context, base, context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.errors.append(line.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def open(self, path):
        return self.page.goto(self.base + path)

    def settle(self):
        expect(self.page.locator("body")).not_to_have_class(re.compile("busy"))
        self.page.wait_for_load_state()

    def ready(self, control):
        """A page shows its buttons a moment before its scripts have loaded, and a test is quick enough to notice."""
        control.wait_for()
        self.page.wait_for_load_state()
        return control

    def tap(self, name):
        """A button, link or fold whose words start with the name."""
        start = re.compile(rf"^\s*{re.escape(name)}")
        roles = self.page.get_by_role("button", name=start).or_(self.page.get_by_role("link", name=start))
        self.ready(roles.or_(self.page.locator("summary", has_text=start)).first).click()
        self.settle()

    def send(self, name, *files, names=("photo.jpg",)):
        with self.page.expect_file_chooser() as chooser:
            self.ready(self.page.locator("[data-upload]", has_text=name).first).click()
        chosen = [
            {"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in zip(names, files, strict=True)
        ]
        with self.page.expect_response(lambda reply: reply.request.method == "POST"):
            chooser.value.set_files(chosen)
        self.settle()

    def photograph(self, data):
        self.send("Gallery", data)

    def tap_cell(self, row, col):
        self.page.locator(f'.window [data-cell="{row},{col}"] a').click()
        self.settle()

    def pick(self, mark):
        ((colour, expression),) = sketch(mark.upper())[1].values()
        self.ready(self.page.locator(f'[data-tile="{colour},{expression}"] > *')).click()
        self.settle()

    def lay(self, drawing):
        for cell, (colour, expression) in sketch(drawing)[1].items():
            self.tap_cell(*cell)
            self.pick(f"{'roygbp'[colour]}{expression}")

    def fill(self, label, value):
        self.ready(self.page.get_by_label(label).locator("visible=true").first).fill(str(value))

    def sees(self, *texts):
        for text in texts:
            expect(
                self.page.locator("main, #message, #offline").get_by_text(text).locator("visible=true").first
            ).to_be_visible()
        self.page.wait_for_load_state()

    def sees_no(self, text):
        expect(self.page.locator("main").get_by_text(text)).to_have_count(0)

    def totals(self, *totals):
        expect(self.page.locator(".totals b")).to_have_text([str(total) for total in totals])

    def marked(self, mark, where=".window"):
        cells = self.page.locator(f"{where} .{mark}[data-cell]").evaluate_all("all => all.map(one => one.dataset.cell)")
        return [tuple(map(int, cell.split(","))) for cell in cells]
