"""The report's tables as a LaTeX document, in which words and names stay text."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from mteb_morph_analogy.report.grids import LEGEND, Grid, Model, cell_text
from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.summary import summary
from mteb_morph_analogy.text.markup import latex_text

_LINES = 50
"""As many as fit a page beside a heading and a caption. A longer table is set in parts."""
_LONG_TEXT = 45
"""A column with a longer cell wraps, at about this many characters."""
_MAIN_FONT_SCRIPTS = ("LATIN", "MODIFIER", "MICRO", "FEMININE", "MASCULINE")

_PREAMBLE = r"""% pdflatex compiles this, but shows the letters of other scripts by their code points.
% lualatex sets them in the Noto Sans font of their script. To move a table to a paper, take the lines down to
% \begin{document} that the paper lacks.
\documentclass{article}
\usepackage[a4paper,margin=2.5cm]{geometry}
\usepackage{array,booktabs,graphicx,iftex}
\ifLuaTeX
  \usepackage{fontspec}
  \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{}
  \newcommand{\inscript}[3]{\mbox{\textdir #2\relax
    \IfFontExistsTF{Noto Sans #1}{\fontspec{Noto Sans #1}[Renderer=HarfBuzz,Script=#1]}{}#3}}
\else
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand{\inscript}[3]{#3}
\fi
\newcommand{\codepoint}[2]{\ifPDFTeX\ifcsname u8:\detokenize{#2}\endcsname\else
  \DeclareUnicodeCharacter{#1}{\allowbreak{\tiny[U+#1]}}\fi\fi}
\newcommand{\stacked}[3]{\begin{tabular}[#1]{@{}#2@{}}#3\end{tabular}}
\newcommand{\fitted}[1]{\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
"""


def as_latex(report: Report) -> str:
    tables = [table for grid in summary(report, sections=True) for part in grid.parts() for table in _tables(part)]
    body = "\n\n".join([*[_text(LEGEND)] * bool(report.scores), *tables])
    fallbacks = "".join(f"\\codepoint{{{ord(c):04X}}}{{{c}}}\n" for c in sorted(set(body)) if not c.isascii())
    return f"{_PREAMBLE}{fallbacks}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _tables(grid: Grid) -> Iterator[str]:
    """Floats that span both columns of a paper, and shrink if they are wider still."""
    _, *texts = grid.texts()
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    header = [_heading(cell, grid.wide) for cell in grid.header]
    rows = [[_text(text) for text in row] for row in texts]
    caption = _text(" ".join(filter(None, [f"{grid.title}.", grid.about, *grid.notes])))
    size = max(_LINES // -(-max(widths) // _LONG_TEXT), 1)
    for start in range(0, len(rows), size):
        lines = [
            r"\begin{table*}[htbp]\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\fitted{{\begin{{tabular}}{{{''.join(map(_column, grid.figures, widths))}}}",
            rf"\toprule {' & '.join(header)} \\ \midrule",
            *(" & ".join(row) + r" \\" for row in rows[start : start + size]),
            r"\bottomrule\end{tabular}}",
            rf"\caption{{{caption}}}",
            r"\end{table*}",
        ]
        yield "\n".join(lines)


def _heading(cell: str | Model, upright: bool) -> str:
    """A model's name is broken into lines, and set upright among many."""
    if not isinstance(cell, Model):
        return _text(cell)
    lines = r"\\".join(map(_text, wrap(cell_text(cell), 22 if upright else 14, break_long_words=False)))
    return rf"\rotatebox{{90}}{{\stacked{{c}}{{l}}{{{lines}}}}}" if upright else rf"\stacked{{b}}{{r}}{{{lines}}}"


def _column(figures: bool, width: int) -> str:
    return "r" if figures else "l" if width <= _LONG_TEXT else r">{\raggedright\arraybackslash}p{22em}"


def _text(text: str) -> str:
    """Each run of letters that needs a font of its own is wrapped in `\\inscript`."""
    pieces = []
    for script, run in groupby(" ".join(text.split()), _script):
        letters = "".join(run)
        direction = "TRT" if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters) else "TLT"
        escaped = latex_text(letters)
        pieces.append(rf"\inscript{{{script}}}{{{direction}}}{{{escaped}}}" if script else escaped)
    return "".join(pieces)


def _script(character: str) -> str:
    """Such as Hebrew; nothing for what the main font has."""
    script = unicodedata.name(character, "").partition(" ")[0]
    is_letter = unicodedata.category(character)[0] in "LM" and script.isalpha()
    return script.title() if is_letter and script not in (*_MAIN_FONT_SCRIPTS, "COMBINING") else ""
