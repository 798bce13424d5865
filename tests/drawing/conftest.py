import pytest

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.transitions import oracle_trace


@pytest.fixture
def figure3():
    return oracle_trace(formats.read(APP_FOLDER / "sample_data/figure1.conll09")[0])


@pytest.fixture
def examples():
    return {
        sentence.sent_id: sentence for sentence in formats.read(APP_FOLDER / "sample_data/examples.conllu")
    }
