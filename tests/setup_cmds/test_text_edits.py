import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.errors import BoardError
from agent_board.setup_cmds.editing.json_text import JsonText
from agent_board.setup_cmds.editing.toml_text import TomlText

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\]},: 中\n', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("xy{"), inner),
    max_leaves=5,
)
documents = st.fixed_dictionaries(
    {},
    optional={
        "before": values,
        "hooks": st.fixed_dictionaries({}, optional={"Stop": st.lists(values), "Other": values}),
        "after": values,
    },
)


@st.composite
def saved_json(draw):
    text = json.dumps(
        draw(documents),
        indent=draw(st.sampled_from([None, 0, 2, 4, "\t"])),
        separators=draw(st.sampled_from([(",", ":"), (", ", ": "), (" ,", " : ")])),
        ensure_ascii=draw(st.booleans()),
    )
    text = draw(st.sampled_from(["", "\ufeff", "\n"])) + text + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(saved_json(), st.booleans())
def test_deleting_what_was_appended_restores_any_json(text, oldest_first):
    expected = json.loads(text.removeprefix("\ufeff"))
    items = expected.setdefault("hooks", {}).setdefault("Stop", [])
    document = JsonText(text, "file", {})
    for item in ({"hooks": [1]}, "two"):
        document.append(("hooks", "Stop"), item)
        items.append(item)
    assert json.loads(document.text.removeprefix("\ufeff")) == expected
    assert "\r\n" not in text or "\n" not in document.text.replace("\r\n", "")

    document.delete(("hooks", "Stop", len(items) - 1 - oldest_first))
    document.delete(("hooks", "Stop", len(items) - 2))
    assert document.text == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1.50}', '{"a":1.50,"b":{"c":[1]}}'),
        ('{"a": "\\u00e9\\/", "b": { }}', '{"a": "\\u00e9\\/", "b": {"c": [1]}}'),
        (
            '{\n\t"a": 1E3\n}',
            '{\n\t"a": 1E3,\n\t"b": {\n\t\t"c": [\n\t\t\t1\n\t\t]\n\t}\n}',
        ),
    ],
)
def test_added_json_follows_the_layout_of_the_file(before, after):
    document = JsonText(before, "file", {})
    document.append(("b", "c"), 1)
    assert document.text == after


def test_a_key_that_appears_twice_on_our_way_is_refused():
    document = JsonText('{"hooks": {"a": 1},\n"hooks": {"b": 2}}', "file", {})
    with pytest.raises(BoardError, match=r"hooks appears twice \(line 2\)"):
        document.append(("hooks", "Stop"), 1)


toml_parts = st.lists(
    st.sampled_from(
        [
            "# a comment",
            "",
            "[servers.mine] # why\ncommand = 'x'",
            "[[list]]\nn = 1",
            "[other]\ntext = '''\n[servers.theirs]\n'''",
            "[servers.second]\nargs = [\n  [1],\n]",
        ]
    ),
    unique=True,
)


@given(toml_parts, toml_parts, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans())
def test_deleting_our_table_leaves_the_toml_around_it(first, later, newline, is_ended, has_mark):
    def spell(parts):
        return "".join(f"\n{part}" for part in parts).replace("\n", newline)

    start = "\ufeff" * has_mark + "model = 'a'" + newline + "effort = 0x10" + spell(first)
    end = newline * is_ended
    document = TomlText(start + end, "file")
    document.update(("servers", "ours"), {"command": 'a "b"'})
    assert tomllib.loads(document.text[has_mark:])["servers"]["ours"] == {"command": 'a "b"'}

    added = spell(part for part in later if part not in first)
    document = TomlText(document.text + added, "file")
    document.delete(("servers", "ours"))
    assert document.text == start + end + added


@pytest.mark.parametrize(
    "text",
    ['servers = { mine = { command = "x" } }\n', 'servers.mine.command = "x"\n', "[servers]\n"],
)
def test_toml_tables_can_be_inline_dotted_or_empty(text):
    document = TomlText(text, "file")
    document.update(("servers", "ours"), {"command": "y"})
    assert tomllib.loads(document.text)["servers"]["ours"] == {"command": "y"}
    document = TomlText(document.text, "file")
    document.delete(("servers", "ours"))
    assert document.text == text
