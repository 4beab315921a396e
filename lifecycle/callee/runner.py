"""Driving a run through Callee: one call of the Router a phase, persisted before the next."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import count
from string import Template

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, BusyError
from agent_board.board.core.times import MINUTE
from agent_board.board.store.items import run_lock
from agent_board.board.system import programs
from agent_board.board.system.locks import Lock
from agent_board.lifecycle.callee.program import ENVELOPE_LIMIT, Callee
from agent_board.lifecycle.engine import Engine, Gate
from agent_board.lifecycle.posting import pause_run
from agent_board.lifecycle.reports import Report
from agent_board.lifecycle.rules import results
from agent_board.lifecycle.rules.ledger import BATCH_PREFIX
from agent_board.lifecycle.rules.positions import Position, RefusalError
from agent_board.templates import read_template

# Nobody watches these runs, so phases that keep sending an item back and forth must end.
MAX_VISITS = 5
MAX_CORRECTIONS = 2
_CHECK_OUTPUT = 4000
_LOCK_SECONDS = 0.5  # A reader of the board holds it for an instant, to see whether a run does.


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
        database = self._engine.beads.location.path
        while report.state == "work":
            with ExitStack() as held:
                try:
                    held.enter_context(Lock(run_lock(database, report.item), _LOCK_SECONDS))
                except BusyError:
                    report = self._pass_over(report)
                    continue
                try:
                    report = self._stay_with(report, visits)
                except (KeyboardInterrupt, BoardError):
                    pause_run(self._engine.paths, database, report.run)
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

    def _pass_over(self, report: Report) -> Report:
        """Nothing is stored for the item: it is the other run's."""
        busy = Position(
            "blocked",
            f"Another run is working on {report.item}.",
            "Let that run finish, or stop it, and then run this again.",
            item=report.item,
            phase=report.phase,
        )
        if not report.run.startswith(BATCH_PREFIX):
            raise RefusalError(busy.message, busy.next_action)
        for line in [*report.progress, busy.message]:
            self._say(line)
        return self._engine.pass_over(report.run, busy)

    def _stay_with(self, report: Report, visits: Counter[tuple[str, str, str]]) -> Report:
        """Do one item's steps for as long as they follow each other."""
        item = report.item
        while report.state == "work" and report.item == item:
            for line in [*report.progress, report.headline()]:
                self._say(line)
            place = item, report.step, report.task
            visits[place] += 1
            if visits[place] > MAX_VISITS:
                report = self._fail(report, f"it came back here {MAX_VISITS} times in one run")
            else:
                report = self._work(report)
        return report

    def _work(self, report: Report) -> Report:
        """A refused result goes back on the same route, to be corrected and not to be redone."""
        envelope, tick = report.envelope, self._ticker(report)
        for attempt in range(1 + MAX_CORRECTIONS):
            try:
                artifact = self._callee.route(envelope, tick, denying=attempt > 0)
            except BoardError as error:
                return self._fail(report, str(error))
            outcome = self._engine.submit(report.ticket, self._with_checks(report, artifact, tick))
            if outcome.state != "refused":
                return outcome
            self._say(f"{report.item}: {outcome.message}")
            envelope = _with_correction(report.envelope, outcome.message, artifact)
        return self._fail(report, outcome.message)

    def _ticker(self, report: Report) -> Callable[[], None]:
        """To be called each minute. It grows quieter, since Callee may be asking here too."""
        minutes = count(1)

        def tick() -> None:
            if (passed := next(minutes)) < 5 or passed % 5 == 0:
                name = report.task or report.item
                self._say(f"{name}: {report.step.capitalize()} is still running ({passed} min).")

        return tick

    def _with_checks(self, report: Report, artifact: str, tick: Callable[[], None]) -> object:
        try:
            result = results.parse_result(report.step, artifact)
        except (ValueError, RecursionError):
            return artifact  # the engine says what is wrong with it
        if isinstance(result, results.Implemented):
            result.checks += [self._check(command, tick) for command in self._checks]
        return result.model_dump()

    def _check(self, command: str, tick: Callable[[], None]) -> results.Check:
        done = programs.run(
            ["/bin/sh", "-c", command],
            MINUTE,
            tick=tick,
            folder=self._callee.folder,
            one_stream=True,
        )
        output = done.stdout[-_CHECK_OUTPUT:].replace("\0", "").strip()
        return results.Check(command=command, passed=not done.returncode, output=output or None)

    def _fail(self, report: Report, reason: str) -> Report:
        failure = {"outcome": "failed", "reason": clean(reason, limit=2000)}
        return self._engine.submit(report.ticket, failure)


def _with_correction(envelope: str, reason: str, reply: str) -> str:
    """A result ends its reply, so a reply that does not fit loses its beginning."""
    asked = envelope + Template(read_template("callee/correction.md")).substitute(reason=reason)
    room, said = ENVELOPE_LIMIT - len(asked.encode()), reply.encode()
    return (asked + said[max(0, len(said) - room) :].decode(errors="ignore")).replace("\0", "")
