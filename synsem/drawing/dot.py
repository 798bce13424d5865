"""Graphviz sources: the composition tree of a stack item (the paper's Figure 5), and a parse as a graph."""

from collections import deque
from collections.abc import Mapping

import graphviz

from synsem.drawing.arcs import arcs_of
from synsem.drawing.palette import LIGHT
from synsem.drawing.text import printable, shortened
from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions import Fragment, State, Transition

MOST_COMPOSITIONS = 14


def composition_dot(
    state: State, item: Fragment, colours: Mapping[str, str] = LIGHT, most: int = MOST_COMPOSITIONS
) -> str:
    """How the item's vector was composed. Shared parts are drawn once, and only the newest `most` steps."""
    graph = _graph(colours, rankdir="RL", nodesep="0.14", ranksep="0.3", ordering="out")
    pending, seen = deque([item]), {item.number}
    while pending:
        part = pending.popleft()
        name, word, action = str(part.number), shortened(state.name(part.word)), part.made_by
        if action is None:
            graph.node(name, _label(word))
            continue
        side = "role" if action.transition.is_semantic else "syntax"
        looks = {"color": colours[side], "fontcolor": colours[side], "fillcolor": colours[f"{side}-tint"]}
        if most == 0:
            graph.node(name, _label(f"{word} …"), style="rounded,dashed", **looks)
            continue
        most -= 1
        is_sense = action.transition == Transition.M_PRED
        function = "g_d" if is_sense else "g_m" if side == "role" else "g_s"
        graph.node(name, _label(word, f"{function}: {action}"), **looks)
        for inner, part_name in ((part.head, "head"), (part.dependent, "dependent")):
            if inner is not None:
                style = "solid" if part_name == "head" else "dashed"
                graph.edge(name, str(inner.number), dir="back", style=style, tooltip=part_name)
                if inner.number not in seen:
                    seen.add(inner.number)
                    pending.append(inner)
    return graph.source


def newest_item(state: State) -> Fragment:
    """The item in play that was composed last, or else the earliest bare word."""
    items = [*state.s, *state.m, *state.b[:1]]
    return max(items, key=lambda item: item.number if item.made_by else -item.number)


def parse_dot(sentence: Sentence, *, syntax: bool = True, colours: Mapping[str, str] = LIGHT) -> str:
    """The tree (solid) and the roles (dashed); without `syntax`, the role graph alone."""
    graph = _graph(colours)
    arcs = [arc for arc in arcs_of(sentence) if syntax or arc.layer == "role"]
    senses = sentence.senses
    words = {word for arc in arcs for word in (arc.head, arc.dependent)} | set(senses)
    for word in sorted(words | set(range(1, len(sentence) + 1)) if syntax else words):
        form = "root" if word == ROOT else sentence.forms[word - 1]
        if word in senses:
            lines = [form] if senses[word] == BLANK else [form, senses[word]]
            graph.node(str(word), _label(*lines), color=colours["role"], fillcolor=colours["role-tint"])
        else:
            graph.node(str(word), _label(form))
    for arc in arcs:
        colour, style = colours[arc.layer], "solid" if arc.layer == "syntax" else "dashed"
        graph.edge(
            str(arc.head), str(arc.dependent), _label(arc.label), color=colour, fontcolor=colour, style=style
        )
    return graph.source


def _graph(colours: Mapping[str, str], **attributes: str) -> graphviz.Digraph:
    font = {"fontname": "Helvetica", "fontsize": "11"}
    box = {"shape": "box", "style": "rounded,filled", "height": "0.3", "width": "0.4", "margin": "0.1,0.05"}
    looks = {"color": colours["line"], "fillcolor": colours["panel"], "fontcolor": colours["ink"]}
    return graphviz.Digraph(
        graph_attr={"bgcolor": "transparent", **attributes},
        node_attr=font | box | looks,
        edge_attr=font | {"color": colours["muted"], "arrowsize": "0.6"},
    )


def _label(*lines: str) -> str:
    """Text that Graphviz reads neither as HTML, nor as an entity, nor as an escape sequence."""
    plain = (graphviz.escape(printable(line).replace("&", "&amp;")) for line in lines)
    return graphviz.nohtml("\\n".join(plain))
