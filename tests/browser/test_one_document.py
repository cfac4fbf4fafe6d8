"""Moving between pages never reloads the document."""

from playwright.sync_api import expect


def test_back_works_and_keeps_the_language(site, phone, match):
    phone.page.evaluate("window.isSameDocument = true")
    phone.go("More", "Other screens", "ES")
    phone.back()
    phone.sees("Otras pantallas", "¿Cómo anotamos?")
    phone.back()
    phone.totals(0, 0)
    assert phone.page.evaluate("[isSameDocument, document.documentElement.lang]") == [True, "es"]


def test_offline_the_app_says_so_and_not_the_browser(phone, match):
    phone.context.set_offline(True)
    phone.tap("More")
    phone.sees("No connection to the laptop", "Ana starts")


def test_a_tap_before_the_scripts_load_is_not_lost(site, phone):
    held = []
    phone.page.route("**/js/main.js", lambda route: held.append(route))
    with phone.page.expect_request("**/js/main.js"):
        phone.page.goto(phone.base, wait_until="commit")
    phone.page.get_by_role("button", name="Try a sample game").click()
    expect(phone.page.locator("body[data-ready]")).to_have_count(0)
    held[0].continue_()
    phone.sees("These photos were drawn")
