"""Passwords, sessions and one-time links."""

import re
from datetime import timedelta
from functools import cache
from threading import BoundedSemaphore
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from ledger.access import accounts
from ledger.access.accounts import Pass, Role, Tries, User, Visitor
from ledger.core.store import Ledger

PASSWORD_LENGTHS = range(12, 257)
LINK_LIFE = timedelta(hours=1)
THROTTLE_WINDOW = timedelta(minutes=15)
# A stranger's guesses at one address must not lock a colleague out, so the tight limit is on the pair.
MAX_TRIES = Tries(by_visitor=5, on_name=25, from_address=25)

_NAME = re.compile(r"[^\W_][\w.@+-]{0,63}")
_OUR_OWN_NAME = "parceldesk"
_hasher = PasswordHasher()
_hashing = BoundedSemaphore(2)  # each takes 64 MiB


class AccountError(Exception):
    """The message is fit to show."""


class ThrottledError(AccountError):
    pass


def login_name(typed: str) -> str:
    return normalize("NFC", typed).strip().lower()


class Logins:
    def __init__(self, ledger: Ledger, session_life: timedelta = timedelta(hours=12)) -> None:
        self._ledger, self.session_life = ledger, session_life

    def users(self) -> list[User]:
        with self._ledger.reading() as connection:
            return accounts.all_users(connection)

    def find(self, name: str) -> User | None:
        return next((user for user in self.users() if user.name == login_name(name)), None)

    def existing(self, name: str) -> User:
        if user := self.find(name):
            return user
        raise AccountError(f"There is no user called {name!r}.")

    def free_name(self, name: str) -> str:
        name = login_name(name)
        if not _NAME.fullmatch(name) or name == _OUR_OWN_NAME:
            raise AccountError(f"A name is up to 64 letters, digits and . _ @ + -, and is not {_OUR_OWN_NAME!r}.")
        if self.find(name):
            raise AccountError(f"There is already a user called {name!r}.")
        return name

    def add(self, name: str, role: Role, password: str | None) -> User:
        user, hashed = User(self.free_name(name), role), None if password is None else _hashed(password)
        with self._ledger.transaction() as transaction:
            accounts.add_user(transaction.connection, user, hashed, transaction.now)
        return user

    def set_password(self, user: User, password: str) -> None:
        hashed = _hashed(password)
        with self._ledger.transaction() as transaction:
            accounts.set_password(transaction.connection, user.name, hashed)

    def set_role(self, user: User, role: Role) -> None:
        with self._ledger.transaction() as transaction:
            accounts.set_role(transaction.connection, user.name, role)

    def remove(self, user: User) -> None:
        with self._ledger.transaction() as transaction:
            accounts.remove_user(transaction.connection, user.name)

    def log_in(self, name: str, password: str, address: str) -> str:
        """Returns a new session. An unknown name gets the same answer as a wrong password, and as slowly."""
        name = login_name(name)
        visitor = Visitor(self._ledger.digest(name), self._ledger.digest(address))
        self._take_a_try(visitor)
        with self._ledger.reading() as connection:
            hashed = accounts.password_hash_of(connection, name)
        if not _matches(hashed or _decoy(), password) or not hashed:
            raise AccountError("That name and password do not match.")
        with self._ledger.transaction() as transaction:
            accounts.forgive_tries(transaction.connection, visitor)
        return self._issue(Pass.SESSION, name, self.session_life)

    def link_for(self, user: User) -> str:
        """A token that logs in once."""
        return self._issue(Pass.LINK, user.name, LINK_LIFE)

    def follow_link(self, token: str) -> str:
        if name := self._give_up(Pass.LINK, token):
            return self._issue(Pass.SESSION, name, self.session_life)
        raise AccountError("That link has been used or has expired.")

    def holder_of(self, session: str) -> User | None:
        with self._ledger.reading() as connection:
            return accounts.holder_of(connection, session, self._ledger.clock())

    def log_out(self, session: str) -> None:
        self._give_up(Pass.SESSION, session)

    def _take_a_try(self, visitor: Visitor) -> None:
        """Counted before the password is checked, so that guesses sent at once are limited too."""
        since = self._ledger.clock() - THROTTLE_WINDOW
        self._throttle(visitor, pending=1)
        with self._ledger.transaction() as transaction:
            accounts.note_try(transaction.connection, visitor, transaction.now, since)
        self._throttle(visitor, pending=0)

    def _throttle(self, visitor: Visitor, pending: int) -> None:
        with self._ledger.reading() as connection:
            tries = accounts.tries_since(connection, visitor, self._ledger.clock() - THROTTLE_WINDOW)
        if any(count + pending > limit for count, limit in zip(tries, MAX_TRIES, strict=True)):
            raise ThrottledError(f"Too many tries. Wait {THROTTLE_WINDOW.seconds // 60} minutes.")

    def _issue(self, kind: Pass, name: str, life: timedelta) -> str:
        with self._ledger.transaction() as transaction:
            return accounts.issue_pass(transaction.connection, kind, name, transaction.now, transaction.now + life)

    def _give_up(self, kind: Pass, token: str) -> str | None:
        with self._ledger.transaction() as transaction:
            return accounts.give_up_pass(transaction.connection, kind, token, transaction.now)


def _hashed(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise AccountError(f"A password takes {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]} characters.")
    return _hasher.hash(normalize("NFC", password))


def _matches(hashed: str, password: str) -> bool:
    try:
        with _hashing:
            return _hasher.verify(hashed, normalize("NFC", password))
    except (VerificationError, InvalidHashError):
        return False


@cache
def _decoy() -> str:
    with _hashing:
        return _hasher.hash(accounts.new_token())
