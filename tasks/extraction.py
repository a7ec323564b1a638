"""The paragraphs of running text in a file, for each format that a recipe can name."""

import bz2
import csv
import html
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from xml.etree import ElementTree

_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_MARKDOWN_NOT_PROSE = re.compile(r"^[ \t]*[#|].*", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKDOWN_MARKS = re.compile(r"[*_`\\]+|^[ \t]*[>-] ", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
_USFM_NOTE = re.compile(r"\\([fx]) .*?\\\1\*")
_USFM_MARKER = re.compile(r"\\[cv] \S+|\\\+?\w+\*?")
_XML_PROSE = {"p", "seg", "l", "sen"}
_XML_NOT_PROSE = {"head", "heading", "note", "authorialNote", "wikicomment", "foreign", "speaker", "stage", "sic", "fw"}


def decode(data: bytes) -> str:
    """UTF-8 text. A damaged byte becomes U+FFFD, and the corpus leaves its paragraph out."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def lines(data: bytes) -> list[str]:
    return decode(data).splitlines()


def wikiextractor(data: bytes) -> list[str]:
    """WikiExtractor's output: paragraphs between <doc> lines."""
    return _TAG.sub("", html.unescape(decode(data))).splitlines()


def markdown(data: bytes) -> list[str]:
    text = _MARKDOWN_NOT_PROSE.sub("", _FRONT_MATTER.sub("", decode(data)))
    text = _MARKDOWN_MARKS.sub("", _TAG.sub("", _MARKDOWN_LINK.sub(r"\1", text)))
    return _BLANK_LINE.split(html.unescape(text))


def usfm(data: bytes) -> list[str]:
    """A Bible's verses, without its notes and markers."""
    return _USFM_MARKER.sub("", _USFM_NOTE.sub("", decode(data))).splitlines()


def csv_bz2(data: bytes) -> list[str]:
    """The first column of a compressed table with a header."""
    return [row[0] for row in csv.reader(io.StringIO(decode(bz2.decompress(data))))][1:]


def xml(data: bytes) -> Iterator[str]:
    """The paragraphs of a TEI document or a statute, without headings, notes and passages marked as foreign."""
    document = ElementTree.fromstring(data)
    for body in document.findall(".//{*}body") or [document]:
        yield from _xml_paragraphs(body)


def _xml_paragraphs(element: ElementTree.Element) -> Iterator[str]:
    for child in element:
        if _name(child) in _XML_PROSE:
            yield _xml_text(child)
        elif _name(child) not in _XML_NOT_PROSE:
            yield from _xml_paragraphs(child)


def _xml_text(element: ElementTree.Element) -> str:
    if _name(element) in _XML_NOT_PROSE or _name(element) == "lb":
        return " "
    text = (element.text or "") + "".join(_xml_text(child) + (child.tail or "") for child in element)
    return f" {text} " if _name(element) in _XML_PROSE else text


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def docx(data: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        document = ElementTree.fromstring(archive.read("word/document.xml"))
    for paragraph in document.iterfind(".//{*}p"):
        runs = (element for element in paragraph.iter() if _name(element) in ("t", "tab", "br"))
        yield "".join(run.text or " " for run in runs)


def provisions(data: bytes) -> Iterator[str]:
    """A statute as JSON, with the text of each of its `provisions` under `content`."""
    for provision in json.loads(data).get("provisions", []):
        yield from (provision.get("content") or "").splitlines()


def json_text(data: bytes) -> list[str]:
    """A document as JSON, with its lines under `text`."""
    return json.loads(data)["text"].splitlines()


FORMATS: dict[str, Callable[[bytes], Iterable[str]]] = {
    reader.__name__: reader
    for reader in (lines, wikiextractor, markdown, usfm, csv_bz2, xml, docx, provisions, json_text)
}
