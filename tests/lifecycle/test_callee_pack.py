"""The pack that `setup callee` installs."""

import pytest

from agent_board.lifecycle.callee.pack import Provider, pack_files
from agent_board.templates import read_template
from tests.support.board.live import write_settings
from tests.support.lifecycle.callee_contract import read_resource, route_key


@pytest.mark.parametrize(
    ("envelope", "route"),
    [
        ("ROUTE=story", "story"),
        ("ROUTE=epic\nITEM_ID=t-e", "epic"),
        ("ROUTE=story\r\nITEM_ID=t-s", "story"),
        *((bad, "") for bad in ("", "\nROUTE=story", "ROUTE=", "ROUTE=task", "ROUTE=story x")),
        *((bad, "") for bad in ("ITEM_ID=t-s\nROUTE=story", "ROUTE= story", "ROUTE=storyboard")),
    ],
)
def test_16_only_an_exact_first_line_selects_a_graph(envelope, route):
    router = read_resource(pack_files("prism", Provider())["prism/lifecycle.md"].decode())
    assert route_key(router, envelope) == route
    assert router["spec"]["children"] == [
        {"ref": "prism/story", "route": "story"},
        {"ref": "prism/epic", "route": "epic"},
    ]


def test_each_role_is_its_phases_template_and_inserts_the_envelope_once():
    files = pack_files("prism", Provider("claude"))
    resources = {name: read_resource(text.decode()) for name, text in files.items()}
    roles = {name: each["spec"] for name, each in resources.items() if each["kind"] == "Role"}
    assert len(roles) == 13
    assert all(
        role["body"].count("{{") == role["body"].count("{{ .Input }}") == 1
        for role in roles.values()
    )
    assert {role["provider"]["type"] for role in roles.values()} == {"claude"}
    assert read_template("lifecycle/phases/review.md") in roles["prism/apply/reviewer.md"]["body"]


def test_setup_follows_the_chosen_provider_and_model_and_removes_the_pack(home):
    def provider():
        home.call("setup", "callee")
        role = read_resource((home.project / ".callee/prism/phases/design.md").read_text())
        return role["spec"]["provider"]

    assert provider() == {"type": "codex", "timeout": "60m"}
    write_settings(home, "callee_provider = 'claude'\ncallee_model = 'big: \"[1m]\" #$x'")
    assert provider() == {"type": "claude", "model": 'big: "[1m]" #$x', "timeout": "60m"}

    write_settings(home, 'callee_model = "a\\nb"')
    assert "callee_model must be" in home.call("setup", "callee", check=False).stderr
    home.call("setup", "callee", "--remove")
    assert not list(home.project.iterdir())
