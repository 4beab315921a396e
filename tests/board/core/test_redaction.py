"""What is masked and what is not. Secrets are made at run time, so no scanner finds one here."""

import json

import pytest

from agent_board.board.core.cleaning import clean, redact
from benchmarks.redaction import altered, invent, leaks, masked
from tests.support.drive import Session, journal

# Makers' shapes, most of them as gitleaks describes them.
TOKENS = {
    "unknown": "<alnum:32>",
    "unknown, base64": "<b64:43>=",
    "unknown, with a prefix": "acme_<hex:40>",
    "1Password": "ops_eyJ<b64:250>",
    "age": "AGE-SECRET-KEY-1<upper:58>",
    "Airtable": "pat<alnum:14>.<hex:64>",
    "Anthropic": "sk-ant-api03-<b64url:93>AA",
    "AWS id": "AKIA<upper:16>",
    "AWS secret": "<b64:40>",
    "Azure": "<alnum:3>8Q~<b64url:34>",
    "Databricks": "dapi<hex:32>",
    "DigitalOcean": "dop_v1_<hex:64>",
    "Discord": "<alnum:26>.<b64url:6>.<b64url:38>",
    "Doppler": "dp.pt.<alnum:43>",
    "GitHub": "ghp_<alnum:36>",
    "GitHub, fine-grained": "github_pat_<alnum:22>_<alnum:59>",
    "GitLab": "glpat-<b64url:20>",
    "GitLab trigger": "glptt-<hex:40>",
    "Google": "AIza<b64url:35>",
    "Google refresh": "1//0<b64url:60>",
    "Grafana": "glsa_<alnum:32>_<hex:8>",
    "Hugging Face": "hf_<lower:34>",
    "JWT": "eyJ<b64url:17>.eyJ<b64url:40>.<b64url:43>",
    "Linear": "lin_api_<alnum:40>",
    "Mailchimp": "<hex:32>-us14",
    "Mailgun": "key-<hex:32>",
    "New Relic": "NRAK-<upper:27>",
    "Notion": "ntn_<digits:11><alnum:35>",
    "OpenAI": "sk-proj-<b64url:120>",
    "OpenRouter": "sk-or-v1-<hex:64>",
    "OpenShift": "sha256~<b64url:43>",
    "Postman": "PMAK-<hex:24>-<hex:34>",
    "Pulumi": "pul-<hex:40>",
    "PyPI": "pypi-<b64url:150>",
    "SendGrid": "SG.<b64url:22>.<b64url:43>",
    "Shopify": "shpat_<hex:32>",
    "Slack": "xoxb-<digits:12>-<digits:12>-<alnum:24>",
    "Stripe": "sk_live_<alnum:24>",
    "Twilio": "SK<hex:32>",
    "Vault": "hvs.<b64url:90>",
}
# `@@` stands for the secret. Here even a plain word is one.
ANY_WORD = [
    "DB_PASSWORD_PROD=@@",
    "API_KEY_2=@@ make",
    'API_KEY: str = "@@"',
    "os.environ['API_KEY'] = '@@'",
    "POSTGRES_PASSWORD: @@",
    "user: ann password: @@ port: 5432",
    "Server=db;Pwd=@@;Database=app",
    "jdbc:mysql://db/app?password=@@&ssl=true",
    "define('DB_PASSWORD', '@@');",
    'source.setPassword("@@");',
    "<password>@@</password>",
    '<add key="Password" value="@@" />',
    "- name: DB_PASSWORD\n  value: @@",
    '{"name": "API_TOKEN", "value": "@@"}',
    "ALTER ROLE ann WITH PASSWORD '@@';",
    "CREATE USER ann IDENTIFIED BY '@@';",
    "curl -su ann:@@ localhost",
    "curl --user 'ann:@@' localhost",
    "mysql -u root -p@@ app",
    "mysqldump -p'@@' app",
    "sshpass -p @@ ssh -p 2222 db",
    "docker login -u ann -p @@ registry.example.com",
    "redis-cli -h cache -a @@ ping",
    "sqlcmd -U sa -P @@",
    "ldapsearch -x -w @@",
    "echo @@ | sudo -S reboot",
    "htpasswd -b .htpasswd ann @@",
    "machine example.com login ann password @@",
    "ENV DB_PASSWORD @@",
    "requirepass @@",
    "keytool -list -storepass @@",
    "${DB_PASSWORD:-@@}",
    'variable "db_password" { default = "@@" }',
    "the password is @@, keep it safe",
    "secret: @@",
    "token=@@",
    "deploy --token @@",
    "the wifi password is @@",
    "密码：@@",
    "ann:@@@tcp(db:3306)/app",
]
# Here it has to look like a password...
PASSWORD_LIKE = [
    "Log in as ann with password @@ and look.",
    "I changed the staging password to @@ yesterday.",
    "@@ is the password for both.",
    "The credentials are ann / @@",
    "admin / @@",
    "user ann, pass @@",
    "Here is the password:\n@@",
    "把密码改成@@就可以了",
    'password = os.getenv("DB_PASSWORD", "@@")',
    "page.getByLabel('Password').fill('@@')",
    'requests.get(url, auth=("ann", "@@"))',
]
# ...and here like a key, though alone it could be a hash or an id.
KEY_LIKE = [
    "here is my api key @@",
    "The token for staging is @@.",
    "Use @@ as the key.",
    "Authorization: SSWS @@",
    "Proxy-Authorization: Splunk @@",
    "curl -H 'X-Auth: @@' localhost",
    "Cookie: theme=dark; _app=@@; lang=en",
    "Set-Cookie: sid=@@; Path=/; HttpOnly",
    "https://example.com/a?page=2&key=@@&sort=up",
    "https://chat.example.com/hooks/@@",
    'const secret = process.env.SECRET || "@@";',
    "curl -u @@: localhost",
]
ORDINARY = [
    "pass=12 fail=0",
    "https://youtu.be/dQw4w9WgXcQ?t=30",
    "password: reset page",
    "Fix the token refresh in <hex:40>",
    "Rotate the API key, see commit <hex:40>",
    "Reverted <hex:7>, which logged the password",
    "Resume session <uuid>",
    "session=<uuid>",
    "Fix the login in session ses_<alnum:26>, then resume session=ses_<alnum:26>",
    "The password work is in shop-k3x9z and shop-7tq2m1.4",
    "The login fix is on claude/fix-retry-<alnum:24>",
    "The token bug is in run <digits:11>",
    "Password reset is item shop-a3f8.2 in batch-<hex:6>",
    "Push fix/PROJ-1234-password-reset and feature/oauth2-login",
    "Check out claude/fix-login-<alnum:24>",
    "git checkout -b password-v2-migration",
    "Edit src/auth/PasswordReset2FA.tsx and 20270102_add_api_key.sql",
    "Serve dist/index-<alnum:8>.js from /tmp/<alnum:24>/out",
    "/nix/store/<lower:32>-python3-3.12.4/bin/python",
    "image@sha256:<hex:64>",
    '"integrity": "sha512-<b64:86>=="',
    "example.com/lib v1.2.3 h1:<b64:43>=",
    "ssh-ed25519 AAAAC3Nza<b64:59> ann@laptop",
    "toolu_01<alnum:22> failed in req_<alnum:24>",
    "Refund pi_<alnum:24> for cus_<alnum:14>",
    "The trace id is <alnum:24>",
    "01<upper:24> is stuck",
    "https://docs.google.com/document/d/<b64url:44>/edit",
    "https://github.com/ann/git-hooks/commit/<hex:40>",
    "The cache key is Linux-node-<hex:64>",
    "kubectl logs auth-api-7c9d8f6b54-x2kqp -n prod",
    "Rename convertBase64UrlToUint8Array and XMLHttpRequestEventTarget",
    "numpy-2.1.0-cp312-cp312-manylinux_2_17_x86_64.whl",
    "Hash the password with argon2id, not sha256 or PBKDF2-SHA512",
    "The password is case-sensitive",
    "The password is required",
    "I identified the leak in worker42",
    "Password: must be 12+ characters",
    "The token is valid for 3600s",
    "Set the admin password on postgres16 before 2027-01-02T10:00:00Z",
    "Upgrade the login page to React@18.2.0 and Next.js15",
    "Mail the password policy to ann2@example.com",
    "PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://example.com/oauth2",
    "DB_PASSWORD_FILE=/run/secrets/db",
    'password = getpass.getpass("Password: ")',
    "connect(password=password, api_key=settings.api_key)",
    'api_key = os.environ["API_KEY"]',
    'const TOKEN_STORAGE_KEY = "app.session";',
    "password: ${{ secrets.DB_PASSWORD }}",
    "API_KEY=<your key> or API_KEY=sk-...",
    "postgres://ann:${PASSWORD}@db/app",
    '{"password": "Password is required"}',
    "(using password: YES)",
    "Authorization: Bearer $TOKEN",
    "Cookie: theme=dark; lang=en",
    "mysql -u root -p app",
    "mkdir -p build2/out && ssh -p 2222 db && docker run -p 8080:80 -u ann:staff app",
    "docker login -u ann --password-stdin",
    "Fix login, then run cargo test -p server",
    "git clone git@example.com:ann/token-service.git",
    "npm install @scope/pkg2@latest",
    "- name: DB_PASSWORD valueFrom: secretKeyRef: name: db key: password",
]


