"""What the transitions work on.

Stacks are persistent: a cell points at the cell below it, and nothing in the heap changes once it is made,
so a pop costs nothing and an earlier configuration stays valid. Records refer to each other by number and
hold only integers, which lets the decoder keep them in arrays and compile the very same rules.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

# The three stacks. Cells 0, 1 and 2 of a heap are their empty bottoms.
S, M, B = range(3)

NOTHING = -1


@dataclass(slots=True)
class Item:
    """A word with whatever has been composed into it: one node of a tree like the paper's Figure 5."""

    word: int = NOTHING
    leaf: int = NOTHING  # the item of the bare word
    is_predicate: bool = False
    made_by: int = NOTHING  # the transition that composed it
    head: int = NOTHING  # the item it grew from
    dependent: int = NOTHING  # the item it took in
    label: Any = NOTHING  # a string, or its number in a model's vocabulary


@dataclass(slots=True)
class Cell:
    """One place on a stack."""

    stack: int = NOTHING
    below: int = NOTHING
    depth: int = 0
    item: int = NOTHING
    word: int = NOTHING
    has_head: bool = False  # on S: S-RIGHT pushed it
    headless: int = 0  # on S: how many words from here down have no head


@dataclass(slots=True)
class Configuration:
    """The tops of the three stacks, whose turn it is, and the settings of the system."""

    s: int = S
    m: int = M
    b: int = B
    semantic_phase: bool = False
    needs_sense: bool = False
    last: int = NOTHING  # the previous transition
    has_s: bool = True
    has_m: bool = True
    single_root: bool = True
    can_fetch: bool = False


@dataclass(slots=True)
class Used:
    items: int = 0
    cells: int = 3


class Heap(NamedTuple):
    """Items and cells by number (dictionaries here, arrays in the decoder), and how many are in use."""

    items: Any
    cells: Any
    used: Used
