"""How an agent words an ending in Chinese. Its cues are in `chinese.txt`."""

from agent_board.hooks.endings.cues import Language
from agent_board.hooks.endings.prose import after_last, split_at

MOST_CHARACTERS = 24

# Only the characters that the cues use.
_TRADITIONAL = (
    "異並佔併來個傾兩別刪則劃動區協員問啟單嗎嘗嚐嚮執報夠實寫將帳幫幾強彆彈彔後復憑應戶捲擇據"
    "敗數於時暫曏會條標樣檢權決沒測準滿為無煩現環產畢發確碼種箇範結絕給經綠線編繼續纔聲聽脩興"
    "蓋薦處號衕補裝製複覈見覺計訴註証詢試話該認誤說誰請論講證議讓貼賬輸辦迴這連進過選還邊鈅銷"
    "錄錯鑰開閤闆關隨隻響項順須題額顯饋馬驗驟髮鬚麵麼點齣您妳著裏爲頭參"
)
_SIMPLIFIED = (
    "异并占并来个倾两别删则划动区协员问启单吗尝尝向执报够实写将帐帮几强别弹录后复凭应户卷择据"
    "败数于时暂向会条标样检权决没测准满为无烦现环产毕发确码种个范结绝给经绿线编继续才声听修兴"
    "盖荐处号同补装制复核见觉计诉注证询试话该认误说谁请论讲证议让贴账输办回这连进过选还边钥销"
    "录错钥开合板关随只响项顺须题额显馈马验骤发须面么点出你你着里为头参"
)
_FOLD = str.maketrans(_TRADITIONAL + "，,；;：:（(—", _SIMPLIFIED + "^" * 9, " *）)")


class _Chinese(Language):
    def normalise(self, text: str) -> str:
        folded = text.lower().rstrip("。！？!?.：:~～）) ").translate(_FOLD)
        return f"^{folded.replace('回覆', '回复')}$"

    def inline_choices(self, text: str) -> list[str]:
        parts = split_at(after_last(text, ("：", ": ")).rstrip("？?。呢 "), ("还是", "還是"))
        if len(parts) < 2:
            return []
        parts[0] = after_last(parts[0].rstrip("，, "), ("，",))
        labels = [
            label.strip("，, ") for part in parts for label in split_at(part, ("、",)) if label
        ]
        if not labels:
            return []
        labels[0] = after_last(
            labels[0], ("你想", "您想", "希望", "要我", "应该", "應該", "倾向", "傾向")
        )
        labels = [_without_lead(label) for label in labels]
        if labels[-1].isascii():
            # "数据库用 MySQL 还是 Postgres": the first name ends the topic.
            labels[0] = after_last(
                labels[0], tuple(c for c in labels[0] if not c.isascii())
            ).strip()
        return labels if all(len(label) <= MOST_CHARACTERS for label in labels) else []


def _without_lead(label: str) -> str:
    for lead in ("请问", "請問", "你", "您", "是", "想", "要", "我", "使用", "用"):
        label = label.removeprefix(lead)
    return label.strip()


CHINESE = _Chinese("chinese.txt")
