"""What a request's words say, apart from any workspace."""

import re

GO_ON = (
    r"(?:run|advance|continue|resume|process|deliver|finish|proceed|go on|carry on|work on"
    r"|go ahead|keep going|get on|pick up|(?:go |get )?back to)"
)
# As a command: "add a page that lists all open Epics" is an ordinary change.
BATCH = re.compile(
    rf"(?:^|[.;:,\n] ?|\b(?:and|then|please|also|you) ){GO_ON}"
    r"(?: with| through| (?:the )?(?:prism|lifecycle) (?:for|on))? "
    r"(?:all|every|each)(?: of)?(?: the| my| our)?(?: open)?(?: prism)? epics?"
    r"(?= ?[.;:,!?\n]|$| (?:and|then|please|now|too)\b)"
    r"|^all(?: open)?(?: prism)? epics\W?$"
    r"|^[请請]?(?:运行|運行|执行|執行|继续|繼續|推进|推進)(?:所有|全部).{0,8}(?:epic|史诗|史詩)",
    re.IGNORECASE,
)
# Going on, assent, and the words between. None of them describes a change.
_FILLER = re.compile(
    rf"\b(?:{GO_ON}|next|status|retry|try|again|go|do|start|ship|approved?|lgtm|yes|yeah|yep|y"
    r"|ok|okay|sure|fine|good|great|perfect|right|alright|agreed|looks?|sounds?|seems?|thanks?"
    r"|you|please|can|could|let['’]?s|now|then|and|so|all|it|its|that|this|is|s|i|me|to|for|with"
    r"|on|the|my|our|work|plan|lifecycle|prism|story|epic|task|where we left off)\b"
    r"|[请請吧了]|继续|繼續|好的|[很]?好|可以|同意|批准|核准|没问题|沒問題|看起[来來]|不[错錯]|[谢謝]{2}",
    re.IGNORECASE,
)
_DECLINING = frozenset(
    (
        *("no", "nope", "not", "yet", "don", "t", "stop", "wait", "cancel", "pause", "hold"),
        *("refine", "withdraw", "reject", "rejected", "approval", "不", "不行", "停"),
    )
)
_NAMED_BY_WORDS = re.compile(
    rf"(.*?)\b{GO_ON}(?: with| on)? (?:the|my|our|that) "
    r"(?:(?!the )\S+ ){1,5}(story|epic)\b(.*)",
    re.IGNORECASE | re.DOTALL,
)
_RESUMING = re.compile(
    r"(?:please )?(?:continue|resume|carry on|pick up|go on|keep going|proceed)\b", re.IGNORECASE
)
_COMMAND = re.compile(rf"\b(?:{GO_ON}|approve|refine|withdraw)\b", re.IGNORECASE)
_SKILL_NAME = re.compile(r"\A\s*[$/](?:agent-board-lifecycle|prism-callee[:-]lifecycle)(?:\s+|\Z)")


def squeezed(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def without_skill_name(request: str) -> str:
    """A model that passes a prompt on whole includes the name that it was invoked by."""
    return _SKILL_NAME.sub("", request)


def substance(text: str) -> set[str]:
    """The words that say more than "go on" or "looks good" does."""
    return set(re.findall(r"\w+", _FILLER.sub(" ", squeezed(text)).casefold()))


def only_declines(text: str) -> bool:
    words = substance(text)
    return bool(words) and words <= _DECLINING


def opens_by_resuming(text: str) -> bool:
    return bool(_RESUMING.match(text))


def kind_resumed(text: str) -> str:
    """The "story" of "go on with the CSV story", if the request says no more than that."""
    found = _NAMED_BY_WORDS.fullmatch(text)
    return found[2].lower() if found and not substance(f"{found[1]} {found[3]}") else ""


def is_command_on(text: str, item_id: str) -> bool:
    """Whether it opens as "continue ID" does, rather than citing the ID along the way."""
    before = text.partition(item_id)[0]
    return bool(_COMMAND.search(before)) and not substance(_COMMAND.sub(" ", before))
