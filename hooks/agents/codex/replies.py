"""Replies to Codex. Its hooks never wait, since its dialog opens only when they end."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from agent_board.board.core.digest import digest
from agent_board.board.replies.routes import (
    Dialog,
    DialogAnswer,
    StaleError,
    UndeliverableError,
)
from agent_board.hooks.agents.codex import daemon
from agent_board.hooks.agents.codex.daemon import Client, Message
from agent_board.hooks.agents.codex.messages import MessageRoute
from agent_board.hooks.agents.shared.waiter import note_answered, picked_words

if TYPE_CHECKING:
    from agent_board.board.core.shapes import Request, Session

_SECONDS = 10
_COMMAND = "item/commandExecution/requestApproval"
_PATCH = "item/fileChange/requestApproval"
_QUESTION = "item/tool/requestUserInput"
_MCP = "mcpServer/elicitation/request"
# What an approval grants beyond what the hook was told.
_GRANTS = ("additionalPermissions", "networkApprovalContext", "grantRoot")


class CodexRoute(MessageRoute):
    def can_answer(self, session: Session, request: Request) -> bool:
        if request["questions"][0]["note"].startswith("network-access "):
            return False  # The daemon's request for it names no command to match.
        known = request["kind"] == "question" or _method(request["tool"])
        return bool(known and daemon.recent_status(session, daemon.thread_of(session, request)))

    def complete(self, dialog: Dialog) -> Dialog:
        """A command may run in a folder of its own, which the hook is not told."""
        from agent_board.hooks.agents.codex.calls import may_patch_elsewhere

        if dialog.request["kind"] != "permission":
            return dialog
        if not self.can_answer(dialog.session, dialog.request):
            return dialog
        with daemon.connect(dialog.session, _SECONDS) as client:
            params = _pending(client, dialog)["params"]
            if dialog.detail["tool"] == "apply_patch" and may_patch_elsewhere(dialog):
                dialog = dialog._replace(detail=dialog.detail | {"files": _files(client, params)})
            return _completed(dialog, params)

    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        with daemon.connect(dialog.session, _SECONDS) as client:
            pending = _pending(client, dialog)
            params = pending["params"]
            if _completed(dialog, params) != dialog:
                raise StaleError
            if answer.reason:
                # A refusal has no room for a reason, so that joins the turn as a message.
                said = [{"type": "text", "text": label + answer.reason}]
                turn = {"threadId": params["threadId"], "expectedTurnId": params["turnId"]}
                client.call("turn/steer", {**turn, "input": said})

            def is_resolved(message: Message) -> bool:
                resolved = message.get("method") == "serverRequest/resolved"
                return resolved and message["params"]["requestId"] == pending["id"]

            if any(map(is_resolved, client.heard)):
                raise StaleError
            try:
                client.send({"id": pending["id"], "result": _result(pending, answer)})
                client.wait_for(is_resolved)
            except OSError:
                return False  # The daemon may have it all the same.
        note_answered(self.paths, dialog.session, dialog.request["id"], refused=not answer.allow)
        return True


def _method(tool: str) -> str | None:
    methods = {"Bash": _COMMAND, "apply_patch": _PATCH, "request_user_input": _QUESTION}
    return _MCP if tool.startswith("mcp__") else methods.get(tool)


def _pending(client: Client, dialog: Dialog) -> Message:
    """The daemon's request for exactly this dialog. Joining a thread has it sent again."""
    thread = daemon.thread_of(dialog.session, dialog.request)
    # Joining a thread that is not loaded would start it, with no terminal.
    if daemon.read_status(client, thread)["type"] != "active":
        raise StaleError
    client.call("thread/resume", {"threadId": thread, "excludeTurns": True})

    def is_it(message: Message) -> bool:
        return (
            message.get("method") == _method(dialog.detail["tool"])
            and message["params"]["threadId"] == thread
            and _is_about(dialog, message["params"])
        )

    try:
        client.wait_for(is_it, seconds=2)
    except TimeoutError:
        if not daemon.read_status(client, thread)["waiting"]:
            raise StaleError from None
        raise UndeliverableError("Codex is asking something else") from None
    daemon.read_status(client, thread)  # Any identical request arrives before this answer.
    found = list(filter(is_it, client.heard))
    if len(found) > 1:
        raise UndeliverableError("Codex has several requests that look the same")
    return found[0]


def _is_about(dialog: Dialog, params: Message) -> bool:
    """Hooks are not told a request's id, so it is recognised by what it asks."""
    tool, given = dialog.detail["tool"], dialog.detail["input"]
    if tool == "request_user_input":
        return digest(params["itemId"]) == dialog.request["call"]
    if tool == "Bash":
        return shlex.split(params.get("command") or "")[-1:] == [given["command"]]
    if tool == "apply_patch":
        # This request does not hold its patch, so it counts only while no other could be meant.
        patches = [r for r in dialog.session["requests"] if r["tool"] == tool]
        same_thread = [r for r in patches if r["owner"] == dialog.request["owner"]]
        return same_thread == [dialog.request]
    about = params.get("_meta") or {}
    return (
        about.get("codex_approval_kind") == "mcp_tool_call"
        and _plain(tool) == _plain(f"mcp__{params['serverName']}__{about.get('tool_name')}")
        and (about.get("tool_params") or {}) == given
    )


def _files(client: Client, params: Message) -> list[str]:
    """Those that a pending patch touches. Only the thread's whole history has its item."""
    turns = client.call("thread/resume", {"threadId": params["threadId"]})["thread"]["turns"]
    items = (item for turn in turns for item in turn["items"] if item["id"] == params["itemId"])
    changes = [change for item in items for change in item["changes"]]
    paths = (path for each in changes for path in (each["path"], each["kind"].get("move_path")))
    return sorted(filter(None, paths))


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name)


def _completed(dialog: Dialog, params: Message) -> Dialog:
    grants = {name: params[name] for name in _GRANTS if params.get(name)}
    if dialog.detail["tool"] == "Bash":
        grants["shell"] = shlex.join(shlex.split(params["command"])[:-1])  # The model may pick it.
    if dialog.detail["tool"] in ("Bash", "apply_patch"):
        grants["offers"] = params.get("proposedExecpolicyAmendment") or []
    return dialog._replace(folder=params.get("cwd") or dialog.folder, detail=dialog.detail | grants)


def _result(pending: Message, answer: DialogAnswer) -> Message:
    if pending["method"] == _QUESTION:
        pairs = zip(pending["params"]["questions"], answer.picks, strict=True)
        return {"answers": {q["id"]: {"answers": picked_words(q, pick)} for q, pick in pairs}}
    verdict = (answer.grant or "accept") if answer.allow else "decline"
    return {"action" if pending["method"] == _MCP else "decision": verdict}


ROUTE = CodexRoute
