"""What import-linter and mypy cannot check about the source's layout."""

import re

from tests.support.sandbox import CHECKOUT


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
