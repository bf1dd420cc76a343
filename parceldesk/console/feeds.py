"""`feed list` and `feed inspect` as a person sees them."""

from collections.abc import Collection, Iterable

from rich.table import Table

from parceldesk.console.grouped_rejections import Grouped
from parceldesk.console.terminal import console_on, printable
from rules.normalise.columns import column_key
from streams.feeds.profile import Profile
from streams.files.inspection import Inspection

_CODES_SHOWN = 200


def show_feeds(profiles: Iterable[Profile], with_secrets: Collection[str]) -> None:
    table = Table("Feed", "Reads", "Webhook", box=None, pad_edge=False)
    for profile in sorted(profiles, key=lambda each: each.name):
        webhook = f"/webhooks/feeds/{profile.name}" if column_key(profile.name) in with_secrets else "off: no secret"
        table.add_row(printable(profile.name), printable(profile.title), printable(webhook))
    console_on().print(table)


def show_inspection(found: Inspection) -> None:
    print(printable(f"Profile: {', '.join(found.profiles) or 'none fits'}"))
    if found.profiles:
        print(f"Scans: {found.scans:,} read, {len(found.rejections):,} rejected. Nothing was stored.")
    _show_table(("Field", "Read from"), found.sources.items())
    codes = found.codes.most_common(_CODES_SHOWN)
    rows = ((seen.carrier, seen.code, f"{count:,}", seen.reading) for seen, count in codes)
    _show_table(("Carrier", "Code", "Scans", "Read as"), rows)
    if len(found.codes) > len(codes):
        print(f"... and {len(found.codes) - len(codes):,} more.")
    rejections = Grouped()
    for line, cause in found.rejections:
        rejections.add(line, cause)
    if problems := [*found.notes, *rejections.told("Rejected")]:
        print("", *map(printable, problems), sep="\n")
    if found.profile_to_paste:
        print("\n# Check this profile, save it, and give it with --feed FILE.")
        print(printable(found.profile_to_paste))
    if found.playbook_to_paste:
        print("\n# These codes are not known. Check each guess, save this, and give it with --playbook FILE.")
        print(printable(found.playbook_to_paste))


def _show_table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*map(printable, row))
    if table.rows:
        print()
        console_on().print(table)
