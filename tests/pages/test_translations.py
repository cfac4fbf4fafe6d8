import re

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from companion.assets import PACKAGE, WEB


def test_every_message_is_in_spanish_with_the_same_blanks():
    sources = [(PACKAGE, [("**.py", "python")]), (WEB / "templates", [("**.html", "jinja2")])]
    used = {found[2] for folder, methods in sources for found in extract_from_dir(folder, methods)}
    spanish = {}
    for path in (WEB / "translations").glob("es/*.po"):
        with path.open("rb") as file:
            spanish |= {message.id: message.string for message in read_po(file) if message.id}
    assert used - spanish.keys() == set(), "missing"
    assert spanish.keys() - used == set(), "unused"
    for english, translated in spanish.items():
        assert all(translated), english
        assert sorted(re.findall(r"%\(\w+\)s", str(english))) == sorted(re.findall(r"%\(\w+\)s", str(translated)))


def test_errors_come_in_the_readers_language(site):
    _, answer = site.ask(
        "POST", f"/api/matches/{site.start()}/photo?name=x.jpg", b"text", {"Accept-Language": "es-419,en;q=0.5"}
    )
    assert b"x.jpg no es una imagen" in answer
