"""`parceldesk playbook`: read, check and review the policy and an operator's own playbook."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk.cli.options import DbOption, PlaybookOption, ReportFormat, ReportFormatOption
from parceldesk.console.reports import show_report, write_text

if TYPE_CHECKING:
    from evaluation.review.panel import ClauseUse
    from playbook.schema import Policy

app = typer.Typer(help="Show or check the policy, and review or map your own playbook.", no_args_is_help=True)


class PolicyFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    HTML = "html"
    YAML = "yaml"
    MARKDOWN = "markdown"


DocumentArgument = Annotated[Path, typer.Argument(metavar="DOC", help="Your playbook, as PDF, Markdown or text.")]


@app.command()
def show(
    playbook: PlaybookOption = None,
    output: Annotated[PolicyFormat, typer.Option("--format", help="How to print the policy.")] = PolicyFormat.TABLE,
    merchant: Annotated[str | None, typer.Option(metavar="ID", help="As it stands for this merchant.")] = None,
) -> None:
    """Print the active policy."""
    from evaluation.review.policy_reports import policy_report
    from playbook.documents.rendering import policy_markdown, policy_yaml

    policy = _policy(playbook)
    if merchant and merchant not in policy.merchants:
        typer.echo("The policy names no such merchant, so the shared policy applies.", err=True)
    policy = policy.for_merchant(merchant)
    if output is PolicyFormat.YAML:
        write_text(policy_yaml(policy))
    elif output is PolicyFormat.MARKDOWN:
        write_text(policy_markdown(policy))
    else:
        show_report(policy_report(policy), policy, ReportFormat(output))


@app.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="A policy file. Without one, the active policy.")] = None,
    playbook: PlaybookOption = None,
    output: ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Validate a policy file, and list what it changes from the default."""
    from evaluation.review.policy_reports import check_policy, check_report
    from evaluation.review.wording_reports import check_lengths

    policy = _policy(file or playbook)
    check_lengths(policy)
    checked = check_policy(policy)
    show_report(check_report(checked), checked, output)


@app.command()
def messages(
    playbook: PlaybookOption = None,
    merchant: Annotated[str | None, typer.Option(help="This merchant's wording, in place of the default.")] = None,
    language: Annotated[str | None, typer.Option(help="Only this language, such as es.")] = None,
    output: ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Preview every message to customers, with its SMS segments."""
    from evaluation.review.wording_reports import preview_messages, preview_report

    preview = preview_messages(_policy(playbook), merchant, language)
    show_report(preview_report(preview), preview, output)


@app.command()
def review(
    document: DocumentArgument,
    playbook: PlaybookOption = None,
    db: DbOption = None,
    output: ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Find where your playbook breaks a rule, is unclear, or differs from the policy.

    With a database, also list the clauses that people override and critics dispute most.
    """
    from evaluation.review import panel
    from evaluation.review.reporting import review_report
    from parceldesk.models import critic_asker
    from parceldesk.settings import load_settings
    from playbook.documents.reading import read_document

    read, settings = read_document(document), load_settings(db=db, playbook=playbook)
    history = _clause_uses(settings.db) if settings.db else None
    result = panel.review(read, settings.policy, critic_asker(settings), history)
    show_report(review_report(result), result, output)


@app.command("map")
def map_(document: DocumentArgument, playbook: PlaybookOption = None) -> None:
    """Match your playbook's passages to situations, as YAML to correct and pass as --playbook."""
    from playbook.documents.mapping import mapping_yaml
    from playbook.documents.reading import read_document

    write_text(mapping_yaml(read_document(document), _policy(playbook)))


def _policy(playbook: Path | None) -> "Policy":
    from parceldesk.settings import load_settings

    return load_settings(playbook=playbook).policy


def _clause_uses(db: str) -> "list[ClauseUse]":
    from evaluation.contested import clause_uses
    from ledger.core.readonly import read_only
    from ledger.queries.decisions import each_decision
    from ledger.queries.rulings import ruled_histories

    with read_only(db) as connection:
        decisions = (stored.decision for stored in each_decision(connection))
        return clause_uses(decisions, (history for _, history in ruled_histories(connection)))
