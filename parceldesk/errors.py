"""The errors that a user can mend, which are shown as one sentence and never as a traceback."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from parceldesk import ParceldeskError

_NO_ROOM = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})


@contextmanager
def as_parceldesk_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise ParceldeskError(f"Cannot write the output: {error.strerror}. Make room and run it again.") from error
        # Imported only now, so that `--help` does not wait for them.
        from ledger.core.database import StoreError
        from playbook.loader import PolicyError
        from rules.commands import RefusedError
        from rules.events import UnknownEventError
        from streams.files import FileError
        from streams.kafka.cluster import BrokerError

        if isinstance(error, StoreError | PolicyError | FileError | BrokerError | UnknownEventError | RefusedError):
            raise ParceldeskError(str(error)) from error
        raise
