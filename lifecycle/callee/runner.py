"""Driving a run through Callee: one call of the Router a phase, persisted before the next."""

from collections import Counter
from collections.abc import Callable, Sequence

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, BusyError
from agent_board.board.system import programs
from agent_board.lifecycle.callee.program import Callee
from agent_board.lifecycle.engine import Engine, Gate
from agent_board.lifecycle.posting import pause_run
from agent_board.lifecycle.reports import Report
from agent_board.lifecycle.rules import results

# Nobody watches these runs, so phases that keep sending an item back and forth must end.
MAX_VISITS = 5
_CHECK_OUTPUT = 4000


class Runner:
    def __init__(
        self, engine: Engine, callee: Callee, checks: Sequence[str], say: Callable[[str], None]
    ) -> None:
        """`checks` are the person's own shell commands, run after each implementer's turn."""
        self._engine = engine
        self._callee = callee
        self._checks = checks
        self._say = say

    def drive(self, report: Report) -> Report:
        """Do work until the run needs the person, fails or ends."""
        visits: Counter[tuple[str, str, str]] = Counter()
        while report.state == "work":
            for line in [*report.progress, report.headline()]:
                self._say(line)
            place = report.item, report.step, report.task
            visits[place] += 1
            if visits[place] > MAX_VISITS:
                report = self._fail(report, f"it came back here {MAX_VISITS} times in one run")
                continue
            beads = self._engine.beads
            try:
                with beads.lock(f"run-{report.item}", 0):
                    report = self._work(report)
            except BusyError as error:
                raise BusyError(f"another run is working on {report.item} ({error})") from None
            except (KeyboardInterrupt, BoardError):
                pause_run(self._engine.paths, beads.location.path, report.run)
                raise
        return report

    def drive_with_person(
        self,
        report: Report,
        ask_at_gate: Callable[[Engine, Gate], bool],
        ask_for_input: Callable[[Report], str],
    ) -> Report:
        """Go on past each gate and question for as long as the person answers."""
        while True:
            report, reply = self.drive(report), ""
            if report.state == "gate":
                if not ask_at_gate(self._engine, self._engine.open_gate(report.item)):
                    return report.model_copy(update={"approval_request": ""})  # They have seen it.
            elif report.state != "input" or not (reply := ask_for_input(report)):
                return report
            report = self._engine.next(report.run, reply)

    def _work(self, report: Report) -> Report:
        """A result that the rules refuse is asked for once more, on the same route."""
        objection = ""
        for _ in range(2):
            try:
                artifact = self._callee.route(report.envelope + objection)
            except BoardError as error:
                return self._fail(report, str(error))
            outcome = self._engine.submit(report.ticket, self._with_checks(report, artifact))
            if outcome.state != "refused":
                return outcome
            objection = f"YOUR_LAST_RESULT_WAS_REFUSED:\n{outcome.message}\n"
        return self._fail(report, outcome.message)

    def _with_checks(self, report: Report, artifact: str) -> object:
        try:
            result = results.parse_result(report.step, artifact)
        except (ValueError, RecursionError):
            return artifact  # the engine says what is wrong with it
        if isinstance(result, results.Implemented):
            result.checks += map(self._check, self._checks)
        return result.model_dump()

    def _check(self, command: str) -> results.Check:
        done = programs.run(
            ["/bin/sh", "-c", command], None, folder=self._callee.folder, one_stream=True
        )
        output = done.stdout[-_CHECK_OUTPUT:].replace("\0", "").strip()
        return results.Check(command=command, passed=not done.returncode, output=output or None)

    def _fail(self, report: Report, reason: str) -> Report:
        failure = {"outcome": "failed", "reason": clean(reason, limit=2000)}
        return self._engine.submit(report.ticket, failure)
