"""Questions for the scripted model to ask with the agents' own tools."""

from tests.support.harness.steps import Call

PROMPT = "Set up the storage"

QUESTION = {
    "question": "Which database?",
    "header": "Database",
    "options": [
        {"label": "SQLite", "description": "One file"},
        {"label": "Postgres", "description": "A server"},
    ],
}

CODEX_QUESTION = Call(
    "request_user_input", {"questions": [{"id": "database", **QUESTION}]}, "message_user"
)


def question(text, *labels, several=False):
    options = [{"label": label, "description": label} for label in labels]
    return {"question": text, "header": text[:8], "multiSelect": several, "options": options}
