"""Count the corrections that a simulated annotator needs, with re-decoding and without.

    python benchmarks/annotation.py en_ewt-up-dev.conllu [--given words] [--model M] [--every N]

By arc, the annotator starts from the model's parse and fixes the first wrong arc until the sentence is right:
the tree from left to right, then each predicate's sense, missing roles and extra roles. By action, they fix
which words are predicates, then the first wrong action, and by arc whatever no action can build. A third
fixes arcs in random order. Every fix counts as one, and all are compared with fixing arcs without
re-decoding.
"""

import argparse
import gc
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import synsem
from synsem.annotation import Assistant, Draft, Editor, Scheme
from synsem.annotation.draft import LAYERS, facts, without_layers
from synsem.scoring import same_sense
from synsem.sentence import BLANK, Predicate, Sentence
from synsem.transitions import ANY, Action, Goal, Oracle, State, Transition


def fixes_needed(parse: Sentence, gold: Sentence) -> Iterator[Goal]:
    """In reading order."""
    has, wanted = set(facts(parse)), set(facts(gold))
    yield from (fix for arc in gold.dependencies if (fix := Goal("dependency", *arc)) not in has)
    for word in sorted({*gold.senses, *parse.senses}) if gold.predicates is not None else ():
        if word not in gold.senses:
            yield Goal("sense", word, word, ANY, present=False)
            continue
        if word not in parse.senses or not same_sense(gold.senses[word], parse.senses[word]):
            yield Goal("sense", word, word, gold.senses[word])
        missing = [fix for fix in sorted(wanted - has) if fix[:2] == ("role", word)]
        yield from missing
        for extra in sorted(has - wanted):
            if extra[:2] == ("role", word) and all(extra[:3] != fix[:3] for fix in missing):
                yield extra._replace(label=ANY, present=False)


def first_fix(parse: Sentence, gold: Sentence) -> Goal | None:
    return next(fixes_needed(parse, gold), None)


def any_fix(parse: Sentence, gold: Sentence) -> Goal | None:
    fixes = list(fixes_needed(parse, gold))
    return random.Random(f"{gold.forms}{fixes}").choice(fixes) if fixes else None


def unparsed(gold: Sentence, given: str) -> Draft:
    sentence = Sentence.from_words(gold.forms) if given == "words" else without_layers(gold, LAYERS["both"])
    if given == "predicates" and gold.predicates:
        sentence = replace(sentence, predicates=tuple(Predicate(word, BLANK) for word in gold.senses))
    elif given == "predicates":
        sentence = replace(sentence, predicates=gold.predicates)
    return Draft.of(sentence, Scheme(LAYERS["syntax" if gold.predicates is None else "both"]))


def is_wrong(oracle: Oracle, state: State, action: Action) -> bool:
    if action.transition.is_semantic and oracle.gold.predicates is None:
        return False
    if action.transition == Transition.M_PRED:
        return not same_sense(oracle.gold.senses[state.front], action.label)
    cost = oracle.costs.of(state, action)
    return bool(cost.count or cost.extra)


def by_arc(
    editor: Editor,
    draft: Draft,
    gold: Sentence,
    next_fix: Callable[[Sentence, Sentence], Goal | None] = first_fix,
) -> Iterable[tuple[str, float]]:
    """The kind of each fix, and the CPU seconds that it took."""
    while fix := next_fix(draft.sentence, gold):
        start = time.process_time()
        draft = editor.pin(draft, fix).draft
        yield fix.kind, time.process_time() - start


def by_action(assistant: Assistant, draft: Draft, gold: Sentence) -> int:
    editor, oracle = Editor(assistant), Oracle(gold, assistant.parser.system)
    misplaced = sorted(gold.senses.keys() ^ draft.sentence.senses.keys())
    for word in misplaced:
        draft = editor.pin(
            draft, Goal("sense", word, word, gold.senses.get(word, ANY), word in gold.senses)
        ).draft
    fixes, checked = len(misplaced), 0
    while first_fix(draft.sentence, gold):
        trace = assistant.trace(draft)
        steps = zip(trace.states[checked:], trace.actions[checked:])
        state = next((state for state, action in steps if is_wrong(oracle, state, action)), None)
        if state is None:
            break
        draft = editor.choose(draft, state.step, oracle.next_action(state)).draft
        fixes, checked = fixes + 1, state.step + 1
    return fixes + len(list(by_arc(editor, draft, gold)))


def gold_path_errors(parser: synsem.Parser, sentences: list[Sentence]) -> int:
    """The steps of the oracle's derivations at which the model would act otherwise: errors that follow from
    no earlier one."""
    sentences = [gold.with_predicates(gold.predicates or ()) for gold in sentences]
    traces = parser.traces(sentences, [Oracle(gold, parser.system).trace().actions for gold in sentences])
    pairs = (
        (step.action, next(iter(step.scores))) for trace in traces for step in trace.steps if step.scores
    )
    return sum(
        not same_sense(right.label, own.label) if right.transition == Transition.M_PRED else right != own
        for right, own in pairs
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold")
    options.add_argument("--given", choices=["words", "tags", "predicates"], default="predicates")
    options.add_argument("--model")
    options.add_argument("--every", type=int, default=1, help="use every Nth sentence")
    arguments = options.parse_args()

    assistant = Assistant(synsem.Parser.load(arguments.model))
    sentences = synsem.read(arguments.gold)[:: arguments.every]
    gc.freeze()  # or each full collection walks over the corpus
    without, with_ = Counter[str](), Counter[str]()
    actions = scattered = 0
    seconds = []
    for gold in sentences:
        draft = assistant.suggest(unparsed(gold, arguments.given))
        without.update(kind for kind, _ in by_arc(Editor(assistant, redecodes=False), draft, gold))
        fixes = list(by_arc(Editor(assistant), draft, gold))
        with_.update(kind for kind, _ in fixes)
        seconds += [taken for _, taken in fixes if 20 <= len(gold) <= 30]
        actions += by_action(assistant, draft, gold)
        scattered += len(list(by_arc(Editor(assistant), draft, gold, any_fix)))

    rows = [(f"by arc: {kind}", without[kind], with_[kind]) for kind in ("dependency", "sense", "role")]
    rows += [("by arc: all", without.total(), with_.total()), ("by action", without.total(), actions)]
    rows.append(("by arc, in any order", without.total(), scattered))
    if arguments.given == "predicates":
        rows.append(("gold-path errors", without.total(), gold_path_errors(assistant.parser, sentences)))
    print(f"{'':20}{'without':>9}{'with':>9}{'fewer':>9}")
    for name, before, after in rows:
        print(f"{name:20}{before:9,}{after:9,}{1 - after / max(before, 1):9.1%}")
    if seconds:
        print(f"Decoding again, 20 to 30 words: {1000 * statistics.median(seconds):.0f} ms of CPU (median)")


if __name__ == "__main__":
    main()
