"""Progress files as anything might have written them."""

from hypothesis import strategies as st

WORDS = st.text(max_size=20) | st.sampled_from(["a", "Fix it", "C#", "中文", "a — b", "x " * 400])
TIMES = st.sampled_from(
    ["2026-03-10T11:59:00Z", "2026-03-01", "2026-03-10T20:00", "0001-01-01", "9999-12-31", "x", ""]
)
LINES = st.one_of(
    st.builds("## {}".format, WORDS | st.just("project")),
    st.builds("### {}".format, WORDS),
    st.builds(
        "{}{} [{}] {}".format, *map(st.sampled_from, (["", "\t"], "-*+", "xX~ ?>!-v")), WORDS
    ),
    st.builds("- [x] {} <!-- done {} -->".format, WORDS, TIMES),
    st.builds("> {}{}".format, st.sampled_from(["", "Context: ", "due 2/31 "]), WORDS),
    st.builds(
        "<!-- auto session={} state={} updated={} -->".format,
        st.sampled_from("ab"),
        st.sampled_from(["working", "waiting", "done", "ended", ""]),
        TIMES,
    ),
    st.sampled_from(
        [
            *("", "  ", "```", "~~~", "<!--", "-->", "| a | b |", "<!-- /auto session=a -->"),
            *("<!-- auto session=", '<!-- options=["a","b"] -->', "<!-- options=[1 -->", "<!-->"),
            *(
                "--> <!--",
                "text <!-- open",
                "<!-- a --> ## b <!-- c -->",
                "<!-- a --> ``` <!-- -->",
            ),
        ]
    ),
    WORDS,
)


@st.composite
def progress_files(draw):
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    text = newline.join(draw(st.lists(LINES, max_size=25)))
    return draw(st.sampled_from(["", "\ufeff"])) + text + draw(st.sampled_from(["", newline]))
