import io
import json
from urllib.parse import parse_qs, urlsplit

from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.store.devices import Device
from tests.support.kitchen import shot


def games(phone):
    return phone.page.locator("#games b")


def test_the_list_is_filtered_by_player_and_date(site, phone):
    site.finished({"Ana": 80, "Luis": 70}, day="2025-03-01")
    site.finished({"Ana": 50, "Marta": 90}, day="2025-06-01")
    site.start(["Luis", "Marta"])
    phone.tap("History")
    expect(games(phone)).to_have_text(["Luis 0 · Marta 0", "Marta 90 · Ana 50", "Ana 80 · Luis 70"])
    phone.sees("not finished", "won by Marta")
    phone.tap("Filter")
    phone.page.get_by_label("Player").select_option(label="Ana")
    phone.tap("Show")
    expect(games(phone)).to_have_count(2)
    phone.page.get_by_label("To", exact=True).fill("2025-03-01")
    phone.tap("Show")
    expect(games(phone)).to_have_text(["Ana 80 · Luis 70"])


def test_a_match_replays_with_its_chart_card_and_link(site, phone, match):
    site.photo(match, shot("r0 r1"))
    site.photo(match, shot("r0 r1 r2"))
    site.move(match, "end", how="agreed")
    phone.tap("Summary")
    expect(phone.page.locator(".chart > svg polyline")).to_have_count(2)
    phone.tap("More")
    link = urlsplit(phone.page.get_by_role("link", name="Log in BG Stats").get_attribute("href"))
    play = json.loads(parse_qs(link.query)["data"][0])
    assert (link.netloc, link.path, play["sourcePlayId"]) == ("app.bgstatsapp.com", "/createPlay.html", match)
    assert [(p["name"], p["score"], p["rank"], p["winner"], p["startPlayer"]) for p in play["players"]] == [
        ("Luis", 3, 1, True, False),
        ("Ana", 2, 2, False, True),
    ]
    phone.tap("A fine play")
    phone.sees("Ana scores 2")
    phone.tap("Later")
    phone.sees("Luis scores 3", "Before", "After")
    phone.open(f"/history/{match}")
    phone.tap("Result card")
    with phone.page.expect_download() as download:
        phone.tap("Save the picture")
    card = Image.open(io.BytesIO(download.value.path().read_bytes())).convert("RGB")
    assert card.width == 1080
    assert sum(count for count, (red, green, _) in card.getcolors(10**6) if red > 180 and green < 90) > 10_000, (
        "red tiles"
    )


def test_a_game_played_elsewhere_is_added_from_its_totals(phone):
    phone.tap("History")
    phone.tap("Add a game played elsewhere")
    phone.tap("From its totals")
    phone.fill("Date", "2025-07-04")
    phone.fill("Player 1", "Ana")
    phone.fill("Player 2", "Tía Lola")
    phone.fill("Ana", 88)
    phone.fill("Tía Lola", 104)
    phone.go("More options", "Guests")
    phone.page.locator("#guests").get_by_role("checkbox", name="Tía Lola").check()
    phone.tap("Save")
    phone.sees("Tía Lola wins!")
    expect(phone.page.locator("h1")).to_have_text("Jul 4, 2025")
    phone.open("/players")
    expect(phone.page.locator(".row b")).to_have_text(["Ana"])


def test_a_game_played_elsewhere_is_added_from_its_photos(site, phone):
    site.deck()
    phone.open("/history/add")
    phone.tap("From its photos")
    phone.fill("Date", "2025-07-04")
    phone.fill("Player 1", "Ana")
    phone.fill("Player 2", "Luis")
    phone.tap("Start")
    photos = {"10.jpg": "r0 r1 r2 r3", "2.jpg": "r0 r1", "3.jpg": "r0 r1 b4", "9.jpg": "r0 r1 r2"}
    phone.send("Gallery", *map(shot, photos.values()), names=photos)
    phone.sees("Not allowed")
    phone.page.reload()
    phone.tap("Take it back")
    phone.totals(6, 3)
    phone.open("/history")
    phone.sees("Jul 4, 2025")


