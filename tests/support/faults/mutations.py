"""Strategies that damage a real input a little, which reaches deeper than noise does."""

import copy
import math
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.sandbox import Home

TRICKY = st.sampled_from(
    [
        *(
            "",
            " ",
            "\n",
            "\r\n",
            "\0",
            "\x1b[31m",
            "\u2028",
            "\ufeff",
            "\ud83d",
            "中文",
            "😀",
            "x" * 700,
        ),
        *(
            "<!--",
            "-->",
            "&lt;!--",
            "```",
            "## ",
            "### ",
            " #",
            "- [x] ",
            " — ",
            " · ",
            "/",
            "../",
            "{0}",
        ),
    ]
)
TEXTS = st.lists(TRICKY | st.text(max_size=8), max_size=4).map("".join)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=3,
)


def examples(count):
    """That many in the default suite, and more in proportion under the profile `long`."""
    scale = settings().max_examples / settings.get_profile("quick").max_examples
    return settings(max_examples=int(count * scale), suppress_health_check=list(HealthCheck))


def seeded(count):
    """Gives the test that many `random`s. A smaller seed is no simpler, so none is shrunk."""
    unshrunk = settings(examples(count), phases=[Phase.generate])
    return lambda test: unshrunk(given(random=st.randoms(use_true_random=True))(test))


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield value, key
        yield from _places(value[key])


@st.composite
def mutated_json(draw, original):
    """One value, at any depth, is dropped or replaced."""
    result = copy.deepcopy(original)
    places = list(_places(result))
    parent, key = places[draw(st.integers(0, len(places) - 1))]
    if draw(st.integers(0, 3)):
        parent[key] = draw(JSON_VALUES)
    else:
        del parent[key]
    return result


_ODD = [None, True, 0, -1, 1.5, 10**30, 10**400, 1e300, math.inf, math.nan, "", "x", "7", "\0"]
_ODD += ["\ud83d", "\x1b[31m", "9999-12-31T23:59:59Z", [], [None], ["x"], {}, {"type": "text"}]


def damaged(original, random):
    """As `mutated_json`, from a seeded `Random`, which is far quicker for many values."""
    result = copy.deepcopy(original)
    parent, key = random.choice(list(_places(result)))
    if random.random() < 0.85:
        parent[key] = copy.deepcopy(random.choice(_ODD))
    else:
        del parent[key]
    return result


@st.composite
def mutated_bytes(draw, original):
    """A few stretches are cut out, overwritten, or filled from elsewhere in the same file."""
    data = original
    for _ in range(draw(st.integers(1, 3))):
        start, source = (draw(st.integers(0, len(data))) for _ in range(2))
        text = TEXTS.map(lambda text: text.encode(errors="surrogatepass"))
        new = draw(text | st.sampled_from([b"0", b"99", data[source : source + 30]]))
        data = data[:start] + new + data[start + draw(st.integers(0, 12)) :]
    return data


@contextmanager
def fresh_home():
    """The `home` fixture would be shared by all of a test's examples."""
    with tempfile.TemporaryDirectory() as folder:
        yield Home(Path(folder, "home"))
