from playwright.sync_api import expect

from tests.apps.importing.planted import FILES


def test_an_author_previews_mends_and_imports_files_and_sorts_their_cases(studio):
    page = studio("author")
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Files").set_input_files([FILES / "thread.mbox", FILES / "calendar.ics"])
    page.get_by_role("textbox", name="Company").fill("mistyped")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("table", name="Replacements")).to_contain_text("Przemysław Wójcik")

    confirm = page.get_by_role("button", name="Import", exact=True)
    page.get_by_role("textbox", name="Company").fill("by-clicks")
    expect(confirm).to_have_count(0)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Replace Dial").click()
    expect(page.get_by_role("button", name="Leave Dial as written")).to_be_visible()
    confirm.click()
    expect(page.get_by_text("2 new cases wait")).to_contain_text("3 messages, 2 events")

    cases = page.get_by_role("table", name="Waiting cases").get_by_role("row").filter(has_text="by-clicks")
    cases.filter(has_text="charged twice").get_by_role("combobox").select_option("records")
    expect(page.get_by_text("now waits under records")).to_be_visible()
    cases.filter(has_text="review").get_by_role("button", name="Dismiss").click()
    expect(cases).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(cases).to_have_count(2)

    page.get_by_role("button", name="Delete by-clicks").click()
    page.get_by_role("dialog").get_by_role("button").last.click()
    expect(page.get_by_text("by-clicks was deleted")).to_be_visible()
    expect(cases).to_have_count(0)
