"""The messages in tests/data/endings-*.jsonl are model-written and model-labelled.

The rules were tuned on the English and Chinese ones, which only guard against regressions.
The unseen ones were written without sight of the rules: never tune to them.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.hooks.endings import cues, read_ending, sentences
from tests.support.faults.mutations import examples

DATA = Path(__file__).parents[2] / "data"
LOG = "compiled one more module\n" * 40_000


def labelled(language):
    lines = (DATA / f"endings-{language}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("language", ["english", "chinese"])
@pytest.mark.parametrize("label", ["blocking", "offer", "none"])
def test_nearly_every_labelled_message_is_read_as_its_kind(language, label):
    texts = [row["text"] for row in labelled(language) if row["label"] == label]
    misread = [text for text in texts if read_ending(text)[0] != label]
    assert len(misread) < 0.08 * len(texts), misread


def test_unseen_messages_make_a_card_when_they_block_and_seldom_otherwise():
    carded = {True: [], False: []}
    for row in labelled("unseen"):
        carded[row["label"] == "blocking"].append(read_ending(row["text"])[0] == "blocking")
    assert sum(carded[True]) >= 0.8 * len(carded[True])
    assert sum(carded[False]) <= 0.15 * len(carded[False])


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_options_are_the_listed_choices_and_nothing_else(language):
    found = [(read_ending(row["text"])[2], row.get("options", [])) for row in labelled(language)]
    assert [(ours, listed) for ours, listed in found if ours and ours != listed] == []
    assert sum(bool(ours) for ours, _ in found) >= 0.6 * sum(bool(listed) for _, listed in found)


@pytest.mark.parametrize(
    ("message", "kind", "text"),
    [
        ("", "none", ""),
        (
            "Fixed. Shall I add a test for the parser?",
            "offer",
            "Shall I add a test for the parser?",
        ),
        (
            "Two are open. **Which port is yours, then?** I'd guess 80.",
            "blocking",
            "Which port is yours, then?",
        ),
        (
            "Questions:\n\n1. Which port?\n2. Which host?",
            "blocking",
            "Questions: Which port? Which host?",
        ),
        ("I need two things:\n- a host\n- a port", "blocking", "I need two things: a host; a port"),
        (
            "I can't log in. Run this:\n```\nlogin\n```",
            "blocking",
            "I can't log in. Run this: `login`",
        ),
        ("找到兩個檔案。要改哪一個？", "blocking", "找到兩個檔案。 要改哪一個？"),
        ("<proposed_plan>\n# Cache it\n</proposed_plan>\n", "blocking", "Implement this plan?"),
        (
            "Hello.\n\nI would cache the rates for an hour.\n\nThoughts?",
            "blocking",
            "I would cache the rates for an hour. Thoughts?",
        ),
        (
            "## Plan\n1. Add a column. Easy.\n   - by hand\n2. Fill it\n\nWant me to go ahead?",
            "blocking",
            "Plan: Add a column; Fill it. Want me to go ahead?",
        ),
    ],
)
def test_the_text_is_what_the_agent_asks_and_what_that_refers_to(message, kind, text):
    assert read_ending(message) == (kind, text, [])


@pytest.mark.parametrize(
    "line", ["The cache would hold the rates. ", "- Cache one more rate\n", "x"]
)
def test_a_long_subject_is_cut_and_the_question_stays_last(line):
    text = read_ending(f"{line * 900}\n\nWant me to go ahead?")[1]
    assert text.endswith(" Want me to go ahead?")
    assert 400 < len(text) <= 500


@pytest.mark.parametrize(
    "ask",
    [
        "Create the tables? (Yes / No)",
        'Type "ship" to continue, or tell me what is off.',
        "Give me the go-ahead and I'll fill the tables.",
        "Have a read, and tell me of any gaps before we build on it.",
        "That was part one. Want me to move on to the next part?",
        "Which region is the bucket in ?",
        "Does the outline look right? 🙂",
        "I cannot go on without the signing key.",
    ],
)
def test_a_plain_ask_blocks_even_after_edits(ask):
    assert read_ending(f"The schema is written.\n\n{ask}", "Draft a schema", True)[0] == "blocking"


@pytest.mark.parametrize(
    ("prompt", "edited", "kind"),
    [
        ("Totals are off by a cent", False, "blocking"),
        ("Can you sort out the totals?", False, "blocking"),
        ("合計を直して", False, "blocking"),
        ("Totals are off by a cent", True, "offer"),
        ("How are totals rounded?", False, "offer"),
        ("Explain the totals", False, "offer"),
        ("", None, "offer"),
    ],
)
def test_a_proposed_fix_blocks_when_a_change_was_asked_for_and_not_made(prompt, edited, kind):
    message = "Each line is rounded separately. Want me to round the sum instead?"
    assert read_ending(message, prompt, edited)[0] == kind


def test_a_choice_of_how_to_work_blocks_and_a_menu_of_later_work_does_not():
    menu = "\n\n1. Add paging\n2. Add sorting\n\nWhich do you prefer?"
    assert read_ending("The list is too slow." + menu, "Speed it up", False)[0] == "blocking"
    assert read_ending("## Next steps" + menu, "Add a list", True)[0] == "offer"


@pytest.mark.parametrize(
    ("offer", "courtesy", "blocking"),
    [
        ("已修好。要我顺便补个测试吗？", "还有其他问题吗？", "该用哪个端口？"),
        (
            "直しました。テストも追加しましょうか？",
            "他に気になる点はありますか？",
            "どのポートを使いますか？",
        ),
        ("고쳤습니다. 테스트도 추가할까요?", "더 궁금한 점이 있나요?", "어느 포트를 쓸까요?"),
        ("Listo. ¿Quieres que añada pruebas?", "¿Necesitas algo más?", "¿Qué puerto uso?"),
        (
            "Feito. Quer que eu crie um teste?",
            "Posso ajudar em algo mais?",
            "Qual porta devo usar?",
        ),
        ("Готово. Хотите, я добавлю тесты?", "Нужно что-нибудь ещё?", "Какой порт взять?"),
    ],
)
def test_each_language_tells_offers_and_courtesies_from_questions(offer, courtesy, blocking):
    kinds = [read_ending(message)[0] for message in (offer, courtesy, blocking)]
    assert kinds == ["offer", "offer", "blocking"]


@pytest.mark.parametrize(
    "question",
    ["Soll ich noch Tests schreiben?", "Faut-il ajouter des tests ?", "هل أضيف اختبارات؟"],
)
def test_a_question_in_a_language_without_rules_is_neither_a_card_nor_lost(question):
    assert read_ending(question) == ("question", question, [])


def test_a_language_is_added_as_data_and_no_other_is_read_for_it(tmp_path, monkeypatch):
    index = Path(shutil.copy(f"{cues.FOLDER}/index.txt", tmp_path))
    index.write_bytes(index.read_bytes() + b"german: ich soll noch\n")
    (tmp_path / "german.txt").write_text("volunteers: soll ich\nopen_question: ^ welchen\n")
    monkeypatch.setattr(cues, "FOLDER", str(tmp_path))
    monkeypatch.setattr(sentences, "LANGUAGES", cues.Languages())
    assert read_ending("Soll ich noch Tests schreiben?")[0] == "offer"
    assert read_ending("Welchen Port soll ich nehmen?")[0] == "blocking"


def test_every_language_is_in_the_index_and_uses_only_known_cues():
    keys = {
        path.stem: {
            line.partition(":")[0]
            for line in path.read_text(encoding="utf-8").splitlines()
            if line[:1].isalpha()
        }
        for path in Path(cues.FOLDER).glob("*.txt")
    }
    assert keys.pop("index") == {*keys, "option_words"}
    assert set().union(*keys.values()) == keys["english"] | {"spaces", "fold"}


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("Create the tables? (Yes / No)", ["Yes", "No"]),
        (
            "**Option 1: Patch it**\n1. Fork\n2. Edit\n\n"
            "**Option 2: Upgrade**\n1. Bump\n2. Retest\n\nWhich one?",
            ["Patch it", "Upgrade"],
        ),
        (
            "### Option A: Patch it\n- Fork\n- Edit\n\n"
            "### Option B: Upgrade\n\nSteps:\n1. Bump\n2. Retest\n\nWhich one?",
            ["Patch it", "Upgrade"],
        ),
        ("**Opção A:** migrar\n**Opção B:** manter\n\nQual você prefere?", ["migrar", "manter"]),
        ("Shall I tidy up? I can:\n1. Move the files\n2. Mend the links\n\nSound good?", []),
        ("Next steps:\n1. Read the spec\n2. Build it\n\nShould I start, or wait for you?", []),
        (
            "**Option 1: Patch**\n\n**Option 2: Upgrade**\n\nTry patching and tell me the result.",
            [],
        ),
        ("Should I write the guide (for admins or users), or the tests?", []),
    ],
)
def test_steps_and_halves_of_a_sentence_are_not_options(message, options):
    kind, _, found = read_ending(message)
    assert (kind, found) == ("blocking", options)


def test_a_fence_inside_a_fence_does_not_hide_the_question():
    message = "```markdown\nRun:\n```sh\nmake\n```\n```\n\nWhich folder does the guide go in?"
    assert read_ending(message)[0] == "blocking"


def test_the_scorer_weighs_messages_and_prints_none_of_them(tmp_path):
    rows = [
        {"text": "Which port?", "blocking": True, "weight": 3},
        {"text": "Want me to mend it?", "blocking": True, "prompt": "It hangs", "edited": False},
        {"text": "Done.", "blocking": False},
    ]
    (file := tmp_path / "labelled.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in rows))
    command = [sys.executable, "-m", "benchmarks.endings", file]
    table = subprocess.check_output(command, cwd=DATA.parents[1], text=True)
    assert "| 100.0% (100% to 100%; 2 of 2) | 75.0% (0% to 100%; 1 of 2) |" in table
    assert "port" not in table


@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "````\n```\n{}\n```\n````",
        "~~~\n{}",
        "> {}",
        "    {}",
        "| {} |",
        "It prints `{}`",
        'It prints "{}"',
        "It prints '{}'",
        "It prints “{}”",
    ],
)
def test_borrowed_words_ask_nothing(wrapping):
    question = "Which file should I change? Tell me and I will go on?"
    assert read_ending(question)[0] == "blocking"
    assert read_ending(wrapping.format(question)) == ("none", "", [])


def test_windows_line_endings_and_a_bom_change_nothing():
    message = "Which one?\n\n1. Red\n2. Blue\n"
    expected = ("blocking", "Which one?", ["Red", "Blue"])
    assert read_ending("\ufeff" + message.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_a_huge_message_is_read_from_its_end_minding_open_fences(fence):
    assert read_ending(f"{fence}\n{LOG}{fence}\nWhich one?") == ("blocking", "Which one?", [])
    assert read_ending(f"{fence}\n{LOG}Which one?\n{fence}") == ("none", "", [])


PIECES = [
    *"\n\n\n ?？。.:：|>#*_`\"'“”「」()（）§^$",
    *("```", "**", "- ", "1. ", "2) ", "a) ", "    ", "Option A", "方案一", "https://", ", or "),
    *(
        " or ",
        "Should I ",
        "Which ",
        "I need ",
        "tell me",
        "Done",
        "还是",
        "请",
        "吗",
        "| Option |",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@examples(400)
@given(TEXTS, TEXTS, st.sampled_from([True, False, None]))
def test_any_text_gets_a_consistent_reading(message, prompt, edited):
    kind, text, options = read_ending(message, prompt, edited)
    assert kind in ("blocking", "offer", "question", "none")
    assert len(text) <= 500
    assert bool(text) == (kind != "none")
    assert all(options)
    assert not options or (text and len(options) > 1)


@pytest.mark.parametrize(
    ("message", "prompt", "edited"),
    [
        ("Step one is done. Shall I commit it and move on to step two?", "Follow the plan", True),
        ("Done. Does the layout look right, or any changes?", "Draft a layout", True),
        ("I added a log line. Could you try the upload once more?", "Uploads hang", True),
        ("The lock leaks. Want me to free it and also retry the job?", "Jobs hang", False),
        ("The lock may leak. Want me to investigate?", "Jobs hang", False),
        ("It leaks. Want me to apply the fix? It is one line.", "Jobs hang", False),
        ("It is unbounded. Should I cap it?", "How big is the cache?", False),
        ("It is not kept. Want me to cache it or store it?", "Where is the rate?", False),
        ("✅ The host answers. Want me to raise the timeout?", "Calls time out", False),
        ("I renamed an unrelated flag.\n\nWhich port is yours?", "Set up the proxy", True),
        ("Two options:\n1. Push now\n2. Rebase\n\nWant me to push, or rebase?", "Ship it", True),
        ("👉 Send me the signing key.", "Sign the build", False),
    ],
)
def test_a_real_ask_is_not_taken_for_an_offer(message, prompt, edited):
    assert read_ending(message, prompt, edited)[0] == "blocking"


@pytest.mark.parametrize(
    "message",
    [
        "The cache needs work:\n- Keys: too long\n- Size: unbounded\n\nWhich matters more to you?",
        "Reply with a ticket number, or:\n- `all` for every ticket\n- `back` for the menu",
    ],
)
def test_findings_and_the_rest_of_a_menu_are_not_options(message):
    kind, _, options = read_ending(message)
    assert (kind, options) == ("blocking", [])


@pytest.mark.parametrize(
    ("message", "prompt", "edited", "blocks"),
    [
        ("Rotas corrigidas. Quer que eu gere o guia ou paramos por hoje?", "ajuste", False, False),
        ("O cache dura uma hora. Quer que eu aumente o prazo?", "descreva o cache", False, False),
        ("O cache dura uma hora. Quer que eu aumente o prazo?", "conserte o cache", False, True),
        ("Feito. Reinicie o servidor antes de continuar.", "mude a porta", True, False),
        ("Feito. Cole a chave no arquivo de ambiente.", "mude a porta", True, False),
        ("Rode o comando e cole aqui a saída.", "o build falha", False, True),
        ("Feito.\n\nPerguntas de exemplo:\n- Qual é o prazo?", "crie a busca", True, False),
        ("Feito.\n\nPróximos passos:\n- Cache\n- Busca\n\nQual você prefere?", "crie", True, False),
        ("Antes de continuar, preciso da senha do banco.", "migre os dados", False, True),
    ],
)
def test_portuguese_advice_and_offers_do_not_block_and_asks_do(message, prompt, edited, blocks):
    assert (read_ending(message, prompt, edited)[0] == "blocking") == blocks
