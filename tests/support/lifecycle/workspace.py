"""A throw-away Beads workspace on the real `bd`, and the results that a model might give."""

import json
import shutil
import subprocess

from agent_board.board.store.items import answer_gate, read_items
from agent_board.lifecycle.beads import Beads
from agent_board.lifecycle.engine import Engine
from agent_board.lifecycle.posting import Driver
from agent_board.lifecycle.rules.issues import Issue, Tracker
from tests.support.sandbox import TOOLS

BIN = TOOLS / "bin"
IMPLEMENTER, REVIEWER = "prism/apply/implementer", "prism/apply/reviewer"
APPROVED = "human:approved"

REQUIREMENTS = {
    "outcome": "ready",
    "requirements": "R1 Export rows.",
    "acceptance": "- It exports.",
}
DESIGN = {"outcome": "ready", "design": "Use the csv module."}
IMPLEMENTED = {
    "outcome": "implemented",
    "summary": "Wrote it.",
    "checks": [{"command": "make test", "passed": True}],
}
CHECKS_FAILED = IMPLEMENTED | {
    "checks": [{"command": "make test", "passed": False, "output": "1 red"}]
}
PASS = {"outcome": "pass", "evidence": "Ran it."}
FAILED = {"outcome": "failed", "reason": "The disk is full."}


def planned(key, *depends_on, **more):
    entry = {"key": key, "title": f"Do {key}", "description": f"{key} works."}
    return entry | {"depends_on": list(depends_on)} | more


def task_plan(*tasks):
    return {"outcome": "ready", "tasks": list(tasks)}


def story_plan(*stories):
    return {"outcome": "ready", "stories": list(stories)}


def bounce(*kinds, story=None, **more):
    named = {"story": story} if story else {}
    gaps = [{"kind": kind, "finding": f"A fault in {kind}."} | named for kind in kinds]
    return {"outcome": "bounce", "gaps": gaps} | more


GOOD_RESULTS = {
    **dict.fromkeys(("specify", "frame"), REQUIREMENTS),
    **dict.fromkeys(("design", "architecture"), DESIGN),
    **dict.fromkeys(("review", "verify", "validation"), PASS),
    "breakdown": task_plan(planned("writer")),
    "roadmap": story_plan(planned("store"), planned("send", "store")),
    "apply": IMPLEMENTED,
}


def issue(issue_id, kind, *labels, parent=(), after=(), **fields):
    """A line for `bd import`."""
    parents = [parent] if isinstance(parent, str) else parent
    edges = [(each, "parent-child") for each in parents] + [(each, "blocks") for each in after]
    return {
        "id": issue_id,
        "title": f"Title of {issue_id}",
        "description": f"Description of {issue_id}",
        "issue_type": kind,
        "status": "open",
        "priority": 2,
        "created_at": "2026-01-01T00:00:00Z",
        "updated_at": "2026-01-01T00:00:00Z",
        "labels": list(labels),
        "dependencies": [
            {"issue_id": issue_id, "depends_on_id": to, "type": how} for to, how in edges
        ],
    } | fields


def _member(issue_id, kind, phase, labels, fields):
    if phase not in ("specify", "frame"):
        fields = {"acceptance_criteria": f"- {issue_id} is accepted."} | fields
    if phase not in ("specify", "frame", "design", "architecture"):
        fields = {"design": f"Design of {issue_id}"} | fields
    phases = [f"phase:{kind}:{phase}"] if phase else []
    return issue(issue_id, kind, "prism", *phases, *labels, **fields)


def story(issue_id, phase, *labels, **fields):
    """With all that the phases before this one would have stored."""
    return _member(issue_id, "story", phase, labels, fields)


def epic(issue_id, phase, *labels, **fields):
    return _member(issue_id, "epic", phase, labels, fields)


def task(issue_id, parent, **fields):
    return issue(issue_id, "task", "prism", parent=parent, **fields)


def tracker_of(*issues):
    """For the rules alone, with no `bd`."""
    return Tracker(map(Issue.model_validate, issues))


def notes(**texts):
    return {f"prism_{name}": text for name, text in texts.items()}


def prepare(home):
    home.env["PATH"] = f"{BIN}:{home.env['PATH']}"
    home.env["BD_DISABLE_METRICS"] = "1"


def initialise(home):
    prepare(home)
    for command in ("git init -q", "bd init -q -p t --stealth --skip-agents --skip-hooks"):
        subprocess.run(
            command.split(), cwd=home.project, env=home.env, stdin=subprocess.DEVNULL, check=True
        )


class WatchedBeads(Beads):
    """The real adapter, with a list of its calls and a hook that runs before each."""

    def __init__(self, folder, calls, before):
        super().__init__(folder)
        self._calls, self._before = calls, before

    def run(self, *arguments):
        self._before(arguments)
        self._calls.append(arguments)
        return super().run(*arguments)


class Workspace:
    def __init__(self, home, initialised):
        prepare(home)
        shutil.copytree(initialised.project, home.project, dirs_exist_ok=True)
        self.home = home
        self.calls = []
        self.before_call = lambda arguments: None
        self.engine = self.new_engine()

    def new_engine(self, driver=Driver("codex", "s1"), folder=None):  # noqa: B008 (frozen)
        folder = str(folder or self.home.project)
        beads = WatchedBeads(folder, self.calls, lambda arguments: self.before_call(arguments))
        return Engine(self.home.paths, beads, driver)

    def bd(self, *arguments):
        done = subprocess.run(
            ["bd", *arguments],
            cwd=self.home.project,
            env=self.home.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def seed(self, *issues):
        path = self.home.path / "seed.jsonl"
        path.write_text("".join(json.dumps(each) + "\n" for each in issues))
        self.bd("import", path)

    def issues(self):
        """All that Beads holds, by ID, read without the adapter."""
        found = json.loads(self.bd("list", "--all", "--limit=0", "--json"))
        return {each["id"]: each | {"labels": set(each.get("labels", ()))} for each in found}

    def labels(self, issue_id):
        return self.issues()[issue_id]["labels"]

    def writes(self):
        return [call for call in self.calls if call[0] in ("update", "create", "close", "dep")]

    def posted(self):
        return {item["id"]: item for item in read_items(self.home.paths)[0]}

    def answer(self, item_id, approve=True, reason=""):
        """What the board does when the person answers a card."""
        item = self.posted()[item_id]
        answer_gate(self.home.paths, item["key"], item["digest"], approve, reason)

    def approved(self, item_id):
        """Take an item through its gate, and return the step after it."""
        assert self.engine.next(item_id).state == "gate"
        self.answer(item_id)
        return self.engine.next(item_id)

    def submit(self, report, *results):
        for result in results:
            report = self.engine.submit(report.ticket, result)
            assert report.state != "refused", report.message
        return report

    def refused(self, report, result):
        """Why the result is refused. Its ticket must still be good."""
        refusal = self.engine.submit(report.ticket, result)
        assert (refusal.state, refusal.ticket) == ("refused", report.ticket)
        return refusal.headline()

    def work_through(self, report):
        while report.state == "work":
            report = self.submit(report, GOOD_RESULTS[report.step])
        return report


def children(issues, parent):
    return {each["title"]: each for each in issues.values() if each.get("parent") == parent}


def waits_for(found):
    edges = found.get("dependencies", ())
    return {edge["depends_on_id"] for edge in edges if edge["type"] == "blocks"}


def headings(text):
    return [line for line in text.splitlines() if line.startswith("#")]


def context_of(envelope):
    return json.JSONDecoder().raw_decode(envelope.rpartition("\nBEADS_CONTEXT:\n")[2])[0]
