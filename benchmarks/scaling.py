"""How the bundled model's time and memory grow: with sentence length, with file size and with jobs.

python benchmarks/scaling.py EWT_FOLDER
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import synsem


def seconds(work: Callable[[], object], rounds: int = 5) -> float:
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def command(*arguments: object) -> tuple[float, int]:
    """Seconds from start to exit, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "synsem", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss // 1024


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("ewt", type=Path)
    ewt = options.parse_args().ewt
    train_file = ewt / "en_ewt-up-train.conllu"

    # Commands first: a child's peak memory starts at this process's.
    with tempfile.TemporaryDirectory() as folder:
        one, million = Path(folder, "one.txt"), Path(folder, "million.conllu")
        one.write_text("She sold the old bicycle yesterday.\n")
        million.write_bytes(train_file.read_bytes() * 5)
        command("parse", one)  # compiles, the first time
        print(f"parse one sentence from a cold start: {seconds(lambda: command('parse', one), 3):.2f} s")
        print(f"convert one sentence: {seconds(lambda: command('convert', one, '--from', 'text')):.2f} s")
        small = command("parse", train_file, "--given", "words")
        large, two_jobs = (command("parse", million, "--given", "words", "--jobs", jobs) for jobs in (1, 2))

    parser, train = synsem.Parser.load(), synsem.read(train_file)
    words = sum(map(len, train))
    parser.parse(train[:100])
    in_memory = words / seconds(lambda: parser.parse(train, "words"), 3)
    share = 5 * words / large[0] / in_memory
    print(f"parse {words:,} tokens: {small[0]:.1f} s, {small[1]} MB")
    print(f"parse {5 * words:,} tokens: {large[0]:.1f} s, {large[1]} MB, {share:.0%} of the in-memory rate")
    print(f"with --jobs 2: {two_jobs[0]:.1f} s, {large[0] / two_jobs[0]:.2f} times one job")

    of_25 = [sentence.forms for sentence in train if len(sentence) == 25][:40]
    traced = median(seconds(lambda: parser.trace(forms).steps, 3) for forms in of_25)  # noqa: B023
    print(f"25 words with every state and score: {1000 * traced:.1f} ms")

    text = [form for sentence in train for form in sentence.forms][:5000]
    for length in (10, 30, 100, 300, 1000):
        pieces = [text[start : start + length] for start in range(0, 3000, length)]
        took = seconds(lambda: [parser.parse([piece]) for piece in pieces], 1)  # noqa: B023
        print(f"sentences of {length} words, one at a time: {took / 3000 * 1e6:.0f} microseconds a word")

    dev = synsem.read(ewt / "en_ewt-up-dev.conllu")
    together = parser.parse(dev, "words")
    different = sum(parser.parse(sentence, "words") != [parse] for sentence, parse in zip(dev, together))
    print(f"dev sentences that parse differently alone and in a batch: {different}")


if __name__ == "__main__":
    main()
