"""Time synsem beside spaCy and UDPipe on one pinned core, taking turns.

    python benchmarks/speed.py EWT_FOLDER --paper-model models/paper

The peers are installed with micromamba into an environment of their own, once.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from platformdirs import user_cache_path

import synsem

WORKER = Path(__file__).with_name("speed_worker.py")
TRAINING_SENTENCES = 8  # one in this many, so that a turn takes seconds


def peers_python(folder: Path) -> Path:
    python = folder / "bin" / "python"
    if not python.exists():
        packages = ["python=3.11", "pip", "spacy", "spacy-model-en_core_web_sm"]
        subprocess.run(
            ["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *packages], check=True
        )
        subprocess.run([python, "-m", "pip", "install", "click", "ufal.udpipe"], check=True)
    return python


def export(sentences: list[synsem.Sentence], scratch: Path, name: str) -> None:
    """For synsem with roles, for UDPipe without, and for spaCy as JSON."""
    synsem.write(sentences, scratch / f"{name}.conllu")
    synsem.write(map(synsem.formats.without_roles, sentences), scratch / f"{name}.plain.conllu")
    rows = [(s.forms, s.heads, s.labels) for s in sentences]
    (scratch / f"{name}.json").write_text(json.dumps(rows))


def compare(title: str, words: int, rounds: int, scratch: Path, workers: dict[str, list]) -> None:
    """The first worker is the one that the others are compared with."""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": one_thread}
    running = {
        name: subprocess.Popen([python, WORKER, scratch, *job], **pipes)
        for name, (python, *job) in workers.items()
    }
    rates, memory = {name: [] for name in workers}, {}
    for turn in range(rounds + 1):
        for name, process in running.items():
            print(file=process.stdin, flush=True)
            seconds, memory[name] = json.loads(process.stdout.readline())
            if turn:  # the first turn warms up
                rates[name].append(words / seconds)
    for process in running.values():
        process.communicate()
    print(f"\n| {title} | tokens/s | ratio | peak MB |\n| --- | ---: | ---: | ---: |")
    reference = next(iter(rates.values()))
    for name, own in rates.items():
        ratio = median(ours / theirs for ours, theirs in zip(own, reference))
        print(f"| {name} | {median(own):,.0f} | {ratio:.2f} | {memory[name]} |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "ewt", type=Path, help="the folder of en_ewt-up-train.conllu and en_ewt-up-test.conllu"
    )
    options.add_argument("--paper-model", help="a model trained with --preset paper")
    options.add_argument("--peers", type=Path, default=user_cache_path("synsem") / "peers")
    options.add_argument("--rounds", type=int, default=5)
    options.add_argument("--only", choices=["parsing", "training"])
    arguments = options.parse_args()

    peer, own = peers_python(arguments.peers), sys.executable
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    test = synsem.read(arguments.ewt / "en_ewt-up-test.conllu")
    train = synsem.read(arguments.ewt / "en_ewt-up-train.conllu")[::TRAINING_SENTENCES]
    parsing = {
        "spaCy: tags and syntax": [peer, "spacy_parse"],
        "UDPipe with its beam: syntax, tags given": [peer, "udpipe_parse", "5"],
        "UDPipe without: syntax, tags given": [peer, "udpipe_parse", "0"],
        "bundled, from words": [own, "synsem_parse", "", "words", ""],
        "bundled, from words, float32": [own, "synsem_parse", "", "words", "float32"],
        "bundled, tags and predicates given": [own, "synsem_parse", "", "predicates", ""],
    }
    if arguments.paper_model:
        parsing["`paper` preset"] = [own, "synsem_parse", arguments.paper_model, "predicates", ""]
        parsing["`paper` preset, float32"] = [
            own,
            "synsem_parse",
            arguments.paper_model,
            "predicates",
            "float32",
        ]
    training = {
        "spaCy's parser": [peer, "spacy_train"],
        "`paper` preset": [own, "synsem_train", "paper"],
        "`default` preset": [own, "synsem_train", "default"],
    }
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        export(test, scratch, "test")
        export(train, scratch, "train")
        if arguments.only != "training":
            compare("parsing", sum(map(len, test)), arguments.rounds, scratch, parsing)
        if arguments.only != "parsing":
            compare("training", sum(map(len, train)), min(arguments.rounds, 3), scratch, training)


if __name__ == "__main__":
    main()
