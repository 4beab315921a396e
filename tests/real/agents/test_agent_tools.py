"""The agents' own plan, task, question and subagent tools, read through `--json`."""

from tests.support.harness.questions import CODEX_QUESTION, PROMPT, QUESTION
from tests.support.harness.reading import expect_only
from tests.support.harness.steps import Call, Hold, Say, Shell

QUESTION_CARD = {"kind": "question", "text": "Which database?", "options": ["SQLite", "Postgres"]}
CHILD_PROMPT = "Scout the schema files"
PARENT_TURN_ENDED = {"codex": "Worked for", "claude": "Waiting for 1 background agent"}


def check_two_steps(agent, first_done, both_done, *arguments, env=None):
    agent.connect()
    halfway = Hold(then=both_done)
    agent.model.play(*first_done, halfway, Say("The storage is set up."))
    run = agent.start(PROMPT, *arguments, env=env)
    halfway.wait()
    expect_only(agent.home, "working", title=PROMPT, step="Migrate", done=1, total=2)
    halfway.release()
    assert run.wait() == 0
    expect_only(agent.home, "doneRecently", title=PROMPT)
    [task] = agent.home.board("--days", "2")["finished"]
    assert [step["text"] for step in task["steps"]] == ["Design", "Migrate"]


def test_codex_plan_tool_gives_the_steps(codex):
    def plan(status):
        steps = [{"step": "Design", "status": "completed"}, {"step": "Migrate", "status": status}]
        return Call("update_plan", {"plan": steps})

    check_two_steps(
        codex, [plan("in_progress")], plan("completed"), "-c", "tools.update_plan.enabled=true"
    )


def test_claude_task_tools_give_the_steps(claude):
    first_done = [
        Call("TaskCreate", {"subject": "Design", "description": "Draw the tables"}),
        Call("TaskCreate", {"subject": "Migrate", "description": "Move the rows"}),
        Call("TaskUpdate", {"taskId": "1", "status": "completed"}),
    ]
    both_done = Call("TaskUpdate", {"taskId": "2", "status": "completed"})
    check_two_steps(claude, first_done, both_done, env={"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"})


