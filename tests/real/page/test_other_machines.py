"""Another machine's board on this one's page, through a real sshd."""

import signal

import pytest
from playwright.sync_api import expect

from tests.support.harness.agents.claude import Claude
from tests.support.harness.steps import Hold, Say, Shell
from tests.support.page.looking import button, card, outcome, pane, permission_card, row
from tests.support.page.talking import commit_files
from tests.support.sandbox import wait_until
from tests.support.sshd import SshMachine


@pytest.fixture
def box(browser, tmp_path, home):
    with SshMachine(tmp_path / "box", home) as machine:
        machine.home.call = machine.home.run
        machine.follow()
        yield machine


@pytest.fixture
def far_claude(box, drive):
    agent = drive(lambda _: Claude(box.home))
    agent.connect()
    return agent


def begin(agent, *steps):
    agent.model.play(*steps)
    terminal = agent.tui()
    terminal.send("Build the shop")
    return terminal


def test_a_far_agent_is_allowed_read_and_directed_with_one_login(box, far_claude, page):
    commit_files(box.home, {"shop.py": "old\n"})
    command, thinking = "echo new > shop.py", Hold(Shell("ls"))
    terminal = begin(far_claude, Shell(command), Say("The shop is **built**."), thinking)
    shown = permission_card(page, far_claude, terminal, command)
    expect(shown.locator(".host, .branch")).to_have_text(["box", "main"])
    button(shown, "Allow").click()
    expect(outcome(shown)).to_have_text("Delivered.")
    assert (box.home.project / "shop.py").read_text() == "new\n"

    expect(page.locator(".row")).to_contain_text("ready to review")
    page.locator(".row .summary").click()
    expect(pane(page).locator("strong", has_text="built")).to_be_visible()
    pane(page).get_by_role("tab", name="Changes").click()
    expect(pane(page).locator("ins")).to_have_text(["new"])
    pane(page).get_by_label("Next instruction").fill("Now test it")
    page.keyboard.press("Enter")
    far_claude.model.wait_for("Now test it")
    expect(pane(page).locator(".outbox")).to_contain_text("Delivered")
    assert box.logins == 1


def test_an_answer_whose_connection_is_cut_is_never_called_delivered(box, far_claude, page):
    terminal = begin(far_claude, Shell("touch ran"), Say("Finished."))
    shown = permission_card(page, far_claude, terminal, "touch ran")
    outcome(shown).evaluate(
        """status => {
          window.said = [];
          const note = () => said.push(status.dataset.state + ": " + status.textContent);
          new MutationObserver(note).observe(status, { childList: true, attributes: true });
        }"""
    )
    (server,) = box.servers()
    server.send_signal(signal.SIGSTOP)
    button(shown, "Allow").click()
    expect(outcome(shown)).to_contain_text("Sending")
    wait_until(lambda: box.is_unread_by(server))
    box.cut()
    server.kill()

    # Once the line is back, the far board's receipts say what became of it.
    expect(outcome(shown)).to_contain_text("Nothing was sent", timeout=60_000)
    said = page.evaluate("said")
    assert any(each.startswith("unknown: The connection to box was lost") for each in said)
    assert not any("delivered" in each.lower() or "Sent." in each for each in said)
    assert not (box.home.project / "ran").exists()

    button(shown, "Allow").click()
    expect(outcome(shown)).to_have_text("Delivered.")
    assert ((box.home.project / "ran").exists(), box.logins) == (True, 2)


def test_far_tasks_and_cards_are_changed_there_and_not_called_answered_in_an_outage(
    home, box, serve, visit
):
    for each in (home, box.home):
        each.run("add", "Ship", "pack", "post")
    box.home.run("ask", "Far question?", "Yes")
    page = visit(serve().link)
    question, task = card(page, "Far question?"), row(page, "Ship").filter(has_text="box")
    button(question, "Dismiss").click()
    button(page.locator("#toast"), "Undo").click()
    task.locator(".summary").click()
    task.get_by_role("button", name="pack").click()
    wait_until(lambda: "[x] pack" in box.home.progress.read_text())
    assert "[x]" not in home.progress.read_text()

    question.get_by_role("textbox").fill("Half a thought")
    box.stop()
    box.cut()
    expect(outcome(question)).to_contain_text("This may still be waiting there.")
    expect(page.get_by_text("box is unreachable since")).to_be_visible()
    expect(question.get_by_role("textbox")).to_have_value("Half a thought")
