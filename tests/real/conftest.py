import pytest


@pytest.fixture(autouse=True)
def _end_to_end(own_processes):
    """Real programs meet the installed `agent-board`, as they do for a user."""
