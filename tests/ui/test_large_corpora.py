import pytest

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.ui import catalogue
from synsem.ui.corpora import Corpus, Items
from synsem.ui.jobs import Job

ROW = "1\t{}\t_\t_\t_\t_\t{}\troot\t_\t_\n\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "corpus.conllu"
    text = (
        (APP_FOLDER / "sample_data/examples.conllu").read_text()
        + ROW.format("x", 9)
        + ROW.format("É\u2028", 0)
    )
    path.write_text(text, encoding="utf-8", newline="\r\n")
    return path


def test_sentences_read_on_demand_are_those_of_a_plain_read(file):
    def described(item):
        return (str(item.error), item.text) if isinstance(item, formats.Broken) else (item, item.source)

    assert list(map(described, Items(formats.scan(file)))) == list(
        map(described, formats.stream_lenient(file))
    )


def test_a_large_corpus_is_catalogued_in_the_background(file, monkeypatch):
    monkeypatch.setattr(catalogue, "MOST_AT_ONCE", 2)
    corpus = Corpus("large", Items(formats.scan(file)))
    assert catalogue.catalogue(corpus) == ([], [])
    catalogue.keep_filling(corpus)
    assert catalogue._started(corpus)[1].finished.wait(120)
    broken, searchable = catalogue.catalogue(corpus)
    assert [number for number, _ in broken] == [5] and searchable[5].startswith("é")


def test_a_job_shows_previews_only_while_its_end_is_far(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("synsem.ui.jobs.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    job, previews = Job(lambda _: None), []
    for now[0] in range(1, 101):
        job._watched = now[0]
        job.report(now[0] / 100, lambda: previews.append(now[0]))
    assert previews == [1, 5, 21, 85]
