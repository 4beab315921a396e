"""Tell whether an agent's final message waits for the person, offers more work, or just ends."""

from agent_board.hooks.endings.markdown import read_blocks
from agent_board.hooks.endings.sentences import read_sentences
from agent_board.hooks.endings.verdict import BLOCKING, Ending

PLAN_QUESTION = "Implement this plan?"


def read_ending(
    message: str, prompt: str = "", edited: bool | None = None
) -> tuple[str, str, list[str]]:
    """Return the kind of ending, what it asks and the options that it lists.

    The kind is "blocking", "offer", "question" (any other closing question) or "none". `prompt`
    is what the person last said, and `edited` whether the turn edited a file, if that is known.
    """
    message = message.rstrip()
    if message.endswith("</proposed_plan>"):
        return BLOCKING, PLAN_QUESTION, []
    blocks = read_blocks(message)
    sentences = read_sentences(blocks)
    kind, asks = Ending(sentences, prompt, edited).verdict()
    if not asks:
        return kind, "", []

    from agent_board.hooks.endings.choices import find_choices
    from agent_board.hooks.endings.excerpt import excerpt

    options = find_choices(asks, sentences, blocks)
    return kind, excerpt(asks, sentences, blocks, bool(options)), options
