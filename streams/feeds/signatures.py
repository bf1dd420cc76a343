"""Whether a webhook request comes from the holder of a feed's secret."""

import base64
import binascii
import hmac
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from rules.normalise import UnreadableError
from rules.normalise.messages import parse_payload
from streams.feeds.profile import Profile, Proof


class Request(NamedTuple):
    method: str
    headers: Mapping[str, str]  # by their names in lower case; the values are bytes read as Latin-1
    query: Mapping[str, str]
    body: bytes


def is_authentic(request: Request, profile: Profile, secret: str) -> bool:
    return any(_holds(proof, request, secret) for proof in profile.webhook)


def _holds(proof: Proof, request: Request, secret: str) -> bool:
    offered = _offered(proof, request)
    if not offered:
        return False
    key = (unicodedata.normalize(proof.secret_form, secret) if proof.secret_form else secret).encode()
    if proof.hmac_sha256 is None:
        return hmac.compare_digest(offered, key)
    signed = [_signed_part(name, proof, request) for name in proof.signs]
    if not all(signed):
        return False
    digest = hmac.digest(key, b"".join(signed), "sha256")
    if proof.hmac_sha256 == "hex":
        return hmac.compare_digest(offered.lower(), digest.hex().encode())
    return hmac.compare_digest(offered, base64.b64encode(digest))


def _offered(proof: Proof, request: Request) -> bytes:
    if proof.query:
        return request.query.get(proof.query, "").encode(errors="replace")
    if proof.basic_password:
        return _basic_password(_header(request, "authorization"))
    value = _header(request, proof.header or "")
    if proof.part:
        return _part(value, proof.part)
    prefix = proof.prefix.encode()
    return value[len(prefix) :] if value.lower().startswith(prefix.lower()) else b""


def _signed_part(name: str, proof: Proof, request: Request) -> bytes:
    """Empty where the request lacks it."""
    kind, _, argument = name.partition(":")
    match kind:
        case "body":
            return request.body
        case "method":
            return request.method.upper().encode()
        case "header":
            return _header(request, argument)
        case "part":
            return _part(_header(request, proof.header or ""), argument)
        case "json":
            return _text_under(argument, request.body)
    return argument.encode()


def _header(request: Request, name: str) -> bytes:
    return request.headers.get(name.lower(), "").strip().encode("latin-1", errors="replace")


def _part(header: bytes, name: str) -> bytes:
    pairs = (item.strip().partition(b"=") for item in header.split(b","))
    return next((value for key, _, value in pairs if key == name.encode()), b"")


def _basic_password(header: bytes) -> bytes:
    scheme, _, encoded = header.partition(b" ")
    if scheme.lower() != b"basic":
        return b""
    try:
        return base64.b64decode(encoded).partition(b":")[2]
    except binascii.Error:
        return b""


def _text_under(key: str, body: bytes) -> bytes:
    try:
        envelope = parse_payload(body)
    except UnreadableError:
        return b""
    text = envelope.get(key) if isinstance(envelope, dict) else None
    return text.encode(errors="replace") if isinstance(text, str) else b""
