"""A progress bar on stderr, shown only to a person."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(doing: str, before_that: str | None = None) -> Iterator[Callable[[int, int | None], None]]:
    """Call what it yields with the rows done and their total. While that is None, `before_that` is shown."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(before_that or doing, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description=doing if total else before_that or doing
        )
