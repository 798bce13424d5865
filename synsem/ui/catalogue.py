"""What takes a pass over a whole corpus to know. A large one's is filled in while the page is in use."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from synsem.errors import InputError
from synsem.formats import Broken
from synsem.ui.corpora import Corpus
from synsem.ui.jobs import Job

MOST_AT_ONCE = 5000  # sentences, which take a quarter of a second


class Catalogue(NamedTuple):
    broken: list[tuple[int, InputError]]  # with the sentences' numbers
    searchable: list[str]  # each sentence's text and id, case-folded


def catalogue(corpus: Corpus) -> Catalogue:
    """As far as it has come."""
    return _started(corpus)[0]


def keep_filling(corpus: Corpus) -> None:
    """Shows a bar until the catalogue is complete."""
    if job := _started(corpus)[1]:
        job.latest("Checking")


@lru_cache(maxsize=16)
def _started(corpus: Corpus) -> tuple[Catalogue, Job[Catalogue] | None]:
    found, total = Catalogue([], []), len(corpus.items)

    def fill(report: Callable[[float], object]) -> Catalogue:
        done = len(found.searchable)  # an abandoned job is started again
        for number in range(done + 1, total + 1):
            item = corpus.items[number - 1]
            if isinstance(item, Broken):
                found.broken.append((number, item.error))
            found.searchable.append(
                "" if isinstance(item, Broken) else f"{item.text} {item.sent_id or ''}".casefold()
            )
            report(number / total)
        return found

    if total <= MOST_AT_ONCE:
        return fill(lambda _: None), None
    return found, Job(lambda job: fill(job.report), found)
