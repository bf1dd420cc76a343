"""Where texts, emails and actions go, for the desk and for each merchant. Each stays off until it is configured."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TypeVar

from dotenv import dotenv_values
from pydantic import Field, SecretStr, ValidationError

from notifications.settings import BaseUrl, ProviderSettings
from parceldesk import ParceldeskError
from parceldesk.settings import FromEnvironment

Kind = TypeVar("Kind", bound=ProviderSettings)


class MessagingSettings(FromEnvironment):
    public_url: BaseUrl | None = None
    sends_per_minute: int = Field(default=60, gt=0)
    merchants: dict[str, dict[str, SecretStr]] = Field(default_factory=dict)  # each one's own variables

    def of_desk(self, kind: type[Kind]) -> Kind | None:
        """None if it is turned off. Values that are wrong are refused even so."""
        settings = self.as_given(kind)
        return settings if kind.turned_on_by in self._variables else None

    def as_given(self, kind: type[Kind]) -> Kind:
        """The desk's, whether or not it is turned on."""
        return _read(kind, self._variables)

    def of_merchants(self, kind: type[Kind]) -> dict[str, Kind]:
        """By merchant id, for those that set any of its variables."""
        found = {}
        for merchant_id, secrets in self.merchants.items():
            own = {name: secret.get_secret_value() for name, secret in secrets.items() if name in kind.variables()}
            if own:
                found[merchant_id] = self._of_merchant(kind, merchant_id, own)
        return found

    def refuse_unknown_variables(self, kinds: Collection[type[ProviderSettings]]) -> None:
        """A misspelt name would leave a merchant's parcels going to the desk's own provider, with no word said."""
        known = {name for kind in kinds for name in kind.variables() - kind.shared}
        for merchant_id, secrets in self.merchants.items():
            if not known.issuperset(secrets):
                raise ParceldeskError(f"{_place_of(merchant_id)}a merchant can set only {', '.join(sorted(known))}.")

    def _of_merchant(self, kind: type[Kind], merchant_id: str, own: Mapping[str, str]) -> Kind:
        borrowed = kind.shared
        if kind.account.isdisjoint(own):
            borrowed |= kind.account
        variables = {name: value for name, value in self._variables.items() if name in borrowed}
        variables |= {name: value for name, value in own.items() if value}
        settings = _read(kind, variables, _place_of(merchant_id))
        if kind.turned_on_by not in variables:
            raise ParceldeskError(f"{_place_of(merchant_id)}{kind.label} also needs {kind.turned_on_by}.")
        return settings

    @cached_property
    def _variables(self) -> dict[str, str]:
        sources = (dotenv_values(".env", encoding="utf-8"), os.environ)
        return {name.upper(): value for source in sources for name, value in source.items() if value}


def _place_of(merchant_id: str) -> str:
    return f"PARCELDESK_MERCHANTS, under {merchant_id}: "


def _read(kind: type[Kind], variables: Mapping[str, str], place: str = "") -> Kind:
    try:
        return kind.model_validate(variables)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            words = fault["msg"].removeprefix("Value error, ")
            faults.append(": ".join([*map(str, fault["loc"]), words]))
        raise ParceldeskError(place + "; ".join(faults)) from None
