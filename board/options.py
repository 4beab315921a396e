"""A question's options as the board shows them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def clean_options(offered: list[str], clean: Callable[[str], str]) -> list[str]:
    """Options that masking or clipping would make alike are told apart by their numbers."""
    shown = list(map(clean, offered))
    if len(set(shown)) == len(set(offered)):
        return shown
    return [clean(f"({number}) {option}") for number, option in enumerate(offered, 1)]
