"""Finding things on the page."""

from playwright.sync_api import expect


def card(page, text):
    return page.get_by_role("article").filter(has_text=text)


def row(page, title, shelf=""):
    return page.locator(f"{shelf and '#'}{shelf} .row").filter(has_text=title)


def pane(page):
    return page.get_by_role("complementary")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def outcome(shown_card):
    return shown_card.get_by_role("status")


def expect_copied(page, text):
    expect(page.locator("#toast")).to_contain_text(f"Copied: {text}")
    assert text in page.evaluate("navigator.clipboard.readText()")


def middle(control):
    """Where to aim the mouse, once the control has settled."""
    expect(control).to_be_enabled()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def permission_card(page, agent, terminal, command):
    terminal.wait_for(agent.permission_dialog)
    shown = page.get_by_role("article", name=command)
    expect(shown.locator(".folder")).to_have_text(str(agent.home.project))
    expect(shown.locator(".command")).to_contain_text(command)
    return shown
