"""Has mypy check each part of each agent against its Protocol. Nothing imports this."""

from agent_board.hooks.agents.claude import calls as claude_calls
from agent_board.hooks.agents.claude import delegated as claude_delegated
from agent_board.hooks.agents.claude import events as claude_events
from agent_board.hooks.agents.claude import evidence as claude_evidence
from agent_board.hooks.agents.claude import finding as claude_finding
from agent_board.hooks.agents.claude import history as claude_history
from agent_board.hooks.agents.claude import identity as claude_identity
from agent_board.hooks.agents.claude import meters as claude_meters
from agent_board.hooks.agents.claude import replies as claude_replies
from agent_board.hooks.agents.claude import transcript as claude_transcript
from agent_board.hooks.agents.claude import waiting as claude_waiting
from agent_board.hooks.agents.codex import calls as codex_calls
from agent_board.hooks.agents.codex import delegated as codex_delegated
from agent_board.hooks.agents.codex import events as codex_events
from agent_board.hooks.agents.codex import evidence as codex_evidence
from agent_board.hooks.agents.codex import finding as codex_finding
from agent_board.hooks.agents.codex import history as codex_history
from agent_board.hooks.agents.codex import identity as codex_identity
from agent_board.hooks.agents.codex import meters as codex_meters
from agent_board.hooks.agents.codex import replies as codex_replies
from agent_board.hooks.agents.codex import transcript as codex_transcript
from agent_board.hooks.agents.copilot import borrowed as copilot_borrowed
from agent_board.hooks.agents.copilot import calls as copilot_calls
from agent_board.hooks.agents.copilot import events as copilot_events
from agent_board.hooks.agents.copilot import evidence as copilot_evidence
from agent_board.hooks.agents.copilot import finding as copilot_finding
from agent_board.hooks.agents.copilot import history as copilot_history
from agent_board.hooks.agents.copilot import identity as copilot_identity
from agent_board.hooks.agents.copilot import meters as copilot_meters
from agent_board.hooks.agents.copilot import transcript as copilot_transcript
from agent_board.hooks.agents.cursor import borrowed as cursor_borrowed
from agent_board.hooks.agents.cursor import events as cursor_events
from agent_board.hooks.agents.cursor import evidence as cursor_evidence
from agent_board.hooks.agents.cursor import identity as cursor_identity
from agent_board.hooks.agents.gemini import calls as gemini_calls
from agent_board.hooks.agents.gemini import census as gemini_census
from agent_board.hooks.agents.gemini import events as gemini_events
from agent_board.hooks.agents.gemini import evidence as gemini_evidence
from agent_board.hooks.agents.gemini import finding as gemini_finding
from agent_board.hooks.agents.gemini import history as gemini_history
from agent_board.hooks.agents.gemini import identity as gemini_identity
from agent_board.hooks.agents.gemini import meters as gemini_meters
from agent_board.hooks.agents.gemini import transcript as gemini_transcript
from agent_board.hooks.agents.opencode import calls as opencode_calls
from agent_board.hooks.agents.opencode import census as opencode_census
from agent_board.hooks.agents.opencode import events as opencode_events
from agent_board.hooks.agents.opencode import evidence as opencode_evidence
from agent_board.hooks.agents.opencode import finding as opencode_finding
from agent_board.hooks.agents.opencode import history as opencode_history
from agent_board.hooks.agents.opencode import identity as opencode_identity
from agent_board.hooks.agents.opencode import meters as opencode_meters
from agent_board.hooks.agents.opencode import replies as opencode_replies
from agent_board.hooks.agents.opencode import transcript as opencode_transcript
from agent_board.hooks.agents.opencode import waiting as opencode_waiting
from agent_board.hooks.agents.script import events as script_events
from agent_board.hooks.agents.shared import contract

EVENTS: list[contract.Events] = [
    claude_events,
    codex_events,
    copilot_events,
    cursor_events,
    gemini_events,
    opencode_events,
    script_events,
]
BORROWED: list[contract.Borrowed] = [copilot_borrowed, cursor_borrowed]
EVIDENCE: list[contract.Observer] = [
    claude_evidence,
    codex_evidence,
    copilot_evidence,
    cursor_evidence,
    gemini_evidence,
    opencode_evidence,
]
IDENTITY: list[contract.Identity] = [
    claude_identity,
    codex_identity,
    copilot_identity,
    cursor_identity,
    gemini_identity,
    opencode_identity,
]
CALLS: list[contract.Calls] = [
    claude_calls,
    codex_calls,
    copilot_calls,
    gemini_calls,
    opencode_calls,
]
REPLIES: list[contract.Replying] = [claude_replies, codex_replies, opencode_replies]
WAITING: list[contract.Waiting] = [claude_waiting, opencode_waiting]
TRANSCRIPT: list[contract.Transcript] = [
    claude_transcript,
    codex_transcript,
    copilot_transcript,
    gemini_transcript,
    opencode_transcript,
]
HISTORY: list[contract.History] = [
    claude_history,
    codex_history,
    copilot_history,
    gemini_history,
    opencode_history,
]
DELEGATED: list[contract.Delegating] = [claude_delegated, codex_delegated]
_continued: contract.ContinuedTranscript = codex_transcript
_stored: contract.StoredTranscript = opencode_transcript
METERS: list[contract.Metering] = [
    claude_meters,
    codex_meters,
    copilot_meters,
    gemini_meters,
    opencode_meters,
]
_with_accounts: contract.AccountMetering = codex_meters
FINDING: list[contract.Finder] = [
    claude_finding,
    codex_finding,
    copilot_finding,
    gemini_finding,
    opencode_finding,
]
CENSUS: list[contract.Census] = [gemini_census, opencode_census]
