"""Whether a plain yes answers a question. In doubt it does not, and the person writes a reply."""

_OPENINGS = (
    *("want me to ", "do you want me to ", "would you like me to ", "should i ", "shall i "),
    *("should we ", "shall we ", "may i ", "can i ", "ok to ", "okay to ", "ready for me to "),
    *("is it ok ", "is it okay ", "proceed", "go ahead", "continue"),
)
_CHINESE_SIGNS = ("吗?", "嗎?", "要不要", "是否", "需不需要")
_OPEN_SIGNS = (" or ", "还是", "還是", "或", "哪", "什么", "什麼")
_BREAKS = (". ", "! ", ": ", "; ", " — ", " - ", "。")


def takes_yes(question: str) -> bool:
    text = question.lower().replace("\N{FULLWIDTH QUESTION MARK}", "?").replace("*", "").strip()
    if text.count("?") != 1 or not text.endswith("?") or any(s in text for s in _OPEN_SIGNS):
        return False
    for mark in _BREAKS:
        text = text.replace(mark, "\n")
    sentence = text.rpartition("\n")[2].strip()
    return sentence.startswith(_OPENINGS) or any(sign in sentence for sign in _CHINESE_SIGNS)
