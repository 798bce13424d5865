"""Count the corrections that a simulated annotator needs, with re-decoding and without.

    python benchmarks/annotation.py en_ewt-up-dev.conllu [--given words] [--model M] [--every N]

The annotator starts from the model's parse and fixes the first wrong arc until the sentence is right: the
tree from left to right, then each predicate's sense, missing roles and extra roles. Every fix counts as one.
"""

import argparse
import statistics
import time
from collections import Counter
from dataclasses import replace

import synsem
from synsem.annotation import Assistant, Draft, Editor, Scheme
from synsem.annotation.draft import LAYERS, facts, without_layers
from synsem.scoring import same_sense
from synsem.sentence import BLANK, Predicate, Sentence
from synsem.transitions import ANY, Goal


def first_fix(parse: Sentence, gold: Sentence) -> Goal | None:
    has, wanted = set(facts(parse)), set(facts(gold))
    for arc in gold.dependencies:
        if (fix := Goal("dependency", *arc)) not in has:
            return fix
    for word in sorted({*gold.senses, *parse.senses}) if gold.predicates is not None else ():
        if word not in gold.senses:
            return Goal("sense", word, word, ANY, present=False)
        if word not in parse.senses or not same_sense(gold.senses[word], parse.senses[word]):
            return Goal("sense", word, word, gold.senses[word])
        for fix in sorted(wanted - has):
            if fix[:2] == ("role", word):
                return fix
        for extra in sorted(has - wanted):
            if extra[:2] == ("role", word):
                return extra._replace(label=ANY, present=False)
    return None


def unparsed(gold: Sentence, given: str) -> Draft:
    sentence = Sentence.from_words(gold.forms) if given == "words" else without_layers(gold, LAYERS["both"])
    if given == "predicates" and gold.predicates:
        sentence = replace(sentence, predicates=tuple(Predicate(word, BLANK) for word in gold.senses))
    elif given == "predicates":
        sentence = replace(sentence, predicates=gold.predicates)
    return Draft.of(sentence, Scheme(LAYERS["syntax" if gold.predicates is None else "both"]))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold")
    options.add_argument("--given", choices=["words", "tags", "predicates"], default="predicates")
    options.add_argument("--model")
    options.add_argument("--every", type=int, default=1, help="use every Nth sentence")
    arguments = options.parse_args()

    assistant = Assistant(synsem.Parser.load(arguments.model))
    counts: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    seconds = []
    for gold in synsem.read(arguments.gold)[:: arguments.every]:
        suggestion = assistant.suggest(unparsed(gold, arguments.given))
        for redecodes, count in counts.items():
            editor, draft = Editor(assistant, redecodes), suggestion
            while fix := first_fix(draft.sentence, gold):
                start = time.process_time()
                draft = editor.pin(draft, fix).draft
                if redecodes and 20 <= len(gold) <= 30:
                    seconds.append(time.process_time() - start)
                count.update([fix.kind, "all"])

    print(f"{'':12}{'without':>9}{'with':>9}{'fewer':>9}")
    for kind in ("dependency", "sense", "role", "all"):
        without, with_ = counts[False][kind], counts[True][kind]
        print(f"{kind:12}{without:9,}{with_:9,}{1 - with_ / max(without, 1):9.1%}")
    print(f"Decoding again, 20 to 30 words: {1000 * statistics.median(seconds):.0f} ms of CPU (median)")


if __name__ == "__main__":
    main()
