"""Models report through the MCP server that setup registered."""

from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Hold, McpCall, Say, Shell

PROMPT = "Fix the date parser"


def report(title, last_mark=" "):
    steps = ["- [x] Reproduce", f"- [{last_mark}] Repair"]
    return McpCall("board_report", {"title": title, "steps": steps})


def halfway_row(title):
    return {"title": title, "step": "Repair", "done": 1, "total": 2}


def test_a_headless_run_reports_to_its_own_row(agent, home):
    agent.connect()
    halfway = Hold(then=report("Parser repair", "x"))
    agent.model.play(report("Parser repair"), halfway, Say("The parser is fixed."))
    run = agent.start(PROMPT)
    halfway.wait()
    expect_only(home, "working", agent=agent.name, **halfway_row("Parser repair"))
    halfway.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", agent=agent.name, title="Parser repair")


def test_codex_reports_from_a_sandbox_that_cannot_write_the_board(codex, home):
    codex.connect()
    codex.model.play(Shell(f"touch {home.progress}"), report("Parser repair"), Say("Half done."))
    assert "sandbox: workspace-write" in codex.run(PROMPT)
    assert codex.model.received("Read-only file system")
    expect_only(home, "stopped", **halfway_row("Parser repair"))


def test_a_tui_reports_without_a_prompt_and_to_a_new_row_after_clear(attended, home):
    terminal = attended.tui()
    attended.model.play(report("Parser repair", "x"), Say("The parser is fixed."))
    terminal.send(PROMPT)
    terminal.wait_for("The parser is fixed.")
    expect_only(home, "doneRecently", title="Parser repair")

    terminal.send("/clear")
    terminal.wait_until_gone("The parser is fixed.")
    halfway = Hold(then=Say("Half done."))
    attended.model.play(report("Lexer repair"), halfway)
    terminal.send("Now fix the lexer")
    halfway.wait()
    expect_board(
        home, working=[halfway_row("Lexer repair")], doneRecently=[{"title": "Parser repair"}]
    )


def test_two_sessions_in_one_folder_each_report_to_their_own_row(attended, home):
    first = Hold(then=report("Parser repair"))
    attended.model.play(first, Say("Half done."), when=PROMPT)
    attended.tui().send(PROMPT)
    first.wait()
    second = Hold(then=Say("Too late."))
    attended.model.play(second, when="Write the docs")
    attended.tui().send("Write the docs")
    second.wait()
    first.release()
    expect_board(home, waiting=[halfway_row("Parser repair")], working=[{"total": 0}])


def test_the_model_can_read_the_board(agent, home):
    agent.connect()
    home.write_progress("# Errands\n\n## Renew the certificate\n\n- [ ] Find the old one\n")
    [row] = home.board()["waiting"]
    agent.model.play(McpCall("board_status"), Say("One task is open."))
    agent.run("What is open?")
    assert agent.model.received(row["title"])
