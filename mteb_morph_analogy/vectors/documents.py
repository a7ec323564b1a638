"""The prose in HTML, XML and JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import chain
from pathlib import Path
from typing import Any

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath

_MARKUP_ENDINGS = {".html", ".htm", ".xhtml", ".xml", ".tei", ".sgml"}
_MARKUP = re.compile(
    r"</[A-Za-z][\w:.-]*>|<(?:br|p|BR|P) ?/?>|<[A-Za-z]+ [\w:-]+=[\"']"  # tags
    r"|&(?:#x?[\dA-Fa-f]+|[A-Za-z]{2,8});"  # escapes
)
_DECLARATION = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_SPARSEST_MARKUP = 5_000
"""Text with fewer than one tag or escape in so many characters is prose that mentions them."""

# Elements of HTML and TEI. Any other element separates words, but does not end a line.
_NOT_PROSE = {"script", "style", "template", "svg", "math", "nav", "rt", "teiheader", "fw", "rdg", "del"}
_REJECTED_CHOICES = {"sic", "orig", "abbr"}
_WITHIN_WORDS = {"b", "i", "em", "strong", "span", "font", "small", "big", "mark", "wbr", "ins", "a"}
_WITHIN_WORDS |= {"hi", "emph", "c", "g", "ex", "add", "supplied", "unclear", "choice", "corr", "reg", "expan"}
_LINES = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "title", "head", "l", "s", "item", "doc", "text"}


class _Prose(HTMLParser):
    """Python's HTML parser also reads XML, and unlike an XML parser it takes fragments and HTML's escapes."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self.skipping: str | None = None
        self.in_choice = False
        self.joining = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        self.in_choice |= tag == "choice"
        if ("break", "no") in attrs:  # TEI's line or page break inside a word
            while self.found and not self.found[-1].strip():
                self.found.pop()
            self.found[-1:] = [text.rstrip().rstrip("-¬") for text in self.found[-1:]]
            self.joining = True
        elif not self.skipping and (tag in _NOT_PROSE or (self.in_choice and tag in _REJECTED_CHOICES)):
            self.skipping = tag
        else:
            self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        self.in_choice &= tag != "choice"
        if self.skipping and tag in (self.skipping, "html"):
            self.skipping = None
        else:
            self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self.skipping and (data := data.lstrip() if self.joining else data):
            self.found.append(data)
            self.joining = False

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        try:
            return super().parse_marked_section(i, report)
        except AssertionError:  # how older Pythons reject a stray "<!["
            return i + len("<![")

    def _separate(self, tag: str) -> None:
        if tag not in _WITHIN_WORDS:
            self.handle_data("\n" if tag in _LINES else " ")


def prose(pieces: Iterable[str], path: StrPath = "") -> Iterator[str]:
    """A document's text without its markup, if its file's ending or its first piece shows that it has any.

    >>> "".join(prose(["<p>les <i>&eacute;</i>paules</p>"])).split(), "".join(prose(["a <b and c> d"]))
    (['les', 'épaules'], 'a <b and c> d')
    """
    pieces = iter(pieces)
    start = next(pieces, "")
    if "<mediawiki" in start[:1000]:
        raise InputError("is a MediaWiki dump, full of wiki markup; use hf:wikimedia/wikipedia:DATE.LANGUAGE", path)
    text: Iterator[str] = chain([start], pieces)
    if _has_markup(start) or (path and _MARKUP_ENDINGS & set(Path(path).suffixes)):
        text = _without_markup(text)
        start = next(text)
        text = chain([start], text)
        if _has_markup(start):  # feeds keep escaped HTML inside their XML
            text = _without_markup(text)
    return text


def _has_markup(text: str) -> bool:
    if "<" not in text and "&" not in text:
        return False
    return bool(_DECLARATION.match(text)) or len(_MARKUP.findall(text)) * _SPARSEST_MARKUP >= len(text)


def _without_markup(pieces: Iterable[str]) -> Iterator[str]:
    parser = _Prose()
    for piece in pieces:
        parser.feed(piece)
        yield "".join(parser.found)
        parser.found.clear()
    parser.close()
    yield "".join(parser.found)


def json_layout(path: Path, start: str) -> str | None:
    """Whether a file that begins so is JSON "lines", one JSON "document", or neither.

    >>> [json_layout(Path("a.txt"), start) for start in ('{"a": 1}\\n', '[{"a": 1}]', '{"p"(x)} is', '[1] See')]
    ['lines', 'document', None, None]
    """
    if {".jsonl", ".ndjson"} & set(path.suffixes):
        return "lines"
    start, named = start.lstrip(), ".json" in path.suffixes
    if not (named or re.match(r'[\[{][\s\[{]*"', start)):
        return None
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(start)
    except json.JSONDecodeError as error:
        # Prose stops being JSON within a few words. A large file is valid until `start` ends.
        if not (named or error.pos > 200 or (error.msg.startswith("Unterminated") and ":" in start[: error.pos])):
            return None
        return "lines" if start[:1] == "{" and "\n" not in start else "document"
    except RecursionError:
        return "document"
    if not named and start[end:].partition("\n")[0].strip():
        return None
    return "lines" if isinstance(value, dict) and "\n" not in start[:end] else "document"


def json_values(text: str, path: Path) -> Iterator[Any]:
    """The JSON values that follow one another in a text."""
    decoder, space, end = json.JSONDecoder(strict=False), re.compile(r"\s*"), 0
    while (gap := space.match(text, end)) and gap.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            problem = f"is not whole JSON ({getattr(error, 'msg', 'nested too deeply')}); export it again"
            raise InputError(problem, path, getattr(error, "lineno", None)) from None
        yield value


def fields(value: Any, key: str | None = None) -> Iterator[tuple[str | None, Any]]:
    """Each plain value in some JSON, with the key that it is under.

    >>> list(fields({"id": 1, "pages": [{"text": ["a", "b"]}]}))
    [('id', 1), ('text', 'a'), ('text', 'b')]
    """
    if isinstance(value, dict):
        for name, item in value.items():
            yield from fields(item, name)
    elif isinstance(value, list):
        for item in value or [None]:
            yield from fields(item, key)
    else:
        yield key, value
