import pytest

from rules.events import Commented, UnknownEventError, revive


def test_an_event_of_an_older_version_is_upgraded_on_read(monkeypatch):
    monkeypatch.setattr(Commented, "upgrades", (lambda old: {"at": old["at"], "by": old["author"]},))
    event = revive("commented", 1, '{"at": "2026-03-03T10:00:00Z", "author": "maya"}')
    assert (event.by, event.schema_version()) == ("maya", 2)


@pytest.mark.parametrize(("name", "version"), [("commented", 2), ("teleported", 1)])
def test_an_event_from_a_newer_release_is_refused_by_name(name, version):
    with pytest.raises(UnknownEventError, match=name):
        revive(name, version, "{}")
