"""What the person types at an agent's prompt about an item."""

import pytest

from agent_board.board.store.items import read_answer
from agent_board.board.store.sidecars import new_session
from agent_board.hooks.lifecycle_context import on_prompt
from tests.support.board import items

RECORDED, UNCLEAR = "recorded the person's answer", "takes only a whole message"


def type_prompt(home, prompt, **session):
    typed_in = new_session("codex", "s1", 0) | {"cwd": str(home.project), "attended": True}
    return on_prompt(home.paths, typed_in | session, prompt)


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        *(
            (each, RECORDED)
            for each in ("Approve shop-7.", "approve `shop-7`!", "APPROVE SHOP-7。")
        ),
        ("approve Story shop-7", RECORDED),
        *((f"approve shop-7{end}", UNCLEAR) for end in ("?", " if it is small", ". But use tabs.")),
        *(
            (each, UNCLEAR)
            for each in ("approved shop-7", "refine shop-7.", "withdraw shop-7 later")
        ),
        *((each, UNCLEAR) for each in ("approve shop-7.1", "approve shop-70", "withdraw shop-8")),
        ("refine shop-8 shop-7 does that already", UNCLEAR),
        ("approve the PR", ""),
        ("withdraw shop-7", "no approval to withdraw"),
    ],
)
def test_a_verdict_is_recorded_or_the_model_is_told_why_not(home, prompt, said):
    items.post(home, "gate", agent="codex", session="s1")
    context = type_prompt(home, prompt)
    assert said in context if said else context == ""
    assert (bool(read_answer(home.paths, items.KEY)), items.returns(home)) == (said == RECORDED, [])


def test_an_approved_item_is_sent_back_only_by_a_person_in_its_project(home):
    items.post(home, "failed", approved=True)
    assert "cannot tell that a person" in type_prompt(home, "withdraw shop-7", attended=False)
    assert f"worked on in {home.project}" in type_prompt(
        home, "refine shop-7 x", cwd=str(home.path)
    )
    assert "not waiting at its gate" in type_prompt(home, "approve shop-7")
    for prompt in ("Withdraw shop-7.", "refine shop-7: .env is wrong.\nUse TOML."):
        assert RECORDED in type_prompt(home, prompt)
    assert items.returns(home) == ["", ".env is wrong.\nUse TOML."]


@pytest.mark.parametrize("unfinished", [True, False])
def test_an_item_that_was_closed_with_bd_can_still_be_withdrawn(home, unfinished):
    items.post(home, "closed", unfinished=unfinished)
    assert (RECORDED in type_prompt(home, "withdraw shop-7")) == unfinished
    assert items.returns(home) == [""] * unfinished
