"""Keeping users' words and names as text in Markdown, in LaTeX, in spreadsheets and on a terminal."""

import re

_MARKDOWN = re.compile(r"""[\\`*_\[\]<>|&~$@]|(?<=://)|^[#=+-]""")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after the end of a row, these would be read as its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "−": r"\ensuremath{-}",
    }
)
_LIGATURES = re.compile(r"([-,'<>])(?=\1)")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def markdown_text(value: object) -> str:
    """One line that Markdown shows as it is written.

    >>> markdown_text("<b>|x")
    '&#60;b&#62;&#124;x'
    """
    return _MARKDOWN.sub(lambda found: f"&#{ord(found[0] or chr(0x200B))};", " ".join(str(value).split()))


def latex_text(text: str) -> str:
    r"""Text that LaTeX sets as it is written, also at the start of a table's row.

    >>> print(latex_text(r"\input{a_b} 5%"))
    \textbackslash{}input\{a\_b\} 5\%
    """
    return _LIGATURES.sub(r"\g<0>\\kern0pt{}", printable(text).translate(_LATEX))


def spreadsheet_text(text: str) -> str:
    """A CSV field that a spreadsheet does not take for a formula.

    >>> spreadsheet_text("=1+1")
    "'=1+1"
    """
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def printable(text: str) -> str:
    """Without control characters, which steer a terminal and are illegal in SVG."""
    return _CONTROLS.sub("\ufffd", text)