def test_photos_go_by_when_they_were_taken_and_none_is_left_unread_unasked(site, phone):
    def taken_at(minute, drawing):
        (tags := Image.Exif()).get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2025:07:04 18:{minute}:00"
        Image.open(io.BytesIO(shot(drawing))).save(file := io.BytesIO(), "JPEG", quality=90, exif=tags)
        return file.getvalue()

    phone.open(f"/matches/{site.start(target=10)}")
    drawings = "r0 r1 r2 r3 r4 r5", "r0 r1 r2 r3 r4 r5\nb0", "r0 r1 r2 r3 r4 r5\nb0\ng0"
    photos = [taken_at(10 + minute, drawing) for minute, drawing in enumerate(drawings)]
    phone.send("Gallery", *photos, names=["z.jpg", "a.jpg", "m.jpg"])
    phone.sees("Ana wins!", "The game has ended, with photos not read yet: 2 of 3")
    phone.tap("Undo")
    phone.sees("Photos not read yet: 2 of 3")
    phone.go("Redo", "Read on, with no target")
    phone.totals(15, 2)


def test_players_have_figures_and_are_renamed_and_merged(site, phone):
    site.finished({"José": 80, "Ana": 70})
    site.finished({"jose": 120, "Ana": 60})
    phone.open("/players")
    phone.tap("jose")
    phone.sees("Is this José?")
    phone.tap("Merge")
    phone.sees("Are jose and José the same person?")
    phone.go("Yes, merge them", "Undo the merge")
    expect(phone.page.locator(".facts dd").first).to_have_text("1")
    phone.go("Merge", "Yes, merge them")
    expect(phone.page.locator(".facts dd").first).to_have_text("2")
    expect(phone.page.locator(".figures tbody tr > *")).to_have_text(["Ana", "2", "0", "0"])
    phone.sees("A rating comes after five")
    for _ in range(3):
        site.finished({"José": 80, "Ana": 70})
    phone.page.reload()
    phone.sees("Rating, game by game")
    phone.tap("Rename")
    phone.fill("Name", "Pepe")
    phone.tap("Save")
    expect(phone.page.locator("h1")).to_have_text("Pepe")
    phone.open("/records")
    phone.sees("Highest total: 120", "Widest win: 60", "Pepe")


def test_deleting_can_be_undone_until_the_bin_is_emptied(site, phone):
    match = site.finished({"Ana": 80, "Luis": 70})
    phone.open(f"/history/{match}")
    phone.go("More", "Move to the bin")
    phone.open("/history")
    phone.sees("No games to show")
    phone.tap("Data")
    phone.tap("Restore")
    phone.tap("Games")
    phone.tap("Ana 80")
    phone.go("More", "Move to the bin")
    phone.open("/data")
    phone.tap("Empty the bin")
    phone.sees("The bin is empty")
    assert phone.open(f"/history/{match}").status == 404


def test_a_backup_is_saved_and_imported(site, phone):
    match = site.finished({"Ana": 80, "Luis": 70})
    phone.open("/data")
    phone.sees("MB in use")
    with phone.page.expect_download() as download:
        phone.tap("Results (CSV)")
    assert "Luis" in download.value.path().read_text("utf-8-sig")
    with phone.page.expect_download() as download:
        phone.tap("Save a backup")
    site.call(f"/api/matches/{match}/delete", {})
    site.call("/api/bin/empty", {})
    for button, told in [
        ("Import a backup", "it was deleted, so it is not brought back"),
        ("Choose the file again", "Games added: 1."),
        ("Import a backup", "Already here: 1."),
    ]:
        phone.send(button, download.value.path().read_bytes(), names=["backup.zip"])
        phone.sees(told)


def test_of_two_versions_of_a_game_the_family_chooses_one(site, phone, tmp_path):
    match, other = site.start(), Device(tmp_path / "other")
    other.take(site.ask("GET", "/export/backup.zip")[1])
    other.score(match, 9)
    site.move(match, "points", points=4)
    site.move(match, "pass")
    site.call("/api/import", other.backup())
    phone.tap("History")
    phone.sees("Which version is right?")
    phone.tap("Ana 4")
    phone.sees("For now, this one counts.")
    phone.go("Ana 9", "Keep this one", "Back")
    phone.sees("Ana 9")
    phone.sees_no("Ana 4")
