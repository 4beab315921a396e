import pytest


@pytest.fixture(autouse=True)
def _live_boards_share_the_home(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home.path))