def test_claude_todo_tool_gives_the_steps(claude):
    def todos(status):
        steps = [
            {"content": "Design", "status": "completed", "activeForm": "Designing"},
            {"content": "Migrate", "status": status, "activeForm": "Migrating"},
        ]
        return Call("TodoWrite", {"todos": steps})

    env = {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1", "CLAUDE_CODE_ENABLE_TASKS": "0"}
    check_two_steps(claude, [todos("in_progress")], todos("completed"), env=env)


def check_question_answered_in_terminal(agent, terminal, question):
    answered = Hold(then=Say("The storage is set up."))
    agent.model.play(question, answered)
    terminal.send(PROMPT)
    terminal.wait_for("A server")
    expect_only(agent.home, "needs", **QUESTION_CARD)
    terminal.press_until_gone("Enter", "A server")
    answered.wait()
    expect_only(agent.home, "working")


def test_claude_question_tool_is_a_card_until_it_is_answered(claude):
    claude.connect()
    question = Call("AskUserQuestion", {"questions": [{**QUESTION, "multiSelect": False}]})
    check_question_answered_in_terminal(claude, claude.tui(), question)


def plan_mode(codex):
    codex.connect()
    terminal = codex.tui()
    terminal.send("/plan")
    terminal.wait_for("for Plan mode")
    return terminal


def test_codex_question_tool_is_a_card_until_it_is_answered(codex):
    check_question_answered_in_terminal(codex, plan_mode(codex), CODEX_QUESTION)


def test_a_question_that_codex_refuses_to_ask_is_no_card(codex, home):
    codex.connect()
    carrying_on = Hold(then=Say("I chose SQLite."))
    codex.model.play(CODEX_QUESTION, carrying_on)
    codex.tui().send(PROMPT)
    carrying_on.wait()
    assert codex.model.received("unavailable in Default mode")
    expect_only(home, "working")


def test_codex_asynchronous_question_stays_until_the_next_prompt(codex, home):
    codex.connect()
    question = {"title": "Which database?", "options": ["SQLite", "Postgres"]}
    codex.model.play(
        Call("request_user_input_async", {"questions": [question]}),
        Shell("ls"),
        Say("The tables are drawn."),
    )
    terminal = codex.tui()
    terminal.send(PROMPT)
    terminal.wait_for("Worked for")
    expect_only(home, "needs", **QUESTION_CARD)
    terminal.send("Take the first one")
    expect_only(home, "waiting")


def test_a_plan_that_codex_proposes_is_a_card_until_it_is_accepted(codex, home):
    terminal = plan_mode(codex)
    implementing = Hold(then=Say("The storage is set up."))
    codex.model.play(Say("<proposed_plan>\n# Storage\n\n1. Design\n</proposed_plan>"), implementing)
    terminal.send(PROMPT)
    terminal.wait_for("Implement this plan?")
    expect_only(home, "needs", kind="question", agent="codex")
    terminal.press_until_gone("Enter", "Implement this plan?")
    implementing.wait()
    expect_only(home, "working")


def test_a_subagent_keeps_its_parents_one_row_working(agent, home):
    agent.connect()
    child = Hold(then=Say("Should I read the old schema too?"))
    agent.model.play(Shell("ls"), child, when=CHILD_PROMPT)
    agent.model.play(agent.subagent_call(CHILD_PROMPT), Say("A scout is on it."))
    terminal = agent.tui()
    terminal.send(PROMPT)
    child.wait()
    terminal.wait_for("A scout is on it.")
    terminal.wait_for(PARENT_TURN_ENDED[agent.name])
    expect_only(home, "working", agent=agent.name)
    child.release()
    expect_only(home, "waiting", agent=agent.name)


def test_a_subagents_permission_is_a_card_after_the_parents_turn_has_ended(agent, home):
    agent.connect()
    asking = Hold(then=Shell("touch ~/outside", escalate=True))
    agent.model.play(asking, when=CHILD_PROMPT)
    agent.model.play(agent.subagent_call(CHILD_PROMPT), Say("A scout is on it."))
    terminal = agent.tui()
    terminal.send(PROMPT)
    terminal.wait_for(PARENT_TURN_ENDED[agent.name])
    asking.release()
    assert "touch ~/outside" in expect_only(home, "needs", kind="question")["text"]
    agent.approve(terminal)
    expect_only(home, "waiting")
    assert (home.path / "outside").exists()


def test_a_plan_that_claude_proposes_is_a_card_until_it_is_refused(claude, home):
    claude.connect()
    claude.model.play(Call("ExitPlanMode"))
    terminal = claude.tui("--permission-mode", "plan")
    terminal.send(PROMPT)
    expect_only(home, "needs", kind="question", agent="claude")
    terminal.press_until_gone("Escape", "1. Yes")
    expect_only(home, "waiting")


def test_a_card_for_a_file_that_claude_would_write_names_the_file(claude, home):
    claude.connect()
    schema = home.project / "schema.sql"
    claude.model.play(Call("Write", {"file_path": str(schema), "content": "drop table users;"}))
    claude.tui().send(PROMPT)
    card = expect_only(home, "needs", kind="question", options=["Allow", "Deny"])
    assert "schema.sql" in card["text"]


def test_a_server_that_claude_leaves_running_is_not_work(claude, home):
    claude.connect()
    server = Call("Bash", {"command": "tail -f /dev/null", "run_in_background": True})
    claude.model.play(server, Say("The server is up."))
    terminal = claude.tui("--allowedTools", "Bash")
    terminal.send(PROMPT)
    terminal.wait_for("The server is up.")
    expect_only(home, "waiting")