@pytest.mark.parametrize("place", ["use {} now.", "請用{}登入", '["{}"]', r"one\n{}"])
@pytest.mark.parametrize("maker", TOKENS)
def test_a_token_needs_no_cue(maker, place):
    for seed in "abcde":
        token, _ = invent(TOKENS[maker], seed)
        assert clean(place.format(token)) == place.format("•••")


@pytest.mark.parametrize(
    ("form", "secrets"),
    [
        *((form, ["swordfish", "hunter2", "Tr0ub4dor&3", "<hex:12>"]) for form in ANY_WORD),
        *((form, ["hunter2", "Summer2027!", "p@ssw0rd", "x9<alnum:10>"]) for form in PASSWORD_LIKE),
        *((form, ["<hex:32>", "<hex:40>", "<uuid>", "<alnum:16>"]) for form in KEY_LIKE),
    ],
    ids=[*ANY_WORD, *PASSWORD_LIKE, *KEY_LIKE],
)
def test_a_cue_gives_a_secret_away(form, secrets):
    for template in secrets:
        text = form.replace("@@", invent(template, form)[0], 1)
        assert redact(text) == form.replace("@@", "•••", 1)
        assert clean(text) == " ".join(redact(text).split())


@pytest.mark.parametrize("password", ["a/b", "a#b", "a?b", "p@ss/w0rd", "a%2Fb", "1/b"])
def test_a_password_in_a_url_may_hold_anything(password):
    url = "postgres://{}@db:5432/app?by=ann@example.com"
    assert clean(url.format(f"ann:{password}")) == url.format("•••")


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Try Tr0ub4dor&3 there", "Try ••• there"),
        ("passphrase: otter lantern quilt ember", "passphrase: •••"),
        ("The password for it is otter-lantern-quilt.", "The password for it is •••."),
        ("SMTP_PASS=qzkv xwjh bnmt rpld", "SMTP_PASS=•••"),
        ('PASSWORD="the dog is in my house"', 'PASSWORD="•••"'),
        ("password=crossword DB_PASSWORD=secret", "password=••• DB_PASSWORD=•••"),
        ("The PIN is 4821.", "The PIN is •••."),
        ("Telegram gave me 7012345678:AA<b64url:33>", "Telegram gave me 7012345678:•••"),
        ("https://api.telegram.org/bot12:<b64url:35>", "https://api.telegram.org/bot12:•••"),
        ("openssl rsa -passin pass:swordfish -in a", "openssl rsa -passin ••• -in a"),
        ("creds: ann:hunter2", "creds: •••"),
        ("smbclient //nas/docs -U ann%swordfish", "smbclient //nas/docs -U ann%•••"),
        ("https://<hex:32>@sentry.example.com/4", "https://•••@sentry.example.com/4"),
    ],
)
def test_a_secret_of_its_own_kind_is_masked(template, expected):
    assert clean(invent(template, "seed")[0]) == expected


