"""One system under `speed.py`: for each line of input it does its work once, and prints seconds and memory.

It runs in the peers' environment too, so each job imports what it needs.
"""

import json
import resource
import sys
import time
from pathlib import Path


def report(seconds):
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]), flush=True)


def serve(work, prepare=lambda: None):
    for _ in sys.stdin:
        material = prepare()
        started = time.perf_counter()
        work(material)
        report(time.perf_counter() - started)


def spacy_parse(scratch):
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger", "parser"])
    sentences = [words for words, _, _ in json.loads((scratch / "test.json").read_text())]
    serve(lambda _: list(nlp.pipe(Doc(nlp.vocab, words=words) for words in sentences)))


def spacy_train(scratch):
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    nlp, examples = spacy.blank("en"), []
    nlp.add_pipe("parser")
    for words, heads, labels in json.loads((scratch / "train.json").read_text()):
        gold = {
            "heads": [head - 1 if head else word for word, head in enumerate(heads)],
            "deps": [label if head else "ROOT" for head, label in zip(heads, labels)],
        }
        examples.append(Example.from_dict(Doc(nlp.vocab, words=words), gold))
    optimiser = nlp.initialize(lambda: examples)
    batches = list(spacy.training.minibatch_by_words(examples, size=1000))
    serve(lambda _: [nlp.update(batch, drop=0.1, sgd=optimiser) for batch in batches])


def udpipe_parse(scratch, beam):
    from ufal import udpipe

    def read(name):
        reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText((scratch / f"{name}.plain.conllu").read_text())
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.push_back(sentence)
        return sentences

    # A network of the default size, trained only briefly: its speed does not depend on its accuracy.
    path = scratch / f"beam{beam}.udpipe"
    method, sample = "morphodita_parsito", udpipe.Sentences()
    for sentence in list(read("train"))[:400]:
        sample.push_back(sentence)
    path.write_bytes(udpipe.Trainer.train(method, sample, udpipe.Sentences(), "none", "none", "iterations=1"))
    model = udpipe.Model.load(str(path))
    serve(
        lambda sentences: [model.parse(s, f"beam_search={beam}") for s in sentences],
        lambda: list(read("test")),
    )


def synsem_parse(scratch, model, given, precision):
    import synsem

    parser, sentences = (
        synsem.Parser.load(model or None, precision or None),
        synsem.read(scratch / "test.conllu"),
    )
    material = [sentence.forms for sentence in sentences] if given == "words" else sentences
    serve(lambda _: parser.parse(material, given))


def synsem_train(scratch, preset):
    import synsem
    from synsem.training.progress import Batches

    started = 0.0

    def between_epochs(event):
        nonlocal started
        if isinstance(event, Batches):
            if event.done == event.total:
                report(time.perf_counter() - started)
        elif sys.stdin.readline():
            started = time.perf_counter()
        else:
            sys.exit()

    sentences = synsem.read(scratch / "train.conllu")
    synsem.train(sentences, sentences[:5], scratch / preset, preset=preset, listener=between_epochs)


if __name__ == "__main__":
    globals()[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])
