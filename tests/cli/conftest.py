import io
import sys
from typing import NamedTuple

import pytest

from synsem.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def synsem(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Result(exit.value.code, *capsys.readouterr())

    return run
