"""The real Claude Code and Codex, read, answered and directed from the page alone."""

from playwright.sync_api import expect

from tests.support.harness.edits import overwriting
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.page.looking import button, card, outcome, pane
from tests.support.page.talking import LONG_RESULT, commit_files

KEPT, DROPPED = "def total():\n    return 1\n", "def refund():\n    return 2\n"
OFFER = "The refunds are gone, and all tests pass. Want me to also open a PR?"
COUNT = "git tag -f reviewed"


def test_a_session_is_read_answered_and_directed_without_its_terminal(
    browser, home, agent, serve, visit
):
    shop = home.project / "shop.py"
    commit_files(home, {shop.name: KEPT + DROPPED})
    agent.daemon = True
    agent.connect()
    page = visit(serve().link)
    agent.model.play(Say(LONG_RESULT))
    # Codex asks about an edit only where its sandbox would refuse it.
    agent.tui(*(["--sandbox", "read-only"] * (agent.name == "codex"))).send("Review the shop")

    task, shown = page.locator(".row"), pane(page)  # The agent renames its session midway.
    expect(task).to_contain_text("ready to review")
    page.keyboard.press("N")
    expect(shown.get_by_role("heading", name="Summary")).to_be_visible()
    shown.get_by_text("3 tests still fail, do not deploy.").scroll_into_view_if_needed()
    page.keyboard.press("End")
    expect(task).not_to_contain_text("ready to review")

    counting, thinking = Shell(COUNT, escalate=True), Hold(Shell("ls"))
    agent.model.play(*overwriting(agent, shop, KEPT), counting, counting, thinking, Say(OFFER))
    page.keyboard.type("iDrop the refunds\n")
    agent.model.wait_for("Drop the refunds")
    expect(shown.get_by_label("Next instruction")).to_have_value("")
    expect(shown.locator(".outbox")).to_contain_text("Delivered.")

    edit = card(shown, "shop.py")
    expect(edit.locator("del")).to_have_text(DROPPED.splitlines())
    shop.write_text(f"{KEPT}{DROPPED}# Keep this\n")
    button(edit, "Allow").click()
    expect(edit.locator("del")).to_have_text([*DROPPED.splitlines(), "# Keep this"])
    shop.write_text(KEPT + DROPPED)
    button(edit, "Allow").click()
    expect(edit.locator("del")).to_have_text(DROPPED.splitlines())
    button(edit, "Allow").click()

    command = card(shown, COUNT)
    expect(command.locator(".command")).to_have_text(COUNT)
    button(command, "Allow for this session").click()
    thinking.wait()  # So its repeat was not asked.
    assert shop.read_text() == KEPT

    box = shown.get_by_label("Next instruction")
    box.fill("Log each sale")
    button(shown, "Queue").click()
    expect(box).to_have_value("")
    box.fill("First:")
    button(shown, "Take back").click()
    expect(box).to_have_value("First:\n\nLog each sale")

    button(shown, "Stop").click()
    button(shown, "Stop this turn?").click()
    expect(outcome(shown.locator(".directing"))).not_to_have_text("Sending…")
    thinking.release()
    expect(task).to_contain_text("interrupted")

    shown.get_by_role("tab", name="Changes").click()
    changed = shown.locator(".file").filter(has_text="shop.py")
    expect(changed.locator("del")).to_have_text(DROPPED.splitlines())
    expect(shown).not_to_contain_text(OFFER)

    agent.model.play(Say("The PR is open."))
    box.fill("Finish up")
    button(shown, "Send").click()
    expect(button(shown, "Yes")).to_be_visible()
    shown.get_by_role("tab", name="Conversation").click()
    page.keyboard.press("y")
    expect(shown.locator(".markdown").last).to_have_text("The PR is open.")
    assert not agent.model.received("Log each sale")
