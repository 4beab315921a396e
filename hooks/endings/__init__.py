"""Tell whether an agent's final message waits for the person, offers more work, or just ends."""

from agent_board.hooks.endings.markdown import Block, read_blocks
from agent_board.hooks.endings.prose import plain
from agent_board.hooks.endings.sentences import Sentence, read_sentences
from agent_board.hooks.endings.verdict import Ending

MOST_ASKS = 5
PLAN_QUESTION = "Implement this plan?"


def read_ending(message: str) -> tuple[str, str, list[str]]:
    """Return the kind ("blocking", "offer" or "none"), the asking sentences and their options."""
    message = message.rstrip()
    if message.endswith("</proposed_plan>"):
        return "blocking", PLAN_QUESTION, []
    blocks = read_blocks(message)
    sentences = read_sentences(blocks)
    kind, asks = Ending(sentences).verdict()
    if not asks:
        return "none", "", []

    from agent_board.hooks.endings.choices import find_choices

    options = find_choices(asks, sentences, blocks)
    shown = [
        ask.text if options else _with_what_it_introduces(ask, asks, blocks)
        for ask in asks
        if not (options and ask.block.kind == "item" and ask is not asks[0])
    ]
    return kind, " ".join(shown[:MOST_ASKS]), options


def _with_what_it_introduces(ask: Sentence, asks: list[Sentence], blocks: list[Block]) -> str:
    """Complete "Please run:" or "I need:" with the command or the items below it."""
    below = blocks[ask.place + 1 :]
    if not below or not (ask.text.endswith((":", "：")) or ask.block.kind == "heading"):
        return ask.text
    lead = ask.text + ":" if ask.text[-1].isalnum() else ask.text
    if any(other.block is below[0] for other in asks):
        return lead
    if below[0].kind == "prose":
        return f"{lead} {plain(below[0].text)}"
    if below[0].kind == "code" and "\n" not in (command := below[0].text.strip()):
        return f"{lead} `{command}`"
    items = []
    for block in below:
        if block.kind != "item":
            break
        items.append(plain(block.text).rstrip(".;。；"))
    return f"{lead} {'; '.join(items)}".rstrip()
