"""Text that stays text in LaTeX, and the document around a figure or a table."""

import re
import unicodedata
from collections.abc import Iterable

# & is given by its code because tikz-dependency takes \& for its column separator.
_SPECIAL = {character: f"\\{character}" for character in "%_#${}"} | {
    "&": r"\symbol{38}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
}


def escape(text: str) -> str:
    visible = (" " if c.isspace() else c for c in unicodedata.normalize("NFC", text))
    plain = "".join(_SPECIAL.get(c, c) for c in visible if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return re.sub(r"([-,])(?=\1)", r"\1{}", plain)  # or -- and ,, would become ligatures


def document(document_class: str, packages: Iterable[str], body: str) -> str:
    """A file that compiles by itself. Where pdflatex has no glyph it prints the code point, and goes on."""
    unusual = sorted({character for character in body if not character.isascii()})
    fallbacks = [
        rf"  \ifcsname u8:\detokenize{{{c}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{{\tiny[U+{ord(c):04X}]}}}}\fi"
        for c in unusual
    ]
    lines = [
        rf"\documentclass{document_class}",
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        r"  \usepackage[T1]{fontenc}\usepackage{lmodern}",
        *fallbacks,
        r"\else",
        r"  \usepackage{fontspec} % for a script other than Latin, add \setmainfont{a font that has it}",
        r"\fi",
        *(rf"\usepackage{package}" for package in packages),
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
