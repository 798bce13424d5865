"""The paper's Figure 4 for any state: each stack as a chain of LSTM cells, with the cells it has popped."""

from collections import Counter
from html import escape
from typing import NamedTuple

from synsem.drawing.table import stack_names
from synsem.drawing.text import printable, shortened
from synsem.transitions import Fragment, State

COLUMNS = 6  # of cells; a deeper stack shows its top end
LEFT, PITCH, WIDTH = 58, 73, 63
ROW, LIVE_HEIGHT, POPPED_HEIGHT = 72, 28, 17
LAYER_X = LEFT + COLUMNS * PITCH + 24
HUES = {"S": "syntax", "M": "role", "B": "front", "A": "history"}


class LSTMCell(NamedTuple):
    number: int
    below: int
    depth: int
    text: str
    detail: str  # the label last composed into the item, or an action's own
    is_popped: bool = False


def lstm_cells(state: State, name: str) -> list[LSTMCell]:
    """Every cell that S, M, B or A has computed so far, oldest first."""
    if name == "A":
        actions = enumerate(state.actions, 1)
        return [LSTMCell(n, n - 1, n, str(action.transition), action.label) for n, action in actions]
    cells: dict[int, LSTMCell] = {}
    past: State | None = state
    while past:
        number = getattr(past.configuration, name.lower())
        for cell in past.cells(number):
            if number in cells:
                break
            action = Fragment(state.heap, cell.item).made_by
            detail = f"+{action.label}" if action else ""
            cells[number] = LSTMCell(
                number, cell.below, cell.depth, state.name(cell.word), detail, past is not state
            )
            number = cell.below
        past = past.previous
    return sorted(cells.values())


def stack_lstms_svg(state: State) -> str:
    """Styled by the page: classes `cell`, `top`, `popped`, `link` and `summary`."""
    names = [*stack_names(state.system), "A"]
    rows = [_row(name, lstm_cells(state, name), 16 + ROW * place) for place, name in enumerate(names)]
    height = ROW * (len(names) - 1) + LIVE_HEIGHT
    layer = (
        f'<g class="layer"><rect x="{LAYER_X}" y="16" width="26" height="{height}" rx="8"/>'
        f'<text x="{LAYER_X + 13}" y="{20 + height / 2}">y</text></g>'
    )
    return (
        f'<svg class="stack-lstms" viewBox="0 0 {LAYER_X + 30} {height + 22}" role="img" '
        f'aria-label="The stack LSTMs after step {state.step}">{"".join(rows)}{layer}</svg>'
    )


def _row(name: str, cells: list[LSTMCell], y: int) -> str:
    live = [cell for cell in cells if not cell.is_popped]
    first = max(len(live) - COLUMNS, 0) + 1
    # Of the cells popped at one depth, the latest stands for them all.
    popped = {cell.depth: cell for cell in cells if cell.is_popped}
    counts = Counter(cell.depth for cell in cells if cell.is_popped)
    shown = [cell for cell in (*live, *popped.values()) if first <= cell.depth < first + COLUMNS]
    middle, low = y + LIVE_HEIGHT / 2, y + LIVE_HEIGHT + 6 + POPPED_HEIGHT / 2
    centres = {cell.number: low if cell.is_popped else middle for cell in shown}

    parts = [
        f'<text class="stack-name" x="9" y="{middle + 5}">{name}</text>',
        _box("cell" if live else "cell top", 24, y, 24, LIVE_HEIGHT, "∅" if first == 1 else "…"),
    ]
    for cell in shown:
        x, kind = LEFT + PITCH * (cell.depth - first), " popped" if cell.is_popped else ""
        if source := middle if cell.depth == first else centres.get(cell.below):
            parts.append(
                f'<path class="link{kind}" d="M{x - PITCH + WIDTH} {source}L{x} {centres[cell.number]}"/>'
            )
        if cell.is_popped:
            more = f" +{counts[cell.depth] - 1}" if counts[cell.depth] > 1 else ""
            parts.append(
                _box("cell popped", x, low - POPPED_HEIGHT / 2, WIDTH, POPPED_HEIGHT, cell.text + more)
            )
        else:
            kind = "cell top" if cell is live[-1] else "cell"
            parts.append(_box(kind, x, y, WIDTH, LIVE_HEIGHT, cell.text, cell.detail))
    end = LEFT + PITCH * (len(live) - first) + WIDTH
    pointer = end - (WIDTH if live else 24) / 2
    parts += [
        f'<path class="pointer" d="M{pointer} {y - 2}l-5 -8h10z"/>',
        f'<path class="summary" d="M{end} {middle}H{LAYER_X - 1}m-6 -4l6 4l-6 4"/>',
        f'<text class="summary-name" x="{LAYER_X - 16}" y="{middle - 6}">{name.lower()}</text>',
    ]
    return f'<g class="{HUES[name]}" data-lstm="{name}">{"".join(parts)}</g>'


def _box(kind: str, x: float, y: float, width: float, height: float, text: str, detail: str = "") -> str:
    baseline = y + height / 2 + (-1 if detail else 4)
    lines = [("", text, baseline), *([("detail", detail, baseline + 11)] if detail else [])]
    texts = "".join(
        f'<text class="{name}" x="{x + width / 2}" y="{at}">{escape(printable(shortened(line, 11)))}</text>'
        for name, line, at in lines
    )
    return f'<g class="{kind}"><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6"/>{texts}</g>'
