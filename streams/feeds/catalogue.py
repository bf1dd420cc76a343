"""Find feed profiles: those that ship, those in an operator's folder, and one named by its path."""

from functools import cache, cached_property
from pathlib import Path

from pydantic import ValidationError

from playbook.loader import MAX_POLICY_BYTES, PolicyError, parse_yaml
from rules.normalise.columns import column_key
from streams.feeds.profile import Profile

BUILT_IN = Path(__file__).parent / "profiles"
OUR_JSON = "json"
SPREADSHEET = "spreadsheet"


class ProfileError(PolicyError):
    """A feed profile that cannot be found or used."""


class Catalogue:
    """An operator's profile replaces a built-in one of the same name, and is tried before the others."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    @cached_property
    def files(self) -> dict[str, Path]:
        if self._folder and not self._folder.is_dir():
            raise ProfileError(f"The folder of feed profiles, {self._folder}, does not exist.")
        found: dict[str, Path] = {}
        for folder in filter(None, (self._folder, BUILT_IN)):
            for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
                found.setdefault(column_key(path.stem), path)
        return found

    @cached_property
    def profiles(self) -> list[Profile]:
        return [load_profile(path) for path in self.files.values()]

    def check(self) -> None:
        """For a process that runs on, so that a faulty profile stops its start and not some later message."""
        for path in self.files.values():
            load_profile(path)

    def file_of(self, name_or_path: str) -> Path:
        path = Path(name_or_path)
        if path.suffix or len(path.parts) > 1:
            return path
        if column_key(name_or_path) not in self.files:
            raise ProfileError(f"There is no feed {name_or_path!r}. `parceldesk feed list` gives their names.")
        return self.files[column_key(name_or_path)]

    def profile(self, name_or_path: str) -> Profile:
        return load_profile(self.file_of(name_or_path))


def load_profile(path: Path) -> Profile:
    return _built_in(path) if path.parent == BUILT_IN else _read(path)


def _read(path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            content = parse_yaml(file.read(MAX_POLICY_BYTES + 1))
        return Profile.model_validate({"title": path.stem[:100], **content, "name": path.stem})
    except OSError as error:
        raise ProfileError(f"Cannot read the feed profile {path}: {error.strerror}.") from None
    except PolicyError as error:
        raise ProfileError(f"{path}: {error}") from None
    except ValidationError as error:
        faults = (_named(fault["loc"], fault["msg"]) for fault in error.errors())
        raise ProfileError(f"{path}: {'; '.join(faults)}") from None


_built_in = cache(_read)


def _named(place: tuple[int | str, ...], message: str) -> str:
    key = ".".join(str(part) for part in place if part != "[key]")
    return f"{key}: {message.removeprefix('Value error, ').replace('Extra inputs are not permitted', 'no such key')}"
