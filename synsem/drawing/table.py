"""A derivation as the rows of the paper's Figure 3."""

from collections.abc import Iterable, Iterator

from synsem.transitions import Fragment, System, Trace


def stack_names(system: System) -> list[str]:
    """The stacks that this variant has."""
    return ["S"] * system.has_syntax + ["M"] * system.has_roles + ["B"]


def derivation_rows(trace: Trace) -> Iterator[list[str]]:
    """A header, then a row for each state: S and M from the bottom up, and B from its front.

    A trace with scores has a last column with the probability of each action.
    """
    stacks = stack_names(trace.system)
    yield ["step", "action", *stacks] + ["probability"] * (trace.scores is not None)
    for state in trace.states:
        contents: dict[str, Iterable[Fragment]] = {"S": state.s[::-1], "M": state.m[::-1], "B": state.b}
        row = [str(state.step), str(state.action or "")]
        row += (" ".join(state.name(item.word) for item in contents[name]) for name in stacks)
        if trace.scores is not None:
            probability = trace.scores[state.step - 1].get(state.action) if state.action else None
            row.append("" if not state.action else "unknown" if probability is None else f"{probability:.4f}")
        yield row
