"""A derivation as the rows of the paper's Figure 3."""

from collections.abc import Iterator

from synsem.transitions import State, System, Trace


def stack_names(system: System) -> list[str]:
    """The stacks that this variant has."""
    return ["S"] * system.has_syntax + ["M"] * system.has_roles + ["B"]


def derivation_rows(trace: Trace) -> Iterator[list[str]]:
    """A header, then a row for each state: S and M from the bottom up, and B from its front.

    A trace with scores has a last column with the probability of each action.
    """
    texts: dict[int, str] = {}  # by top cell: a stack's text is one word more than that of the stack below

    def spelled(state: State, name: str) -> str:
        top = number = getattr(state.configuration, name.lower())
        new = []
        for cell in state.cells(top):
            if number in texts:
                break
            new.append((number, cell))
            number = cell.below
        for number, cell in reversed(new):
            parts = [state.name(cell.word), *([texts[cell.below]] if cell.depth > 1 else [])]
            texts[number] = " ".join(parts if name == "B" else parts[::-1])
        return texts.get(top, "")

    stacks = stack_names(trace.system)
    yield ["step", "action", *stacks] + ["probability"] * (trace.scores is not None)
    for state in trace.states:
        row = [str(state.step), str(state.action or ""), *(spelled(state, name) for name in stacks)]
        if trace.scores is not None:
            probability = trace.scores[state.step - 1].get(state.action) if state.action else None
            row.append("" if not state.action else "unknown" if probability is None else f"{probability:.4f}")
        yield row
