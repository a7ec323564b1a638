"""Keeping users' words and names as text in Markdown, in spreadsheets and on a terminal."""

import re

_MARKDOWN = re.compile(r"""[\\`*_\[\]<>|&~$@]|(?<=://)|^[#=+-]""")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def markdown_text(value: object) -> str:
    """One line that Markdown shows as it is written.

    >>> markdown_text("<b>|x")
    '&#60;b&#62;&#124;x'
    """
    return _MARKDOWN.sub(lambda found: f"&#{ord(found[0] or chr(0x200B))};", " ".join(str(value).split()))


def spreadsheet_text(text: str) -> str:
    """A CSV field that a spreadsheet does not take for a formula.

    >>> spreadsheet_text("=1+1")
    "'=1+1"
    """
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def printable(text: str) -> str:
    """Without control characters, which steer a terminal and are illegal in SVG."""
    return _CONTROLS.sub("\ufffd", text)
