"""When a usage limit resets, from the agents' own words."""

from datetime import datetime

import pytest

from agent_board.hooks.agents.shared.limits import reset_time


@pytest.mark.parametrize(
    ("text", "said", "expected"),
    [
        ("resets 3:17am (Asia/Tokyo)", "2027-01-02T16:17Z", "2027-01-02T18:17Z"),
        ("resets 12am (UTC)", "2027-01-02T22:00Z", "2027-01-03T00:00Z"),
        ("resets 12pm (UTC)", "2027-01-02T09:00Z", "2027-01-02T12:00Z"),
        ("resets 4:20pm (UTC)", "2027-01-02T16:20:41Z", "2027-01-02T16:20Z"),
        ("resets 4am (America/New_York)", "2027-03-13T23:00-05:00", "2027-03-14T04:00-04:00"),
        ("resets Jan 5, 4:17pm (UTC)", "2027-01-02T16:17Z", "2027-01-05T16:17Z"),
        ("resets Jan 2 at 4pm (UTC)", "2026-12-30T10:00Z", "2027-01-02T16:00Z"),
        ("Try again at 3:17 AM.", "2027-01-03T01:17", "2027-01-03T03:17"),
        ("or try again at Jan 6th, 2027 1:18 AM.", "2027-01-03T01:18", "2027-01-06T01:18"),
    ],
)
def test_the_time_is_the_next_such_one_in_its_zone(text, said, expected):
    said_at, resets_at = (datetime.fromisoformat(each).timestamp() for each in (said, expected))
    assert reset_time(f"You've hit your limit · {text}", said_at) == resets_at


@pytest.mark.parametrize(
    "text", ["Overloaded", "resets 3am (No/Where)", "resets Feb 30, 3am", "resets 3:99am"]
)
def test_other_words_give_no_time(text):
    assert reset_time(text, 1_800_000_000) == 0
