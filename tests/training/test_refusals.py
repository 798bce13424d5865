from dataclasses import replace

import pytest

import synsem
from synsem import InputError, Sentence
from tests.toys import toy_corpus

TOYS = toy_corpus(2)


@pytest.mark.parametrize(
    ("variant", "dev", "missing"),
    [
        ("joint", Sentence.from_words(TOYS[0].forms), "heads or predicates"),
        ("syntax", replace(TOYS[0], heads=(None,) * len(TOYS[0])), "heads"),
        ("semantics", replace(TOYS[0], predicates=None), "predicates"),
        ("hybrid", replace(TOYS[0], predicates=None), "predicates"),
    ],
)
def test_a_dev_file_that_cannot_rank_the_epochs_is_refused(tmp_path, variant, dev, missing):
    with pytest.raises(InputError, match=f"have no {missing} to choose"):
        synsem.train(TOYS, [dev], tmp_path, variant=variant)


@pytest.mark.parametrize("name", ["checkpoint.new", "model.json.new"])
def test_a_failed_write_names_the_folder(train_toy, tmp_path, name):
    (tmp_path / name).mkdir()
    with pytest.raises(InputError, match="cannot write the model here"):
        train_toy(TOYS, tmp_path, epochs=1)


def test_options_that_cannot_be_followed_are_refused(train_toy, tmp_path):
    with pytest.raises(InputError, match="no variant 'Joint'"):
        train_toy(TOYS, variant="Joint")
    with pytest.raises(InputError, match="the seed must"):
        train_toy(TOYS, seed=2**64)
    train_toy(TOYS, tmp_path, epochs=1)
    with pytest.raises(InputError, match="leave out --preset"):
        train_toy(TOYS, start_from=tmp_path, preset="paper")
