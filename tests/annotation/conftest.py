import pytest

from synsem import formats
from synsem.annotation import Assistant, Workspace, import_sentences


@pytest.fixture(scope="session")
def assistant():
    from synsem import Parser

    return Assistant(Parser.load())


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "work.sqlite")


@pytest.fixture
def imported(workspace):
    """`imported(sentences or text, **options)` imports them as the corpus "c", and returns the desk."""

    def run(items, **options):
        if isinstance(items, str):
            items = formats.read_bytes_lenient(items.encode(), "file", allow_text=True)
        import_sentences(workspace, "c", items, **options)
        return workspace.desk("c", options.get("annotator", "me"))

    return run
