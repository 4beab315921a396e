"""Real coding agents, run against a scripted model.

    def test_example(codex, home):
        codex.connect()
        thinking = Hold(then=Say("Done."))
        codex.model.play(Shell("ls"), thinking)
        terminal = codex.tui()
        terminal.send("List the files")
        thinking.wait()
        assert home.board()["counts"]["working"] == 1
        thinking.release()

A new agent is a module in `agents/` and a fixture in `plugin.py`; a new API, a module in `wire/`.
"""
