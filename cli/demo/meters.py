"""The demo's meters, from the figures in its sample."""

from typing import Any

from agent_board.board.core.shapes import Gauge, Session
from agent_board.board.core.times import MINUTE
from agent_board.board.meters.accounts import usage_windows, write_account
from agent_board.board.system.paths import Paths


class SampleMeters:
    def __init__(self, paths: Paths, sample: dict[str, Any], now: float) -> None:
        self._models = sample["models"]
        self._samples = {(s["agent"], s["project"], s["branch"]): s for s in sample["sessions"]}
        for each in sample["accounts"]:
            readings = (
                (window["minutes"], window["percent"], now + window["minutesLeft"] * MINUTE)
                for window in each["windows"]
            )
            windows, agent, folder = usage_windows(*readings), each["agent"], each["folder"]
            write_account(
                paths, {"agent": agent, "folder": folder, "name": "", "at": now, "windows": windows}
            )

    def gauge_of(self, session: Session) -> Gauge:
        if not (sample := self._sample(session)):
            return {}  # A hook has added it.
        known = self._models[session["agent"]] | sample
        return {"model": known["model"], "window": known["window"], "context": known["context"]}

    def account_folder(self, session: Session) -> str:
        return ""

    def _sample(self, session: Session) -> Any:
        return self._samples.get((session["agent"], session["project"], session["branch"]))
