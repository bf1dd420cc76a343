"""`parceldesk playbook`: read, check and review the policy and an operator's own playbook."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk.cli.options import PlaybookOption

if TYPE_CHECKING:
    from evaluation.reports.report import Report
    from playbook.schema import Policy

app = typer.Typer(help="Show or check the policy, and review or map your own playbook.", no_args_is_help=True)


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    HTML = "html"


class PolicyFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    HTML = "html"
    YAML = "yaml"
    MARKDOWN = "markdown"


DocumentArgument = Annotated[Path, typer.Argument(metavar="DOC", help="Your playbook, as PDF, Markdown or text.")]
FormatOption = Annotated[ReportFormat, typer.Option("--format", help="How to print the report.")]


@app.command()
def show(
    playbook: PlaybookOption = None,
    output: Annotated[PolicyFormat, typer.Option("--format", help="How to print the policy.")] = PolicyFormat.TABLE,
) -> None:
    """Print the active policy."""
    from evaluation.review.policy_reports import policy_report
    from playbook.documents.rendering import policy_markdown, policy_yaml

    policy = _policy(playbook)
    if output is PolicyFormat.YAML:
        _write(policy_yaml(policy))
    elif output is PolicyFormat.MARKDOWN:
        _write(policy_markdown(policy))
    else:
        _print(policy_report(policy), policy.model_dump_json(indent=2), ReportFormat(output))


@app.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="A policy file. Without one, the active policy.")] = None,
    playbook: PlaybookOption = None,
    output: FormatOption = ReportFormat.TABLE,
) -> None:
    """Validate a policy file, and list what it changes from the default."""
    from evaluation.review.policy_reports import check_policy, check_report

    checked = check_policy(_policy(file or playbook))
    _print(check_report(checked), checked.model_dump_json(indent=2), output)


@app.command()
def review(
    document: DocumentArgument, playbook: PlaybookOption = None, output: FormatOption = ReportFormat.TABLE
) -> None:
    """Find where your playbook breaks a rule, is unclear, or differs from the policy."""
    from evaluation.review import panel
    from evaluation.review.reporting import review_report
    from playbook.documents.reading import read_document

    result = panel.review(read_document(document), _policy(playbook))
    _print(review_report(result), result.model_dump_json(indent=2), output)


@app.command("map")
def map_(document: DocumentArgument, playbook: PlaybookOption = None) -> None:
    """Match your playbook's passages to situations, as YAML to correct and pass as --playbook."""
    from playbook.documents.mapping import mapping_yaml
    from playbook.documents.reading import read_document

    _write(mapping_yaml(read_document(document), _policy(playbook)))


def _policy(playbook: Path | None) -> "Policy":
    from parceldesk.settings import load_settings

    return load_settings(playbook=playbook).policy


def _print(report: "Report", as_json: str, output: ReportFormat) -> None:
    if output is ReportFormat.JSON:
        _write(as_json + "\n")
    elif output is ReportFormat.HTML:
        from evaluation.reports.page import html_page

        _write(html_page(report) + "\n")
    else:
        from evaluation.reports.terminal import print_report

        print_report(report)


def _write(text: str) -> None:
    """As UTF-8 whatever the locale, since this is redirected to files that are read back."""
    typer.echo(text.encode(), nl=False)
