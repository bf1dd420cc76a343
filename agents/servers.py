"""How servers that speak OpenAI's API differ from one another."""

from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from agents.calls import Method

OPENAI_URL = "https://api.openai.com/v1"
_OLLAMA_PORT = 11434


class Server(StrEnum):
    OPENAI = "openai"
    AZURE = "azure"
    ANTHROPIC = "anthropic"
    GEMINI = "gemini"
    OLLAMA = "ollama"
    OTHER = "other"


class Habits(NamedTuple):
    domains: tuple[str, ...] = ()
    method: Method = Method.JSON_SCHEMA  # unless one is set
    cap_field: str = "max_completion_tokens"
    takes_limits: bool = True  # on the length of a text or a list, in a schema
    key_header: str | None = None  # besides `Authorization`


HABITS = {
    Server.OPENAI: Habits(("openai.com",), takes_limits=False),
    Server.AZURE: Habits(
        ("azure.com", "azure.us", "api.cognitive.microsoft.com"), takes_limits=False, key_header="api-key"
    ),
    Server.ANTHROPIC: Habits(("anthropic.com",), method=Method.FUNCTION_CALLING),  # it ignores `response_format`
    Server.GEMINI: Habits(("googleapis.com",), takes_limits=False),
    Server.OLLAMA: Habits(("ollama.com",), cap_field="max_tokens"),
    Server.OTHER: Habits(),
}


def server_at(url: str) -> Server:
    address = urlsplit(url)
    if address.port == _OLLAMA_PORT:
        return Server.OLLAMA
    for server, habits in HABITS.items():
        if any(f".{address.hostname}".endswith(f".{domain}") for domain in habits.domains):
            return server
    return Server.OTHER
