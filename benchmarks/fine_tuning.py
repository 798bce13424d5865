"""Rename one label in 200 sentences, fine-tune on them, and see what that costs the other labels.

python benchmarks/fine_tuning.py TRAIN DEV [--model M] [--seed N] [--labels obj advcl ARG1]

The sentences are drawn from TRAIN, with 40 more to pick the epoch. DEV is used only for the scores.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import synsem
from synsem.parser.parser import BUNDLED_MODEL
from synsem.scoring.scores import harmonic_mean, percent
from synsem.sentence import Sentence

SENTENCES, HELD_OUT = 200, 40
NEW_NAME = "renamed"


def renamed(sentence: Sentence, old: str) -> Sentence:
    def name(label: str) -> str:
        return NEW_NAME if label == old else label

    predicates = sentence.predicates and tuple(
        p._replace(roles=tuple((word, name(label)) for word, label in p.roles)) for p in sentence.predicates
    )
    return replace(sentence, labels=tuple(map(name, sentence.labels)), predicates=predicates)


def scores(gold: Sequence[Sentence], parses: Sequence[Sentence], label: str) -> tuple[float, float, float]:
    """The label's F1, LAS on the words with another label, and semantic F1."""
    wanted, found = (
        {(n, arc) for n, s in enumerate(corpus) for arc in s.dependencies + s.roles if arc.label == label}
        for corpus in (gold, parses)
    )
    right = len(wanted & found)
    others = [
        arc == guess
        for sentence, parse in zip(gold, parses)
        for arc, guess in zip(sentence.dependencies, parse.dependencies)
        if arc.label != label
    ]
    return (
        harmonic_mean(percent(right, len(found)), percent(right, len(wanted))),
        percent(sum(others), len(others)),
        synsem.evaluate(gold, parses).semantic_f1,
    )


def fine_tune(model: Path, sentences: list[Sentence], folder: Path) -> float:
    """The CPU seconds of the whole command."""
    synsem.write(sentences[:SENTENCES], folder / "train")
    synsem.write(sentences[SENTENCES:], folder / "dev")
    files = [f"--{name}={folder / name}" for name in ("train", "dev", "out")]
    before = os.times()
    command = [sys.executable, "-m", "synsem", "train", *files, f"--start-from={model}"]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("train")
    options.add_argument("dev")
    options.add_argument("--model", type=Path, default=BUNDLED_MODEL)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--labels", nargs="+", default=["obj", "amod", "advcl", "xcomp", "ARG1"])
    chosen = options.parse_args()
    sample = random.Random(chosen.seed).sample(synsem.read(chosen.train), SENTENCES + HELD_OUT)
    dev = synsem.read(chosen.dev)
    parses = synsem.Parser.load(chosen.model).parse(dev)

    print("| renamed | CPU seconds | its F1 | LAS of other labels | semantic F1 |\n" + "| --- " * 5 + "|")
    for label in chosen.labels:
        with tempfile.TemporaryDirectory() as folder:
            seconds = fine_tune(chosen.model, [renamed(s, label) for s in sample], Path(folder))
            tuned = synsem.Parser.load(Path(folder, "out")).parse(dev)
        pairs = zip(scores(dev, parses, label), scores([renamed(s, label) for s in dev], tuned, NEW_NAME))
        cells = " | ".join(f"{before:.2f} → {after:.2f}" for before, after in pairs)
        print(f"| {label} | {seconds:.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
