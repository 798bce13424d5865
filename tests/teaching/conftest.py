import pytest

import synsem
from synsem.folders import APP_FOLDER


@pytest.fixture(scope="session")
def figure1():
    return synsem.read(APP_FOLDER / "sample_data/figure1.conll09")[0]


@pytest.fixture(scope="session")
def examples():
    """A self arc, a swap, a non-projective tree and an underivable role graph."""
    return synsem.read(APP_FOLDER / "sample_data/examples.conllu")
