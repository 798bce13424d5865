"""Time the oracle, the costs and decoding under pins: python benchmarks/oracle.py TREEBANK"""

import random
import sys
import time
from collections.abc import Callable
from statistics import median

from synsem import formats
from synsem.sentence import Sentence
from synsem.transitions import Costs, System, Trace, derive, gold_goals, oracle_trace

LENGTHS = (25, 50, 100)


def milliseconds(work: Callable[[Trace], object], trace: Trace) -> float:
    start = time.process_time()
    work(trace)
    return 1000 * (time.process_time() - start)


def cost_every_action(trace: Trace) -> None:
    costs = Costs(gold_goals(trace.sentence, trace.system))
    for state in trace.states[:-1]:
        costs.allowed(state)


def decode_under_pins(trace: Trace) -> None:
    """With random scores and a fifth of the gold parse pinned."""
    rng, state = random.Random(0), trace.states[0]
    costs = Costs(goal for goal in gold_goals(trace.sentence, trace.system) if rng.random() < 0.2)
    while not state.is_final:
        state = state.apply(costs.choose(state, {action: rng.random() for action in state.allowed()}))


def main(corpus: list[Sentence]) -> None:
    start = time.process_time()
    for gold in corpus:
        derive(gold, System.for_gold(gold))
    print(f"oracle: {time.process_time() - start:.1f} CPU seconds for {len(corpus):,} sentences")
    for length in LENGTHS:
        nearest = sorted(corpus, key=lambda gold: abs(len(gold) - length))[: 1000 // length]
        traces = [trace for trace in map(oracle_trace, nearest) if trace.states]
        print(f"{median(map(len, nearest)):.0f} words, median CPU ms:", end="")
        for work in (cost_every_action, decode_under_pins):
            print(f"  {work.__name__} {median(milliseconds(work, trace) for trace in traces):.0f}", end="")
        print()


if __name__ == "__main__":
    main(formats.read(sys.argv[1]))
