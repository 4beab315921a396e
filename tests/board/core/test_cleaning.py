import subprocess
import sys
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_board.board.core.cleaning import clean, redact
from tests.support.faults.mutations import examples

quick = examples(200)

BODY = "Zq7Xw2Vk9J" * 4
TOKENS = [
    *(
        prefix + separator + BODY
        for separator, prefixes in {
            "-": ["sk", "sk-proj", "sk-svcacct", "sk-ant-api03", "xoxb-12", "xapp-1", "glpat"],
            "_": [
                "sk_live",
                "sk_test",
                "rk_live",
                "whsec",
                "ghp",
                "ghs",
                "github_pat",
                "hf",
                "npm",
            ],
            "": ["AIza", "GOCSPX-", "ya29."],
        }.items()
        for prefix in prefixes
    ),
    *(prefix + "ZQ7XW2VK" * 2 for prefix in ("AKIA", "ASIA")),
    ".".join(["eyJ" + BODY[:17], "eyJ" + BODY, BODY]),
]
# `@@` stands for the secret.
FORMS = [
    "--password @@ --verbose",
    "--api-key=@@",
    "--client-secret '@@'",
    "Bearer @@",
    "Basic @@",
    'curl -H "Authorization: Bearer @@" localhost',
    "authorization: token @@",
    '{"Authorization": "@@"}',
    "https://example.com/a?page=2&access_token=@@&sort=up",
    "https://example.com/a?sig=@@",
    "https://hooks.slack.com/services/@@",
    "export AWS_SECRET_ACCESS_KEY=@@",
    "aws_secret_access_key = @@",
    "aws configure set aws_secret_access_key @@",
    "curl -u ann:@@ localhost",
    "https://@@@example.com/repo.git",
    "PGPASSWORD=@@ psql",
    "DB_PASS=@@",
    '{"key":12,"apiKey":"@@","user":"ann"}',
    r"{\"password\": \"@@\"}",
    "password: @@, then log in",
    "password: | @@",
    "**Password:** `@@`",
    "token: @@",
    "key: @@",
    "the password is @@.",
    "密码：@@，请登录",
    "密碼是@@請登入",
    "用這個token=@@登入",
]
PEM_EDGE = "-----{} RSA PRIVATE" + " KEY-----"
PEM = "\n".join([PEM_EDGE.format("BEGIN"), BODY, BODY + "==", PEM_EDGE.format("END")])
SECRETS = [
    *TOKENS,
    *(form.replace("@@", BODY) for form in FORMS),
    PEM,
    f"postgres://ann:{BODY}@db/app",
]
ORDINARY = [
    "npm_config_cache",
    "task-runner",
    "task-20260102-retry",
    "sk-learn",
    "hf_hub_download",
    "rlhf_checkpoint2 and highs_solver2",
    "work_queue_v2 and network_sha256sum",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "123e4567-e89b-12d3-a456-426614174000",
    "monkey: banana",
    "Fix the Bearer token refresh",
    "tests pass: 12",
    "All tests pass: 9fceb02",
    "second pass: rename",
    "Basic authentication",
    "Basic TypeScript support",
    "Basic getUserById test",
    "docker run -u 1000:1000 app",
    "Authorization: only admins may delete",
    "primary key: id",
    "token: expired",
    "token: 4096",
    "max_tokens=100000",
    "sorted(rows, key=len)",
    "Column(primary_key=True, sort_key=name)",
    "def login(password: str)",
    "if token == expected",
    "API_KEY=$OPENAI_API_KEY",
    "Add a --token flag",
    "PWD=/srv/app",
    "ssh://git@example.com:22/app",
    "http://localhost:3000/@vite/client",
    "/root-cause",
    "/homework/one",
    "src/home/index/page.tsx",
    "https://example.com/home/index/",
    "https://example.com/root/",
    "密码：已重置",
    "修復登入頁面的密碼欄位",
    "👩‍💻 ❤️‍🔥 1️⃣ می‌خواهم",
]


def units(text):
    return len(text.encode("utf-16-le")) // 2


def leaks(text):
    return "zq" in text.lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" one\r\n\r\n  two\tthree\u2028four\x85five ", "one two three four five"),
        ("a\x00b\x7fc\x9bd\u202ee\u2066f\ud800g\ufeff", "abcdefg"),
        ("\x1b[1;31mred\x1b(B\x1b[m \x1b]0;title\aplain\x1b", "red plain"),
        ("\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\", "link"),
    ],
)
def test_text_becomes_one_visible_line(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert clean(text, "/root") == text


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
@pytest.mark.parametrize("place", ["use {} now.", "請用{}登入", '["{}"]', r"one\n{}"])
def test_a_token_is_masked_by_its_shape(token, place):
    assert clean(place.format(token)) == place.format("•••")


@pytest.mark.parametrize("form", FORMS)
def test_a_value_is_masked_by_what_leads_to_it(form):
    assert clean(form.replace("@@", BODY)) == form.replace("@@", "•••")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("password: swordfish", "password: •••"),
        ('secret = "two \\" words" next', 'secret = "•••" next'),
        ("Basic " + b64encode(b"user:pass").decode(), "Basic •••"),
        ("password=芝麻開門 next", "password=••• next"),
        ("password='never closed", "password='•••"),
        ("redis://:" + "p@ss@cache:6379", "redis://•••@cache:6379"),
    ],
)
def test_a_password_needs_no_special_shape(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " ", "\\n", ""])
def test_a_private_key_is_masked_whole_or_cut_off(line_break):
    key = PEM.replace("\n", line_break)
    assert redact(f"before\n{key}\nafter") == "before\n•••\nafter"
    assert redact(f"before\n{key[:60]}") == "before\n•••"


