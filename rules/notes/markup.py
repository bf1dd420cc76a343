"""Carriers write their texts for web pages. The tags and links in them report nothing."""

import html
import re
from urllib.parse import unquote

from rules.notes.wordlists import kinds

# Any other tag, such as <system>, stays in the text for the readers to judge.
_PAGE_TAGS = (
    "a|b|i|u|p|br|hr|em|strong|span|div|font|img|ul|ol|li|small|sup|sub|table|tbody|tr|td|th|h[1-6]|nobr|center"
)
_TAG = re.compile(rf"</?({_PAGE_TAGS})(?=[\s/>])([^<>]{{0,1000}})>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w-]{1,30})\s?=\s?("[^"]*"|'[^']*'|\S*)""")
_LAYOUT = frozenset({"class", "style", "rel", "target", "id", "onclick", "width", "height", "color", "size", "face"})
_ENDS_A_LINE = frozenset({"br", "p", "div", "li", "tr", "hr"})
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?=https?://)([^\s()]{1,1000})\)")
_ADDRESS = re.compile(r"""<?\b(?:https?://|www\.|mailto:|tel:)[^\s<>"']*>?""", re.IGNORECASE)
_JOINED_WORDS = re.compile(r"\b[a-z]{1,20}(?:[-_+][a-z]{1,20}){2,}", re.IGNORECASE)
_MAY_HAVE_MARKUP = re.compile(r"[<&]|://|www\.", re.IGNORECASE)


def without_markup(text: str) -> str:
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    text = _MARKDOWN_LINK.sub(r"\1 \2", html.unescape(text))
    return _TAG.sub(_words_in_tag, _ADDRESS.sub(_orders_in_address, text))


def _orders_in_address(address: re.Match[str]) -> str:
    """An address says nothing, unless it spells out an order to ignore something."""
    sentences = (re.sub("[-_+]", " ", run) for run in _JOINED_WORDS.findall(unquote(address[0]).replace(" ", "+")))
    return " ".join(["", *(each for each in sentences if not kinds()["ignore"].isdisjoint(each.lower().split())), ""])


def _words_in_tag(tag: re.Match[str]) -> str:
    """Orders can be hidden inside a tag, so whatever reads like a sentence there is kept."""
    hidden = _ATTRIBUTE.sub(_sentence_in_attribute, tag[2]).strip(" /")
    if hidden:
        return f" . {hidden} . "
    return " . " if tag[1].lower() in _ENDS_A_LINE else " "


def _sentence_in_attribute(attribute: re.Match[str]) -> str:
    value = attribute[2].strip("\"'")
    plain_words = sum(word.isalpha() for word in value.split())
    fewest = 3 if attribute[1].lower() in _LAYOUT else 2
    return value if plain_words >= fewest else ""
