"""`parceldesk lessons`: list, teach, confirm, revoke and export lessons."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli.options import AuthorOption, DbOption, PlaybookOption

if TYPE_CHECKING:
    from ledger.lessons.teaching import Effect
    from parceldesk.wiring import Runtime
    from rules.lessons.stream import Taught

app = typer.Typer(help="List, teach, revoke or export what people have said a code or a text means.")

ApplyOption = Annotated[bool, typer.Option("--apply", help="Settle the cases that wait on it too.")]


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context, db: DbOption = None) -> None:
    if context.invoked_subcommand is None:
        list_(db)
    elif db:
        raise ParceldeskError(f"Put --db after {context.invoked_subcommand}.")


@app.command("list")
def list_(db: DbOption = None) -> None:
    """Show the lessons that stand, and those that wait to be confirmed."""
    from ledger.lessons.teaching import lessons

    with _runtime(db) as runtime:
        states = lessons(runtime.ledger).values()
    lines = [_line(taught) for state in states for taught in (state.standing, state.proposed) if taught]
    typer.echo("\n".join(lines) or "There are no lessons.")


@app.command()
def teach(
    meaning: Annotated[
        str, typer.Argument(help="A reason. For a code also a status, or both: 'ATTEMPTED nobody_home'.")
    ],
    code: Annotated[str | None, typer.Option(help="The carrier's code.")] = None,
    carrier: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    text: Annotated[str | None, typer.Option(help="A scan's text. Its numbers and dates are set aside.")] = None,
    apply: ApplyOption = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what it would change, and save nothing.")] = False,
    by: AuthorOption = "command line",
    db: DbOption = None,
    playbook: PlaybookOption = None,
) -> None:
    """Say what a code or a text means. It stands at once, and rows rejected for that code are retried."""
    from pydantic import ValidationError

    from ledger.lessons import teaching
    from playbook.carriers import Meaning
    from rules.lessons.stream import check_reason

    if (code is None) == (text is None):
        raise ParceldeskError("Give either --code or --text.")
    with _runtime(db, playbook) as runtime:
        unread = teaching.Unread(runtime.intake.normaliser.codes.carrier_name(carrier), code, text or "")
        try:
            lesson = unread.by_text(meaning) if text else unread.by_code(Meaning.model_validate(meaning))
        except ValidationError:
            raise ParceldeskError(f"{meaning!r} is not a reason, a status, or a status and a reason.") from None
        check_reason(lesson.reason, runtime.policy)
        reach, rows = teaching.reach(runtime.ledger, lesson), teaching.rejected_rows(runtime.intake, lesson)
        typer.echo(f"Waiting cases: {len(reach.waiting):,}. Past cases: {reach.past:,}. Rejected rows: {len(rows):,}.")
        if not dry_run:
            teaching.propose(runtime.ledger, lesson, by)
            _finish(runtime, lesson.lesson_id, teaching.confirm(runtime.intake, lesson.lesson_id, by, apply))


@app.command()
def confirm(
    lesson: str,
    apply: ApplyOption = False,
    by: AuthorOption = "command line",
    db: DbOption = None,
    playbook: PlaybookOption = None,
) -> None:
    """Let a proposed lesson stand."""
    from ledger.lessons import teaching

    with _runtime(db, playbook) as runtime:
        _finish(runtime, lesson, teaching.confirm(runtime.intake, lesson, by, apply))


@app.command()
def revoke(lesson: str, by: AuthorOption = "command line", db: DbOption = None) -> None:
    """Revoke a lesson, or turn down one that is proposed."""
    from ledger.lessons import teaching

    with _runtime(db) as runtime:
        teaching.revoke(runtime.intake, lesson, by)
    typer.echo(f"{lesson} is revoked.")


@app.command()
def export(db: DbOption = None) -> None:
    """Write the lessons that stand as keys of a policy file."""
    from ledger.lessons.teaching import as_policy
    from playbook.documents.rendering import keys_yaml

    with _runtime(db) as runtime:
        typer.echo(keys_yaml(as_policy(runtime.ledger)), nl=False)


@app.command("training-rows")
def training_rows(db: DbOption = None) -> None:
    """Write the notes that people have ruled on, masked, with their reasons."""
    from parceldesk.training_rows import training_lines

    with _runtime(db) as runtime:
        for line in training_lines(runtime.ledger):
            typer.echo(line)


@contextmanager
def _runtime(db: str | None, playbook: PlaybookOption = None) -> Iterator["Runtime"]:
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db, playbook=playbook), create=False) as runtime:
        yield runtime


def _finish(runtime: "Runtime", lesson_id: str, effect: "Effect") -> None:
    from ledger.core.metadata import Mode
    from parceldesk.jobs.worker import Worker

    if runtime.mode is Mode.REHEARSAL:  # which seldom has a worker running
        Worker(runtime.ledger, [runtime.advising]).drain()
    typer.echo(f"{lesson_id} stands. Cases settled: {effect.cases:,}. Rows taken: {effect.rows:,}.")


def _line(taught: "Taught") -> str:
    from parceldesk.console.terminal import printable

    lesson = taught.lesson
    about = lesson.fingerprint or f"code {lesson.code} of {lesson.carrier or 'no carrier'}"
    stage = "stands" if taught.confirmed_by else "proposed"
    return printable(f"{lesson.lesson_id}  {stage:<8}  {about} means {lesson.reason}; taught by {taught.by}")
