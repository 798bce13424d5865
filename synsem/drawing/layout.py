"""Where the words and arcs of a diagram go.

Every end of an arc has its own port on its word, ordered so that arcs which share a word never cross. An arc
then rises just above the arcs inside it, and words move apart until every label fits on its arc.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from synsem.drawing.arcs import DrawnArc
from synsem.drawing.text import is_right_to_left, text_width
from synsem.sentence import ROOT

LABEL_SIZE = 12
PORT_GAP = 8
WORD_GAP = 12
CORNERS = 12  # what an arc needs beside its label


class Route(NamedTuple):
    head_x: float
    dependent_x: float
    level: int  # 1 is nearest the words


class Layout(NamedTuple):
    centres: dict[int, float]  # by word
    routes: list[Route]  # in the order of the arcs
    width: float


class _Port(NamedTuple):
    order: int  # among all the ports of its layer, left to right
    offset: float  # from the centre of its word


def words_in_order(forms: Sequence[str], arcs: Sequence[DrawnArc], root: bool) -> dict[int, str]:
    """From left to right on the page. The root follows the last word, if it is wanted or an arc needs it."""
    words = dict(enumerate(forms, 1))
    if root or any(arc.head == ROOT for arc in arcs):
        words[ROOT] = "root"
    return dict(reversed(words.items())) if is_right_to_left(forms) else words


def label_width(label: str) -> float:
    return text_width(label, LABEL_SIZE) + 8


def lay_out(widths: Mapping[int, float], arcs: Sequence[DrawnArc]) -> Layout:
    """Lay out words of these widths from left to right, in the order given."""
    place = {word: index for index, word in enumerate(widths)}
    spans = [sorted((place[arc.head], place[arc.dependent])) for arc in arcs]
    ports: dict[int, list[_Port]] = {}
    levels: dict[int, int] = {}
    for layer in ("syntax", "role"):
        in_layer = {number: spans[number] for number, arc in enumerate(arcs) if arc.layer == layer}
        layer_ports = _ports(in_layer, arcs)
        ports |= layer_ports
        levels |= _levels(layer_ports)

    half_widths = [width / 2 for width in widths.values()]
    ending_at = defaultdict(list)
    for number, (left, right) in enumerate(spans):
        for index, port in zip((left, right), ports[number]):
            half_widths[index] = max(half_widths[index], abs(port.offset) + 4)
        if left != right:
            ending_at[right].append(number)

    centres: list[float] = []
    edge = 0.0
    for index, half_width in enumerate(half_widths):
        centre = edge + WORD_GAP + half_width
        for number in ending_at[index]:
            start, end = ports[number]
            needed = label_width(arcs[number].label) + CORNERS
            centre = max(centre, centres[spans[number][0]] + start.offset + needed - end.offset)
        centres.append(centre)
        edge = centre + half_width

    routes = []
    for number, arc in enumerate(arcs):
        left_x, right_x = (centres[index] + port.offset for index, port in zip(spans[number], ports[number]))
        rightwards = place[arc.head] <= place[arc.dependent]
        routes.append(Route(*((left_x, right_x) if rightwards else (right_x, left_x)), levels[number]))
    return Layout(dict(zip(widths, centres)), routes, edge + WORD_GAP)


def _ports(spans: Mapping[int, list[int]], arcs: Sequence[DrawnArc]) -> dict[int, list[_Port]]:
    """The left and right port of each arc. On a word: arcs from the left, self arcs, arcs to the right."""
    ends: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)  # sort keys that end in the arc
    for number, (left, right) in spans.items():
        if left == right:
            ends[left] += [(1, number, 0, number), (1, number, 1, number)]
        else:
            ends[right].append((0, -left, -number, number))
            ends[left].append((2, -right, number, number))
    ports: dict[int, list[_Port]] = defaultdict(list)
    order = 0
    for index in sorted(ends):
        numbers = [end[-1] for end in sorted(ends[index])]
        offsets = [0.0]
        for before, number in pairwise(numbers):
            closes_loop = before == number
            offsets.append(
                offsets[-1] + (label_width(arcs[number].label) + CORNERS if closes_loop else PORT_GAP)
            )
        for number, offset in zip(numbers, offsets):
            ports[number].append(_Port(order, offset - offsets[-1] / 2))
            order += 1
    return ports


def _levels(ports: Mapping[int, list[_Port]]) -> dict[int, int]:
    """For each arc, the lowest free level above the arcs that it encloses."""
    levels = {}
    level_from = [0] * (2 * len(ports))  # the level of the placed arc that starts at each port
    taken_until: dict[int, int] = defaultdict(lambda: -1)
    for number, (start, end) in sorted(ports.items(), key=lambda item: item[1][1].order):
        level = max(level_from[start.order : end.order]) + 1
        while taken_until[level] > start.order:
            level += 1
        levels[number] = level_from[start.order] = level
        taken_until[level] = end.order
    return levels
