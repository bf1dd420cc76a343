"""The manual names only what exists, and everything that is public."""

import re
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules

import pytest
import typer

from benchmarks.environment import ROOT
from parceldesk import settings
from parceldesk.cli import app
from parceldesk.providers import CHANNELS, WEBHOOKS
from tests.docs.pages import PAGES, prose

MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from ((f"{name} {below}", each) for below, each in commands(command))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_make_targets_and_modules_exist():
    targets = set(re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text()))
    assert set(re.findall(r"(?m)(?:^|`|=\d+ )make ([a-z-]+)", MANUAL)) <= targets
    assert [name for name in re.findall(r"python -m ([\w.]+\w)", MANUAL) if not find_spec(name)] == []


def test_every_command_and_flag_is_in_the_manual():
    found = dict(commands(typer.main.get_command(app)))
    flags = {parameter.opts[0] for command in found.values() for parameter in command.params}
    assert [name for name in [*found, *(flag for flag in flags if flag.startswith("--"))] if name not in MANUAL] == []


def test_every_setting_is_in_the_manual():
    for module in iter_modules(settings.__path__):
        import_module(f"{settings.__name__}.{module.name}")
    fields = [each for group in settings.FromEnvironment.__subclasses__() for each in group.model_fields.items()]
    names = [str(field.validation_alias or name).upper() for name, field in fields]
    names += [name for kind in (*CHANNELS, *WEBHOOKS) for name in kind.variables()]
    assert "TWILIO_FROM" in names
    assert [name for name in names if not re.search(rf"[`_ ]{name}[`=]", MANUAL)] == []
