"""What an exception keeps of its scan, so that a later lesson can find it."""

import re
from typing import NamedTuple

from rules.commands import Digest, RecordScan
from rules.lessons.lesson import fingerprint_of, key_of_code

_DIGEST_LENGTH = 16
# Some exports have words where the code should be, and words may name someone.
_CODE = re.compile(r"[\w/.-]{1,24}")


class LessonKeys(NamedTuple):
    code: str | None = None
    code_digest: str | None = None
    text_digest: str | None = None
    lesson_id: str | None = None


NO_KEYS = LessonKeys()


def keys_of(command: RecordScan, digest: Digest) -> LessonKeys:
    scan = command.scan
    if scan.reason is not None:
        return NO_KEYS
    code = scan.code if is_a_code(scan.code) else None
    code_digest = lesson_digest(key_of_code(scan.carrier, code), digest) if code else None
    fingerprint = fingerprint_of(scan.note)
    return LessonKeys(code, code_digest, fingerprint and lesson_digest(fingerprint, digest), command.lesson_id)


def lesson_digest(key: str, digest: Digest) -> str:
    return digest(key)[:_DIGEST_LENGTH]


def is_a_code(code: str | None) -> bool:
    return code is not None and _CODE.fullmatch(code) is not None
