"""The debugger's Download menu."""

import io
from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem import formats
from synsem.drawing import parse_dot
from synsem.drawing.exports import EXPORTS, export
from synsem.drawing.figures import parse_figure, parse_svg
from synsem.drawing.tikz import figure_tikz
from synsem.sentence import Sentence
from synsem.transitions import Trace
from synsem.ui import page
from synsem.ui.corpora import Corpus
from synsem.ui.debugger.derivation import Derivation
from synsem.ui.downloading import download_button
from synsem.ui.text import counted, escape

MENU = "downloads"
FORMATS = {"conllu": "CoNLL-U", "conll09": "CoNLL-2009"}
STEP_EXPORTS = {"svg": "SVG", "tikz": "TikZ", "dot": "Composition tree (DOT)"}
DERIVATION_EXPORTS = {"html": "Offline page", "latex": "LaTeX", "markdown": "Markdown", "csv": "CSV"}


def show_downloads(derivation: Derivation, step: int) -> None:
    request, parse, trace = derivation.request, derivation.parse, derivation.trace
    corpus = request.corpus
    corrected = _corrected_so_far(derivation)
    stem = f"{corpus.name}-{request.number}".replace(" ", "-")
    own = formats.own_format(request.sentence)
    with st.popover("Download", icon=":material/download:", key=MENU), st.container(gap="xsmall", width=520):
        with _row("This parse"):
            for format, name in FORMATS.items():
                dropped = formats.describe_losses(Counter(formats.losses(parse, format)))
                text = partial(formats.to_text, parse, format)
                _button(name, text, f"{stem}.{format}", escape(dropped) or None)
            if parse.has_syntax and parse.predicates is not None:
                text = partial(formats.to_text, formats.without_roles(parse), "conllu")
                _button("Without roles", text, f"{stem}-syntax.conllu", "Plain CoNLL-U, as UD's tools expect")
        with _row("Its picture"):
            _button("SVG", partial(parse_svg, parse), f"{stem}.svg")
            _button("TikZ", lambda: figure_tikz(parse_figure(parse)), f"{stem}.tex")
            _button("Role graph (DOT)", lambda: parse_dot(parse, syntax=False), f"{stem}-roles.dot")
        step = min(step, len(trace.actions))
        with _row(f"Step {step}"):
            for format, name in STEP_EXPORTS.items():
                file_name = f"{stem}-step-{step}{EXPORTS[format].suffix}"
                download_button(
                    name, partial(export, trace, format, step), file_name, key=f"download-step-{format}"
                )
        with _row("The derivation"):
            for format, name in DERIVATION_EXPORTS.items():
                _button(name, partial(_exported, trace, format), f"{stem}-derivation{EXPORTS[format].suffix}")
        label = "The whole corpus" + f", with {counted(len(corrected), 'corrected sentence')}" * bool(
            corrected
        )
        _button(label, lambda: _whole(corpus, corrected, own), f"{corpus.name}.{own}")


def _corrected_so_far(derivation: Derivation) -> dict[int, Sentence]:
    """The corpus's sentences that were corrected in this tab, by number, in the layers that they had."""
    request, parse = derivation.request, derivation.parse
    kept = st.session_state.setdefault("corrected", {}).setdefault(request.corpus, {})
    if request.corrections:
        is_plain_treebank = request.sentence.has_syntax and request.sentence.predicates is None
        kept[request.number] = request.follow, formats.without_roles(parse) if is_plain_treebank else parse
    elif request.number in kept and kept[request.number][0] == request.follow:
        del kept[request.number]
    return {number: sentence for number, (_, sentence) in kept.items()}


def _row(title: str) -> DeltaGenerator:
    row = page.row()
    row.text(title, width=100)
    return row


def _exported(trace: Trace, format: str) -> bytes:
    return export(trace, format).encode("utf-8-sig" if format == "csv" else "utf-8")  # the mark is for Excel


def _button(label: str, make: Callable[[], str | bytes], file_name: str, tip: str | None = None) -> None:
    """The key leaves the file's name out, so that the button stays in place when that changes."""
    download_button(label, make, file_name, help=tip, key=f"download-{label}")


def _whole(corpus: Corpus, corrected: dict[int, Sentence], format: str) -> bytes:
    """Everything else stays as it was read, broken sentences included."""
    file = io.BytesIO()
    formats.write_stream(
        (corrected.get(number, item) for number, item in enumerate(corpus.items, 1)), file, format
    )
    return file.getvalue()
