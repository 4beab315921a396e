"""`codex exec` and `claude -p`, read through `--json`."""

from tests.support.harness.reading import expect_board, expect_only
from tests.support.harness.steps import Fail, Hold, Say, Shell
from tests.support.past import hits, usage

PROMPT = "Fix the date parser"


def test_a_run_is_working_until_it_is_done(agent, home):
    agent.connect()
    thinking = Hold(then=Say("The parser is fixed."))
    agent.model.play(Shell("ls"), thinking)
    run = agent.start(PROMPT)
    thinking.wait()
    expect_only(home, "working", agent=agent.name, project="project", title=PROMPT)

    thinking.release()
    assert run.wait() == 0
    expect_only(home, "doneRecently", agent=agent.name, project="project", title=PROMPT)
    assert [task["title"] for task in home.board("--days", "2")["finished"]] == [PROMPT]
    assert PROMPT in home.progress.read_text()


def test_a_blocking_final_message_is_a_card_that_outlives_the_run(agent, home):
    agent.connect()
    agent.model.play(Say("Which format should I use?\n\n1. ISO 8601\n2. RFC 2822"))
    agent.run(PROMPT)
    card = expect_only(home, "needs", kind="question", task=PROMPT, agent=agent.name)
    assert "Which format should I use?" in card["text"]
    assert card["options"] == ["ISO 8601", "RFC 2822"]


def test_an_offer_after_finished_work_is_no_card(agent, home):
    agent.connect()
    agent.model.play(Say("The parser is fixed and the tests pass. Want me to also add docs?"))
    agent.run(PROMPT)
    expect_only(home, "doneRecently", title=PROMPT)


def test_an_api_error_is_a_stuck_card_with_the_reason(agent, home):
    agent.connect()
    agent.model.play(Fail(message="The model has been retired"))
    agent.run(PROMPT, status=1)
    card = expect_only(home, "needs", kind="stuck", task=PROMPT, agent=agent.name)
    assert "The model has been retired" in card["note"]


def test_a_permission_that_nobody_can_give_is_no_card_and_no_delay(agent, home):
    agent.connect()
    after_refusal = Hold(then=Say("I left the file alone."))
    agent.model.play(Shell("touch ~/outside", escalate=True), after_refusal)
    run = agent.start(PROMPT)
    after_refusal.wait()
    expect_only(home, "working", title=PROMPT)
    after_refusal.release()
    assert run.wait() == 0
    assert not (home.path / "outside").exists()


def test_a_run_killed_mid_turn_is_stopped(agent, home):
    agent.connect()
    thinking = Hold(then=Say("Too late."))
    agent.model.play(thinking)
    run = agent.start(PROMPT)
    thinking.wait()
    expect_only(home, "working", title=PROMPT)
    agent.kill(run)
    expect_only(home, "stopped", agent=agent.name, title=PROMPT)


def test_a_run_ended_by_a_signal_is_stopped(agent, home):
    agent.connect()
    thinking = Hold(then=Say("Too late."))
    agent.model.play(thinking)
    run = agent.start(PROMPT)
    thinking.wait()
    run.process.terminate()
    run.wait()
    expect_only(home, "stopped", title=PROMPT)


def test_a_resumed_run_keeps_its_row_and_answers_its_card(agent, home):
    agent.connect()
    agent.model.play(Say("Should dates be ISO 8601 or RFC 2822?"), Say("The parser is fixed."))
    agent.run(PROMPT)
    expect_only(home, "needs", kind="question")
    assert agent.resume("ISO 8601").wait() == 0
    expect_only(home, "doneRecently", title=PROMPT)


def test_runs_at_once_have_a_row_each(codex, claude, home):
    rows = []
    for agent in (codex, claude):
        agent.connect()
        for prompt in (f"Fix the date parser with {agent.name}", f"Write docs with {agent.name}"):
            thinking = Hold(then=Say("Done."))
            agent.model.play(thinking, when=prompt)
            agent.start(prompt)
            thinking.wait()
            rows.append({"agent": agent.name, "title": prompt})
    expect_board(home, working=rows[::-1])


def test_a_disabled_run_stays_off_the_board(agent, home):
    agent.connect()
    agent.run("Stay off the board", env={"AGENT_BOARD_DISABLE": "1"})
    agent.run(PROMPT)
    expect_only(home, "doneRecently", title=PROMPT)
    assert [len(hits(home, words)) for words in ("Stay off", PROMPT)] == [0, 1]
    assert len(usage(home, "--by", "session")["rows"]) == 1
