"""What import-linter and mypy cannot check about the source's layout."""

import ast
import re
from collections import Counter

import pytest

from agent_board.board.starting import PACKAGES_WITH_CODE
from tests.support.sandbox import CHECKOUT

SOURCE = ("board", "cli", "hooks", "lifecycle", "setup_cmds", "templates")


def test_the_reducer_the_model_and_the_views_name_no_agent():
    agents = [path.parent.name for path in CHECKOUT.glob("hooks/agents/*/identity.py")]
    literal = re.compile(rf"""["']({"|".join(agents)})["']""")
    sources = [*CHECKOUT.glob("board/**/*.py"), *CHECKOUT.glob("board/**/*.js")]
    sources += [
        CHECKOUT / f"hooks/recording/{name}.py" for name in ("reducer", "recorder", "tasks")
    ]
    found = {path.name: names for path in sources if (names := literal.findall(path.read_text()))}
    # The progress grammar gives a block without an agent this one.
    assert found == {"entry_rows.py": ["claude"]}


def test_no_folder_has_over_20_modules():
    modules = [path for top in (*SOURCE, "tests") for path in CHECKOUT.glob(f"{top}/**/*.py")]
    sizes = Counter(path.parent for path in modules)
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


@pytest.mark.parametrize("top", SOURCE)
def test_each_package_says_in_one_line_what_it_is_for(top):
    folders = {path.parent for path in CHECKOUT.glob(f"{top}/**/*.py")}
    assert folders
    for folder in folders:
        docstring = ast.get_docstring(ast.parse((folder / "__init__.py").read_text()))
        summary = (docstring or "").partition("\n\n")[0]
        assert len(summary.splitlines()) == 1, folder


def test_a_quick_start_loads_every_package_that_has_code():
    files = [path for top in SOURCE for path in CHECKOUT.glob(f"{top}/**/__init__.py")]
    with_code = [path.parent.name for path in files if ast.parse(path.read_text()).body[1:]]
    assert sorted(with_code) == sorted(PACKAGES_WITH_CODE)


def test_no_test_module_imports_another_or_a_conftest():
    imported = re.compile(r"^\s*(?:from|import) (tests\b(?!\.support\b)\S*)", re.MULTILINE)
    texts = {path: path.read_text() for path in CHECKOUT.glob("tests/**/*.py")}
    assert {path: found for path, text in texts.items() if (found := imported.findall(text))} == {}