def test_talk_of_a_private_key_is_kept():
    text = f"The {PEM_EDGE.format('BEGIN')} line is missing"
    assert clean(text) == text


@pytest.mark.parametrize(
    "hidden", ["\0", "\x1b[0m", "\u200b", "\u200d", "\u202e", "\xad", "\ufe0f"]
)
def test_a_hidden_character_does_not_save_a_secret(hidden):
    for token in TOKENS:
        assert clean(hidden.join(token)) == redact(hidden.join(token)) == "•••"


@pytest.mark.parametrize(
    ("text", "home", "expected"),
    [
        ("cd /root && ls /root/src /root.", "/root", "cd ~ && ls ~/src ~."),
        ("打開/srv/ann/a.py和/srv/anna", "/srv/ann/", "打開~/a.py和/srv/anna"),
        ("/etc/hosts", "/", "/etc/hosts"),
        ("PATH=/home/bo/bin:/home/bo/go", "/home/bo", "PATH=~/bin:~/go"),
        ("file:///Users/Bo Li/x", "/Users/Bo Li", "file://~/x"),
    ],
)
def test_the_own_home_becomes_a_tilde(text, home, expected):
    assert clean(text, home) == expected


@pytest.mark.parametrize("home", ["", "/home/old"])
@pytest.mark.parametrize(
    "text",
    [
        "sudo rm -rf /home/olduser",
        "GET /home/dashboard",
        "/home/staging/app or /home/prod/app",
        "/mnt/backup/home/old/app",
        "/home/old备份 and /home/old@x",
        'cp "$ROOT"/home/old/x prod:/home/old/x',
        r"/Users/bo/x C:\Users\bo\x",
    ],
)
def test_any_other_folder_stays_as_written(text, home):
    assert clean(text, home) == text


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("one two three", 13, "one two three"),
        ("one two three", 12, "one two…"),
        ("修 復登入頁面的錯誤訊息", 9, "修 復登入頁面的…"),
        ("😀" * 5, 6, "😀😀…"),
        ("/root-cause", 6, "/roo…"),
        ("word", 0, ""),
    ],
)
def test_a_clip_ends_at_a_near_space_or_else_at_a_character(text, limit, expected):
    assert clean(text, "/root", limit) == expected


def test_a_huge_text_is_clipped_like_a_short_one():
    assert clean("x" * 32_000_000) == "x" * 599 + "…"
    assert clean("use password=" + BODY * 100_000) == "use password=•••…"


def test_no_clip_shows_part_of_a_secret():
    for secret in SECRETS:
        for limit in range(60):
            assert not leaks(clean(f"請用{secret} and then some more words", limit=limit))


@pytest.mark.parametrize("filler", ["\0", "A"])
def test_the_unread_end_of_a_huge_text_does_not_split_a_secret(filler):
    # The filler shrinks to nothing, which brings the far end of what is read into view.
    secret = f" postgres://ann:{BODY * 20}@db "
    for size in range(8_000, 22_000, 500):
        assert not leaks(clean("password=x" + filler * size + secret + "y" * 50_000))


FRAGMENTS = [
    *("password", "key", "token", "密码", "Bearer ", "Basic ", "sk-", "--token ", "://", "?t="),
    *("/home/", "/root", "•••", "\x1b[", "\ud800", "\u200d", "\ufe0f", "😀", "abc123", "word"),
    *" \n\"'\\:=@/.…",
]
texts = st.lists(
    st.sampled_from(FRAGMENTS) | st.sampled_from(SECRETS + ORDINARY) | st.text(max_size=4),
    max_size=12,
).map("".join)


@quick
@given(texts, st.sampled_from(["", "/", "/root"]), st.integers(0, 200))
def test_the_result_is_one_line_within_the_limit_and_stays_as_it_is(text, home, limit):
    cleaned = clean(text, home, limit)
    assert units(cleaned) <= limit
    assert cleaned.splitlines() in ([], [cleaned.strip()])
    assert clean(cleaned, home, limit) == cleaned


@quick
@given(st.lists(st.sampled_from(SECRETS + ORDINARY), max_size=8), st.integers(0, 400))
def test_no_secret_survives_among_others(parts, limit):
    assert not leaks(clean("\n".join(parts), limit=limit))


def test_ordinary_text_does_not_import_the_regex_engine():
    program = (
        "import sys; sys.path += sys.argv[1:]\n"
        "from agent_board.board.core.cleaning import clean\n"
        "clean('Fix: the task-runner key\\n\\x1b[1m/home/bo/app 密碼是對的 ' * 900, '/home/bo')\n"
        "print('re' in sys.modules)"
    )
    command = [sys.executable, "-I", "-S", "-c", program, *sys.path]
    assert subprocess.check_output(command, text=True) == "False\n"
