"""The debugger's Download menu."""

import io
from collections.abc import Callable

import streamlit as st

from synsem import formats
from synsem.drawing import diagram, svg_file
from synsem.sentence import Sentence
from synsem.ui.corpora import Corpus
from synsem.ui.debugger.derivation import Derivation
from synsem.ui.text import counted

FORMATS = {"conllu": "CoNLL-U", "conll09": "CoNLL-2009"}


def show_downloads(derivation: Derivation) -> None:
    request, parse = derivation.request, derivation.parse
    corpus = request.corpus
    corrected: dict[int, Sentence] = st.session_state.setdefault("corrected", {}).setdefault(corpus, {})
    if request.corrections:
        corrected[request.number] = parse
    else:
        corrected.pop(request.number, None)

    stem = f"{corpus.name}-{request.number}".replace(" ", "-")
    with st.popover("Download", icon=":material/download:"), st.container(gap=None):
        for format, name in FORMATS.items():
            _button(
                f"This parse as {name}",
                f"{stem}.{format}",
                lambda format=format: formats.to_text(parse, format),
            )
        _button("This parse as an SVG picture", f"{stem}.svg", lambda: svg_file(diagram(parse)))
        own = formats.own_format(request.sentence)
        label = f"The whole corpus, with {counted(len(corrected), 'corrected sentence')}"
        _button(label, f"{corpus.name}.{own}", lambda: _whole(corpus, corrected, own))


def _button(label: str, file_name: str, content: Callable[..., str | bytes]) -> None:
    st.download_button(
        label, content, file_name, "application/octet-stream", on_click="ignore", type="tertiary"
    )


def _whole(corpus: Corpus, corrected: dict[int, Sentence], format: str) -> bytes:
    """Everything else stays as it was read, broken sentences included."""
    file = io.BytesIO()
    formats.write_stream(
        (corrected.get(number, item) for number, item in enumerate(corpus.items, 1)), file, format
    )
    return file.getvalue()
