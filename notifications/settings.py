"""How a provider describes its settings, and the kinds of value that several of them take."""

import re
from base64 import b64decode
from typing import Annotated, ClassVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr

PUBLIC_URL = "PARCELDESK_PUBLIC_URL"

_SHORTEST_KEY = 16


class ProviderSettings(BaseModel):
    """Each field's alias is its environment variable."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    label: ClassVar[str]
    turned_on_by: ClassVar[str]
    when_checked: ClassVar[str]  # what `doctor` says when its check passes
    is_for_merchants_only: ClassVar[bool] = False
    # Variables that are the desk's alone, and hold for every merchant.
    shared: ClassVar[frozenset[str]] = frozenset({PUBLIC_URL})
    # Variables that a merchant borrows from the desk, unless it sets any of them itself.
    account: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def variables(cls) -> set[str]:
        return {field.alias for field in cls.model_fields.values() if field.alias}


def require(what: str, **settings: object) -> None:
    if missing := [name for name, value in settings.items() if not value]:
        raise ValueError(f"{what} also needs {' and '.join(missing)}.")


def is_url(text: str, *schemes: str) -> bool:
    if re.search(r"\s", text):
        return False
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def _base_url(text: str) -> str:
    if not is_url(text, "http", "https") or re.search("[?#]", text):
        raise ValueError("write it as in https://parcels.example.com")
    return text.rstrip("/")


def _web_url(secret: SecretStr) -> SecretStr:
    if not is_url(secret.get_secret_value(), "http", "https"):
        raise ValueError("write it as in https://host.example.com/path")
    return secret


def _signing_key(secret: SecretStr) -> SecretStr:
    encoded = secret.get_secret_value().removeprefix("whsec_").rstrip("=")
    is_base64 = re.fullmatch("[A-Za-z0-9+/]+", encoded) and len(encoded) % 4 != 1
    if not is_base64 or len(b64decode(f"{encoded}==")) < _SHORTEST_KEY:
        raise ValueError("make one with: echo whsec_$(openssl rand -base64 32)")
    return secret


BaseUrl = Annotated[str, AfterValidator(_base_url)]
WebUrl = Annotated[SecretStr, AfterValidator(_web_url)]  # its path or query may be a credential
SigningKey = Annotated[SecretStr, AfterValidator(_signing_key)]
