"""Keep the enhanced graph in DEPS valid while words and basic arcs change."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from synsem.sentence import BLANK, ROOT, UNSPECIFIED, Arc, EmptyNode, Sentence, is_filled

DEPS, MISC = 7, 8  # among the cells of a range or an empty node


def renumbered(cell: str, names: Mapping[str, str], own: str) -> str:
    """The DEPS cell of node `own` under new names. Arcs from a node without one, or from itself, go."""
    arcs = [(names.get(head), label) for head, label in _arcs(cell)]
    return _cell([(head, label) for head, label in arcs if head not in (None, own) and head])


def connected(sentence: Sentence) -> Sentence:
    """The sentence with a copy of its basic arc for each word that the enhanced graph does not reach."""
    if not is_filled(sentence.deps) or sentence.tree_problems():
        return sentence
    cells = {str(word): cell for word, cell in enumerate(sentence.deps, 1)}
    cells |= {f"{node.after}.{node.number}": node.cells[DEPS] for node in sentence.empty_nodes}
    enhanced, basic = defaultdict(list), defaultdict(list)
    for node, cell in cells.items():
        for head, _ in _arcs(cell):
            enhanced[head].append(node)
    if "0" not in enhanced:  # DEPS only adds to the tree, as in Finnish PropBank
        return sentence
    for arc in sentence.dependencies:
        basic[str(arc.head)].append(arc)

    reached: set[str] = set()
    missed: list[Arc] = []  # basic arcs from what is reached
    deps, pending = list(sentence.deps), ["0"]
    while pending or missed:
        if not pending:
            parent, word, label = missed.pop()
            if str(word) not in reached:
                deps[word - 1] = _cell([*_arcs(deps[word - 1]), (str(parent), label)])
                pending.append(str(word))
        elif (node := pending.pop()) not in reached:
            reached.add(node)
            pending += enhanced[node]
            missed += basic[node]

    def attached(node: EmptyNode) -> EmptyNode:
        """An empty node has no basic arc to copy, so it depends on the root word."""
        if f"{node.after}.{node.number}" in reached:
            return node
        cell = _cell([*_arcs(node.cells[DEPS]), (str(sentence.heads.index(ROOT) + 1), UNSPECIFIED)])
        return node._replace(cells=(*node.cells[:DEPS], cell, *node.cells[MISC:]))

    return replace(sentence, deps=tuple(deps), empty_nodes=tuple(map(attached, sentence.empty_nodes)))


def _arcs(cell: str) -> list[tuple[str, str]]:
    return [arc.partition(":")[::2] for arc in cell.split("|") if ":" in arc]


def _cell(arcs: list[tuple[str, str]]) -> str:
    def order(arc: tuple[str, str]) -> tuple[list[int], str]:
        return [int(part) for part in arc[0].split(".") if part.isdecimal()], arc[1]

    return "|".join(":".join(arc) for arc in sorted(set(arcs), key=order)) or BLANK
