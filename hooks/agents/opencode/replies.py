"""Replies to OpenCode, through the plugin's process in `waiting`."""

from agent_board.board.replies.routes import Dialog, DialogAnswer, UndeliverableError, WaiterRoute


class OpenCodeRoute(WaiterRoute):
    def answer(self, dialog: Dialog, answer: DialogAnswer, label: str) -> bool:
        # OpenCode does not check this itself, and its own yes-or-no questions expect a label.
        for index, (_, own_words) in enumerate(answer.picks):
            if own_words and dialog.detail["input"]["questions"][index].get("custom") is False:
                raise UndeliverableError("this question takes only its options")
        return super().answer(dialog, answer, label)


ROUTE = OpenCodeRoute
