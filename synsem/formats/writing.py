"""Write sentences, and say what the chosen layout could not hold."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from synsem.errors import InputError
from synsem.formats import conllu, shared_tasks
from synsem.formats.limits import MAX_WORDS, TOO_MANY_WORDS
from synsem.formats.reading import Broken, FilePath
from synsem.sentence import Sentence, is_filled


class Layout(NamedTuple):
    write: Callable[[Sentence], str]
    holds: frozenset[str]  # of the things that `_contents` names


def _layout(write: Callable[[Sentence], str], *holds: str) -> Layout:
    return Layout(write, frozenset(holds))


NO_ROLES = "the difference between no role annotation and no predicates"
MARKS = "V and C-V cells beyond the predicate's own"
CONLLU_ONLY = ("DEPS", "MISC", "empty nodes", MARKS)
LAYOUTS = {
    "conllu": _layout(
        conllu.write_conllu, "UPOS", "FEATS", "comments", "ranges", "roles", NO_ROLES, *CONLLU_ONLY
    ),
    "conll09": _layout(shared_tasks.write_conll09, "FEATS", "roles", *shared_tasks.EXTRA_2009),
    "conll08": _layout(shared_tasks.write_conll08, "roles", *shared_tasks.EXTRA_2008),
    "conllx": _layout(conllu.write_conllx, "UPOS", "FEATS", "comments", NO_ROLES, "PHEAD", "PDEPREL"),
    "up1": _layout(conllu.write_up1, "UPOS", "FEATS", "comments", "ranges", "roles"),
}
WRITABLE = tuple(LAYOUTS)


def own_format(sentence: Sentence) -> str:
    """The layout the sentence was read in, or `conllu` where that is read only or has no room for roles."""
    format = sentence.source.format if sentence.source else "conllu"
    return format if format in LAYOUTS and (format != "conllx" or sentence.predicates is None) else "conllu"


def to_text(sentence: Sentence, format: str | None = None) -> str:
    """One sentence with its closing blank line, so that texts can be concatenated."""
    format = format or own_format(sentence)
    if format not in LAYOUTS:
        raise InputError(f"cannot write the format {format!r}; choose from {', '.join(LAYOUTS)}")
    if not 0 < len(sentence) <= MAX_WORDS:
        raise sentence.error(TOO_MANY_WORDS if sentence.forms else "the sentence has no words")
    return LAYOUTS[format].write(_promote_predicted(sentence, format))


def _promote_predicted(sentence: Sentence, format: str) -> Sentence:
    """Where the layout has no place for a predicted column, it takes that of a blank gold one."""
    if not sentence.extra_columns:
        return sentence
    extra = dict(sentence.extra_columns)
    lemmas, xpos, feats = (
        extra.pop(name)
        if name in extra and name not in LAYOUTS[format].holds and not is_filled(gold)
        else gold
        for name, gold in [("PLEMMA", sentence.lemmas), ("PPOS", sentence.xpos), ("PFEAT", sentence.feats)]
    )
    return replace(sentence, lemmas=lemmas, xpos=xpos, feats=feats, extra_columns=extra)


def losses(sentence: Sentence, format: str) -> list[str]:
    """What the sentence has that `format` cannot hold."""
    dropped = [
        name for name in _contents(_promote_predicted(sentence, format)) if name not in LAYOUTS[format].holds
    ]
    if dropped and (source := sentence.source) and source.format == format:
        as_read = {"comments", *([NO_ROLES, MARKS] if source.predicates == sentence.predicates else [])}
        return [name for name in dropped if name not in as_read]
    return dropped


def _contents(sentence: Sentence) -> list[str]:
    present = {
        "UPOS": is_filled(sentence.upos) and is_filled(sentence.xpos),  # alone, it is written as POS
        "FEATS": is_filled(sentence.feats),
        "DEPS": is_filled(sentence.deps),
        "MISC": is_filled(sentence.misc),
        "comments": sentence.comments,
        "ranges": sentence.ranges,
        "empty nodes": sentence.empty_nodes,
        "roles": sentence.predicates,
        MARKS: any(predicate.marks for predicate in sentence.predicates or ()),
        NO_ROLES: sentence.predicates is None,
    }
    return [*(name for name, value in present.items() if value), *sentence.extra_columns]


def write(sentences: Iterable[Sentence | Broken], path: FilePath, format: str | None = None) -> Counter[str]:
    """Write all the sentences or, on an error, leave the file as it was. `-` is standard output.

    The format defaults to the first sentence's own. Returns how many sentences lost each kind of thing.
    """
    with open_output(path) as file:
        return write_stream(sentences, file, format)


def write_stream(
    sentences: Iterable[Sentence | Broken], file: BinaryIO, format: str | None = None
) -> Counter[str]:
    """As `write`, to an open binary file such as `io.BytesIO`."""
    dropped: Counter[str] = Counter()
    for sentence in sentences:
        if isinstance(sentence, Broken):
            format = format or (sentence.format if sentence.format in LAYOUTS else "conllu")
            file.write(sentence.text.encode())
            continue
        format = format or own_format(sentence)
        file.write(to_text(sentence, format).encode(errors="replace"))
        if format != "conllu" or sentence.extra_columns:
            dropped.update(losses(sentence, format))
    return dropped


def describe_losses(dropped: Counter[str]) -> str:
    """One line for what `write` returned; empty when nothing was lost."""
    parts = [f"{name} ({count:,} sentence{'' if count == 1 else 's'})" for name, count in dropped.items()]
    return f"The output format has no place for: {'; '.join(parts)}." if parts else ""


@contextmanager
def open_output(path: FilePath) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is complete, so `path` may also be the input."""
    if str(path) in ("-", "/dev/stdout"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device cannot be replaced
            with open(path, "wb") as file:
                yield file
        else:
            yield from _replace_when_complete(Path(os.path.realpath(path)))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror or error}", str(path)) from None


def _replace_when_complete(target: Path) -> Iterator[BinaryIO]:
    partial = target.with_name(f".synsem-{os.urandom(6).hex()}.part")
    try:
        with open(partial, "xb") as file:
            if target.exists():
                open(target, "ab").close()  # renaming would ignore that the file is read only
                partial.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
