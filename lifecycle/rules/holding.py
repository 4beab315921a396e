"""Who has a Task. In Beads every implementer has the same name, so Beads cannot tell."""

from pydantic import BaseModel

from agent_board.lifecycle.rules.issues import Issue
from agent_board.lifecycle.rules.positions import Position


class Holder(BaseModel):
    agent: str  # "" at a terminal
    session: str
    worktree: str

    def admits(self, other: "Holder") -> bool:
        """A terminal in the holder's worktree is the person's, looking at the same work."""
        if self.session and other.session:
            return (self.agent, self.session) == (other.agent, other.session)
        are_two_workers = self.agent and other.agent and self.agent != other.agent
        return self.worktree == other.worktree and not are_two_workers

    def holds(self, task: Issue) -> str:
        who = f"{self.agent} session {self.session}" if self.session else self.agent or "a terminal"
        return f"{task.name} is held by {who}, in {self.worktree}."


def held(story: Issue, task: Issue, holder: Holder) -> Position:
    return Position(
        "blocked",
        holder.holds(task),
        "Ask the person whether to go on there, or to move it here, as after that session was "
        f"cleared or closed. To move it, continue {story.id} with `--take-over` (`take_over` in a "
        "tool). Work that is not committed stays in the holder's folder.",
        story.id,
        story.phase,
        task=task.id,
        held=True,
    )
