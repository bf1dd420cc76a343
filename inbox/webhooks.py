"""Twilio's webhooks. Each is checked against the public URL, and stored before it is answered."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, NamedTuple
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from notifications.sms.lines import Line, lines_signing, lines_texted
from notifications.sms.webhooks import RECEIPTS_PATH, TEXTS_PATH, MalformedError, Text, receipt_in, text_in
from rules.messages.handover import Handover

_NOTHING_TO_SAY = '<?xml version="1.0" encoding="UTF-8"?><Response/>'
_MOST_FIELDS = 200

Owners = Collection[str | None]  # merchants' ids, and None for the desk


class _Signed(NamedTuple):
    form: dict[str, str]
    lines: list[Line]


def twilio_router(
    public_url: str | None,
    lines: Sequence[Line],
    take_receipt: Callable[[str, Handover, Owners], None],
    take_text: Callable[[Text, Owners], None],
) -> APIRouter:
    """Until there is a token and a public URL to check against, every request is refused."""
    router = APIRouter(include_in_schema=False)

    async def signed_form(request: Request) -> _Signed:
        form, signature = await _form_of(request), request.headers.get("X-Twilio-Signature")
        # Behind a proxy the request's own scheme and host are not those that Twilio signed.
        query = request.scope["query_string"].decode("latin-1")
        url = f"{public_url}{request.scope['route'].path}{'?' if query else ''}{query}"
        if public_url and signature and (signing := lines_signing(lines, url, form, signature)):
            return _Signed(form, signing)
        raise HTTPException(403, "The signature does not match PARCELDESK_PUBLIC_URL and TWILIO_AUTH_TOKEN.")

    @router.post(RECEIPTS_PATH)
    def receipt(signed: Annotated[_Signed, Depends(signed_form)], attempt: str = "") -> Response:
        try:
            take_receipt(attempt, receipt_in(signed.form), {line.owner for line in signed.lines})
        except MalformedError as error:
            raise HTTPException(400, str(error)) from None
        return Response(status_code=204)

    @router.post(TEXTS_PATH)
    def text(signed: Annotated[_Signed, Depends(signed_form)]) -> Response:
        try:
            take_text(text_in(signed.form), {line.owner for line in lines_texted(signed.lines, signed.form)})
        except MalformedError as error:
            raise HTTPException(400, str(error)) from None
        return Response(_NOTHING_TO_SAY, media_type="text/xml")

    return router


async def _form_of(request: Request) -> dict[str, str]:
    """Blank values are signed too. A body that is no form matches no signature."""
    body = (await request.body()).decode(errors="replace")
    try:
        return dict(parse_qsl(body, keep_blank_values=True, max_num_fields=_MOST_FIELDS))
    except ValueError:
        raise HTTPException(403, "That is not a form that Twilio sends.") from None
