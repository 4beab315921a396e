"""Codex's daemon and its queue."""

from tests.support.harness.steps import Call, Hold, McpCall, Say, Shell
from tests.support.sandbox import wait_until

ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "May I?"}


def begin(codex, *steps, daemon=True, plan=False):
    codex.daemon = daemon
    codex.model.play(*steps)
    terminal = codex.tui()
    if plan:
        terminal.send("/plan")
        terminal.wait_for("Plan mode")
    terminal.send("Build the shop")
    return terminal


def question(name, text, *labels):
    options = [{"label": label, "description": label} for label in labels]
    return {"id": name, "header": name, "question": text, "options": options}


def test_a_command_a_patch_and_a_tool_call_are_each_shown_whole_and_allowed(codex, home, person):
    codex.connect()
    config = codex.folder / "config.toml"
    asking = '\n[mcp_servers.agent-board.tools.board_status]\napproval_mode = "prompt"\n'
    config.write_text(config.read_text() + asking)
    elsewhere = home.project / "elsewhere"
    elsewhere.mkdir()
    command = {"cmd": "echo \"it's $((1+1))\" > 'a b'", "workdir": str(elsewhere), **ESCALATED}
    patch = f"*** Begin Patch\n*** Add File: {home.path}/notes.txt\n+patched\n*** End Patch"
    patching = Shell(f"apply_patch <<'END'\n{patch}\nEND")
    begin(codex, Call("exec_command", command), patching, McpCall("board_status", {"days": 2}))

    for text, whole in [
        ("echo", f"In {elsewhere}\n"),
        ("notes.txt", "+patched"),
        ("board_status", "days: 2"),
    ]:
        card = person.card(text)
        assert whole in person.read_whole(card)[0]
        assert person.allow(card) == "Delivered."
    codex.model.wait_for("doneRecently")
    assert (elsewhere / "a b").read_text() == "it's 2\n"
    assert (home.path / "notes.txt").read_text() == "patched\n"


def test_questions_are_answered_together_and_the_plan_dialog_is_left_to_the_terminal(codex, person):
    codex.connect()
    questions = [
        question("port", "Which port?", "8080", "9090"),
        question("name", "Name?", "A", "B"),
    ]
    asking = Call("request_user_input", {"questions": questions}, "message_user")
    plan = Say("<proposed_plan>\n# Storage\nUse SQLite.\n</proposed_plan>")
    terminal = begin(codex, asking, plan, plan=True)
    assert "Kept" in person.answer(person.card("Name?"), "--text", "Bazaar")
    assert person.answer(person.card("Which port?"), "9090") == "Delivered."
    codex.model.wait_for('"port":{"answers":["9090"]}')
    assert codex.model.received('"name":{"answers":["Bazaar"]}')

    terminal.wait_for("Implement this plan?")
    card = person.card("Implement this plan?", answerable=False)
    assert "terminal" in person.refused(card, "1")


def test_an_answer_reaches_only_its_own_session_on_a_shared_daemon(codex, home, person):
    codex.connect()
    one = begin(codex, Shell("touch one", True))
    person.card("touch one")
    begin(codex, Shell("touch two", True))
    person.allow(person.card("touch two"))
    wait_until((home.project / "two").exists)
    assert codex.permission_dialog in one.screen()
    assert not (home.project / "one").exists()


def test_a_subagents_permission_is_answered_in_its_own_thread(codex, home, person):
    codex.connect()
    codex.model.play(Shell("touch found", True), when="Look around")
    begin(codex, codex.subagent_call("Look around"), Hold(Say("Started.")))
    person.allow(person.card("touch found"))
    wait_until((home.project / "found").exists)


def test_without_the_daemon_a_dialog_is_the_terminals_but_the_queue_works(codex, person, processes):
    codex.folder = codex.folder.rename(codex.home.path / "another home")
    codex.env["CODEX_HOME"] = str(codex.folder)
    codex.home.run("setup", "codex", "--trust", env=codex.env)
    terminal = begin(codex, Shell("touch one", True), Say("Which port should I use?"), daemon=False)
    assert "terminal" in person.refused(person.card("touch one", answerable=False), "deny")
    codex.approve(terminal)
    person.answer(person.card("Which port"), "--text", "Port 9090")
    codex.model.wait_for("Port 9090")
    assert not processes.running("app-server")


def test_after_an_interrupt_nothing_is_queued_since_codex_would_hold_it(codex, person):
    codex.connect()
    busy = Hold(Say("Done."))
    terminal = begin(codex, McpCall("board_ask", {"question": "Which font?"}), busy, daemon=False)
    busy.wait()
    terminal.keys("Escape")
    card = person.card("Which font?", answerable=False)
    assert "terminal" in person.refused(card, "--text", "Serif")


def test_an_asynchronous_question_is_answered_through_the_queue(codex, person):
    codex.connect()
    questions = [{"title": "Which font?", "options": ["Serif", "Sans"]}]
    asking = Call("request_user_input_async", {"questions": questions})
    begin(codex, asking, Say("Carrying on."))
    card = person.card("Which font?")
    person.answer(card, "sans")
    codex.model.wait_for("“Which font?”:\nSans")
    person.wait_until_gone(card)
