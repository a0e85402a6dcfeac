"""Someone who writes a task in the studio, with nothing but clicks and typing."""

from playwright.sync_api import Error, expect

from deskgym.browser.scripts import script


def settle(page):
    """Wait for the workplace, and then for the studio's page, which hears from it."""
    for frame in reversed(page.frames):
        while True:
            try:
                frame.evaluate(script("settle"))
                break
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise


class Author:
    def __init__(self, page):
        self.page = page
        self.desk = page.frame_locator("iframe")
        self.dialog = page.get_by_role("dialog")
        self.guide = page.get_by_role("complementary", name="Guide")

    def press(self, name, role="button", within=None):
        (within or self.page).get_by_role(role, name=name, exact=True).click()

    def then(self, name, role="button", within=None):
        """Press something that loads a page."""
        with self.page.expect_navigation():
            self.press(name, role, within)
        self.settle()

    def settle(self):
        settle(self.page)

    def begin(self):
        self.then("Author", "link", self.page.get_by_role("navigation", name="Studio"))
        self.then("New task", "link")
        self.then("Set the scene")

    def step(self, name):
        self.then(name, "link", self.page.get_by_role("navigation", name="Steps"))

    def fill(self, within, **fields):
        for label, text in fields.items():
            within.get_by_label(label.replace("_", " ")).first.fill(text)

    def incoming_mail(self, **fields):
        self.press("Incoming mail")
        self.fill(self.dialog, **fields)
        self.then("Deliver")

    def ask(self, prompt, title, workflow, also=None):
        self.step("Ask")
        self.fill(self.guide, Prompt=prompt, Title=title, Owner="sales-ops", Workflow=workflow)
        if also:
            self.page.get_by_text("Add another wording").click()
            self.fill(self.guide, Wording_2=also)
        self.then("Next: show how it is done")

    def record(self, what, name):
        self.press(f"Record {what}")
        self.fill(self.dialog, Name=name)
        self.then("Start recording")

    def finish(self, answer=""):
        self.fill(self.guide, Answer=answer)
        self.then("Finish")

    def prove(self):
        """What the audit says."""
        self.step("Prove")
        self.then("Run the audit")
        outcome = self.page.get_by_role("region", name="The audit")
        failure = self.page.get_by_text("The audit could not finish")
        expect(outcome.or_(failure)).to_be_visible(timeout=300_000)
        return self.page.locator(".guide-main").inner_text()

    def publish(self, id):
        self.fill(self.page, Task_id=id)
        self.then("Publish")
        assert self.page.url.endswith(f"/studio/tasks/{id}/")

    # In the workplace.

    def click(self, name, role="button", **options):
        self.desk.get_by_role(role, name=name, **{"exact": True, **options}).first.click()
        self.settle()

    def search(self, text, option):
        self.desk.get_by_role("combobox", name="Search Desk").fill(text)
        self.click(option, "option", exact=False)

    def read(self, subject):
        self.click("Inbox", "link", exact=False)
        self.click(subject, "link", exact=False)

    def save(self, **fields):
        dialog = self.desk.get_by_role("dialog")
        self.fill(dialog, **fields)
        self.click("Save")
        expect(dialog).to_have_count(0)