@pytest.mark.parametrize("template", ORDINARY)
def test_hashes_ids_paths_code_and_talk_of_secrets_are_kept(template):
    text, _ = invent(template, "seed")
    assert clean(text) == text


def test_the_rates_on_unseen_text_hold():
    hidden, changed = masked(), altered()
    assert sum(hidden) >= 0.9 * len(hidden)
    assert sum(changed) <= 0.05 * len(changed)


def test_secrets_reach_no_file_and_no_output(home):
    templates = [
        "mysql -p<alnum:10> app",
        "DB_PASSWORD_PROD=<lower:10>",
        "here is my api key <hex:32>",
        "postgres://ann:<alnum:6>/<alnum:6>@db/app",
        "Authorization: SSWS <hex:40>",
        TOKENS["SendGrid"],
    ]
    texts, parts = zip(*(invent(template, template) for template in templates), strict=True)
    for number, text in enumerate(texts):
        session = Session(home, session_id=f"session-{number}").prompt(f"Please try {text} now")
        session.report(f"Try {text}", f"- [x] Ran {text}", f"- [ ] Undo {text}", context=text)
        session.ask(text).stop(f"Is {text} right?")
    printed = home.run("--json", "--days").stdout
    sidecar = str(json.loads(session.sidecar.read_text()))
    for shown in (printed, home.progress.read_text(), "".join(journal(home)), sidecar):
        assert "•••" in shown
    stored = "".join(data.decode() for data in home.files().values() if data)
    assert not leaks([part for secret in parts for part in secret], printed + stored)
