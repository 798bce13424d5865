"""A workspace: any number of corpora, and everyone's work on them, in one file."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from synsem.annotation import database
from synsem.annotation.desk import Desk
from synsem.annotation.draft import LAYERS, Scheme
from synsem.annotation.entries import BY_IMPORT, EVERYONE
from synsem.errors import InputError
from synsem.folders import data_folder
from synsem.sentence import Sentence

FILE_NAME = "workspace.sqlite"
DEFAULT_ANNOTATOR = "me"
LONGEST_NAME = 200


@dataclass(frozen=True, init=False)
class Workspace:
    """The file is made by the first import."""

    path: Path

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        object.__setattr__(self, "path", Path(path) if path else data_folder() / FILE_NAME)

    def corpora(self) -> list[str]:
        if database.is_empty(self.path):
            return []
        with database.transaction(self.path) as tables:
            return [name for (name,) in tables.execute("SELECT name FROM corpus ORDER BY id")]

    def annotators(self, corpus: str) -> list[str]:
        """Those who have imported or edited something in the corpus."""
        names = [EVERYONE]
        with database.transaction(self.path) as tables:
            # Hopping along the index from name to name does not read every sentence's row.
            query = """SELECT min(annotator) FROM annotation
                       WHERE corpus = (SELECT id FROM corpus WHERE name = ?) AND annotator > ?"""
            while name := tables.execute(query, (corpus, names[-1])).fetchone()[0]:
                names.append(name)
        return names[1:]

    def desk(self, corpus: str | None = None, annotator: str | None = None) -> Desk:
        """One annotator's work on one corpus. Either may be left out where there is only one."""
        corpora = self.corpora()
        if not corpora:
            raise InputError("nothing has been imported into this workspace", str(self.path))
        if corpus is None and len(corpora) == 1:
            corpus = corpora[0]
        if corpus is None or corpus not in corpora:
            problem = "say which corpus with --corpus" if corpus is None else f"there is no corpus {corpus!r}"
            raise InputError(f"{problem}; the workspace has {', '.join(corpora)}", str(self.path))
        if annotator is None:
            names = self.annotators(corpus) or [DEFAULT_ANNOTATOR]
            if len(names) > 1 and DEFAULT_ANNOTATOR not in names:
                raise InputError(f"say whose work with --annotator: {', '.join(names)}", str(self.path))
            annotator = names[0] if len(names) == 1 else DEFAULT_ANNOTATOR
        with database.transaction(self.path) as tables:
            row = tables.execute("SELECT * FROM corpus WHERE name = ?", (corpus,)).fetchone()
        scheme = Scheme(LAYERS[row["layers"]], bool(row["single_root"]))
        return Desk(self.path, row["id"], corpus, checked_name(annotator), scheme)

    def accepted(self, corpus: str | None = None, annotator: str | None = None) -> list[Sentence]:
        """The gold sentences, in the corpus's order."""
        return [part.sentence for entry in self.desk(corpus, annotator).accepted() for part in entry.parts]

    def latest(self) -> tuple[str, str] | None:
        """The corpus and the annotator of the last edit."""
        with database.transaction(self.path) as tables:
            query = f"""SELECT name, annotator FROM revision JOIN corpus ON corpus.id = revision.corpus
                        WHERE NOT {BY_IMPORT} ORDER BY revision.id DESC LIMIT 1"""
            row = tables.execute(query).fetchone()
        return tuple(row) if row else None

    def remove(self, corpus: str) -> None:
        """Delete a corpus with everyone's work on it."""
        number = self.desk(corpus, DEFAULT_ANNOTATOR).corpus
        with database.transaction(self.path, writes=True) as tables:
            for table in ("setting", "annotation", "revision", "imported", "sentence"):
                tables.execute(f"DELETE FROM {table} WHERE corpus = ?", (number,))
            tables.execute("DELETE FROM corpus WHERE id = ?", (number,))


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name.isprintable() or not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a name has 1 to {LONGEST_NAME} printable characters")
    return name
