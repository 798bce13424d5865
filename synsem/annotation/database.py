"""The workspace's SQLite file. docs/annotating.md describes it; every later version must open version 1."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from synsem.errors import InputError

APPLICATION_ID = 0x73796E73  # "syns"
VERSION = 1
PATIENCE_S = 2.0  # for a file that another program has locked

SCHEMA = """
CREATE TABLE corpus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    layers TEXT NOT NULL,  -- syntax, roles or both
    single_root INTEGER NOT NULL,
    scored_by TEXT NOT NULL DEFAULT ''  -- the model behind sentence.confidence
);
CREATE TABLE sentence (
    corpus INTEGER NOT NULL REFERENCES corpus,
    number INTEGER NOT NULL,
    sent_id TEXT,
    words TEXT NOT NULL,  -- with tabs between them
    text TEXT NOT NULL,
    error TEXT,  -- why it could not be read
    confidence REAL NOT NULL DEFAULT 2,  -- 2 until a model has scored it
    PRIMARY KEY (corpus, number)
) WITHOUT ROWID;
CREATE INDEX least_sure ON sentence (corpus, confidence, number);
CREATE INDEX broken ON sentence (corpus, error) WHERE error IS NOT NULL;
CREATE TABLE imported (
    corpus INTEGER NOT NULL REFERENCES corpus,
    number INTEGER NOT NULL,
    annotator TEXT NOT NULL,  -- empty for a draft that everyone starts from
    is_gold INTEGER NOT NULL,
    status TEXT NOT NULL,  -- that it starts with
    format TEXT NOT NULL,
    conll TEXT NOT NULL,
    PRIMARY KEY (corpus, number, annotator)
);
CREATE TABLE revision (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- 0 stands for the import
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    number INTEGER NOT NULL,
    last INTEGER NOT NULL,  -- the last sentence that is joined to this one
    undo INTEGER,  -- the revisions that undo and redo bring back
    redo INTEGER,
    edit TEXT UNIQUE,  -- an edit that is sent twice is made once
    parts TEXT  -- JSON, or null for the import
);
CREATE TABLE annotation (
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    number INTEGER NOT NULL,
    revision INTEGER NOT NULL,  -- the current one; the other columns are copied from it
    last INTEGER NOT NULL,
    status TEXT NOT NULL,
    text TEXT,
    note TEXT,
    PRIMARY KEY (corpus, annotator, number)
) WITHOUT ROWID;
CREATE INDEX by_status ON annotation (corpus, annotator, status);
CREATE INDEX joined ON annotation (corpus, annotator, number, last) WHERE last > number;
CREATE TABLE setting (
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    name TEXT NOT NULL,
    value,
    PRIMARY KEY (corpus, annotator, name)
) WITHOUT ROWID;
"""

CAUSES = {
    "SQLITE_BUSY": "another program has locked the workspace",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the workspace cannot be read or written; is the disk full?",
    "SQLITE_READONLY": "the workspace is read only",
    "SQLITE_CANTOPEN": "the workspace cannot be opened",
    "SQLITE_NOTADB": "this is not a synsem workspace, or it is damaged",
}


class StorageError(InputError):
    """The workspace could not be read or written. The same request may work later."""


@contextmanager
def transaction(path: Path, *, writes: bool = False, creates: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk when the block ends. A connection of its own suits any thread."""
    try:
        if creates:
            path.parent.mkdir(parents=True, exist_ok=True)
        address = f"{path.absolute().as_uri()}?mode={'rwc' if creates else 'rw'}"
        with closing(
            sqlite3.connect(address, timeout=PATIENCE_S, isolation_level=None, uri=True)
        ) as database:
            database.row_factory = sqlite3.Row
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE" if writes or creates else "BEGIN")
            _check_version(database, path, creates)
            yield database
            database.execute("COMMIT")
    except OSError as error:
        raise StorageError(f"cannot make the workspace: {error.strerror}", str(path)) from None
    except sqlite3.ProgrammingError, sqlite3.IntegrityError:
        raise
    except sqlite3.DatabaseError as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise StorageError(CAUSES.get(code, f"the workspace is damaged ({error})"), str(path)) from None


def is_empty(path: Path) -> bool:
    """Whether there is no workspace yet. A first import that fails leaves a file of no bytes."""
    try:
        return not path.stat().st_size and path.is_file()  # `exists` would deny a file in a locked folder
    except FileNotFoundError, NotADirectoryError:
        return True
    except OSError as error:
        raise StorageError(f"cannot open the workspace: {error.strerror}", str(path)) from None


def _check_version(database: sqlite3.Connection, path: Path, creates: bool) -> None:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if creates and not (application or tables or path.stat().st_size):
        marks = f"PRAGMA application_id = {APPLICATION_ID};\nPRAGMA user_version = {VERSION};\n"
        for statement in (marks + SCHEMA).split(";\n"):
            database.execute(statement)
    elif application != APPLICATION_ID:
        raise StorageError("this is not a synsem workspace", str(path))
    elif version > VERSION:
        cause = f"the workspace has format {version}, and this synsem reads up to {VERSION}: upgrade synsem"
        raise StorageError(cause, str(path))
