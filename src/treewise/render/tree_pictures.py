"""Trees as SVG. A short text runs across the page, and a long one down it, to stay legible."""

from collections.abc import Sequence
from itertools import accumulate
from xml.etree.ElementTree import Element

from treewise.render import svg
from treewise.render.svg import BLUE, INK, ORANGE, SMALL, Picture, element, text_width
from treewise.syntax.dependency import ROOT, DependencyTree
from treewise.syntax.latent import LatentTree

_WIDEST_ROW = 720
_MARGIN, _ROW, _BOX, _CELL, _PADDING = 8, 23, 20, 15, 12
_TREE_ROOM = 260  # what a tree takes before its levels move closer together
_MARK_COLOURS = {"↑": BLUE, "↓": ORANGE, "=": "#888888"}
_N_LABELLED, _ALWAYS_LABELLED = 3, 0.1


class _Layout:
    """Places the words `along` the text. `across` runs from the tree's root towards the words."""

    def __init__(self, widths: Sequence[float], widest_row: float) -> None:
        self.is_row = sum(widths) + _PADDING * len(widths) <= widest_row
        self.sizes = [width + _PADDING if self.is_row else _ROW for width in widths]
        *starts, end = accumulate(self.sizes, initial=_MARGIN + 8.0)
        self.centres = [start + size / 2 for start, size in zip(starts, self.sizes, strict=True)]
        self.length = end + _MARGIN

    def at(self, along: float, across: float) -> tuple[float, float]:
        return (along, across) if self.is_row else (across, along)

    def path(self, *commands: tuple[str, float, float]) -> str:
        points = ((name, *self.at(along, across)) for name, along, across in commands)
        return " ".join(f"{name}{x:.1f} {y:.1f}" for name, x, y in points)

    def label(self, words: str, along: float, across: float, **style: str | float) -> Element:
        """A text that begins at `across`."""
        if self.is_row:
            return svg.text(words, along, across + _BOX / 2, "middle", **style)
        return svg.text(words, across + 4, along, "start", **style)

    def depth_of(self, widths: Sequence[float]) -> float:
        """How far across one such text for each word reaches."""
        return _BOX if self.is_row else max(widths) + _PADDING

    def picture(self, depth: float, parts: Sequence[Element], description: str) -> Picture:
        return Picture(*self.at(self.length, depth + _MARGIN), parts, description)


def draw_tree(tree: LatentTree | DependencyTree) -> Picture:
    return draw_latent(tree) if isinstance(tree, LatentTree) else draw_dependency(tree)


def draw_latent(tree: LatentTree, *, widest_row: float = _WIDEST_ROW) -> Picture:
    """Each node is shaded by its attention, and the heaviest show their share."""
    words = [svg.word_label(token.text) for token in tree.tokens]
    widths = [text_width(word) + 6 for word in words]
    layout, n_words = _Layout(widths, widest_row), len(words)
    along, heights = list(layout.centres), [0] * n_words
    for left, right in tree.merges:
        along.append((along[left] + along[right]) / 2)
        heights.append(1 + max(heights[left], heights[right]))
    step = min(28, max(17 if layout.is_row else 14, _TREE_ROOM / max(heights[-1], 1)))
    base = 3 * _MARGIN + step * heights[-1] + 14 * (not layout.is_row)
    across = [base - step * height for height in heights]
    weights = tree.attention or (0.0,) * len(along)
    radius = 6.5 if tree.attention else 0

    parts = []
    for node, children in enumerate(tree.merges, start=n_words):
        for child in children:
            start = along[node] + (radius if along[child] > along[node] else -radius)
            end = across[child] - radius * (child >= n_words)
            corner = ("L", along[child], across[node])
            path = layout.path(("M", start, across[node]), corner, ("L", along[child], end))
            parts.append(svg.line(path, stroke_opacity=0.6))
    labelled = min(sorted(weights, reverse=True)[:_N_LABELLED][-1], _ALWAYS_LABELLED)
    for node, (span, weight) in enumerate(zip(tree.spans, weights, strict=True)):
        x, y = layout.at(along[node], across[node])
        tip = [svg.tooltip(f"{weight:.1%}: {tree.phrase(*span)[:80]}")]
        fill = svg.shade(weight / (max(weights) or 1))
        if node < n_words:
            box_x, box_y = (x - widths[node] / 2 - 2, y) if layout.is_row else (x, y - _BOX / 2)
            size = {"width": widths[node] + 4, "height": _BOX, "rx": 4.0}
            parts += [element("rect", tip, x=box_x, y=box_y, **size, **fill)] * bool(radius)
            parts.append(layout.label(words[node], along[node], base, pointer_events="none"))
            place = (
                (x, y + _BOX + 9, "middle")
                if layout.is_row
                else (x + size["width"] + 4, y, "start")
            )
        elif radius:
            parts.append(element("circle", tip, cx=x, cy=y, r=radius, stroke=INK, **fill))
            place = (x + 5, y - 12, "start") if layout.is_row else (x - 7, y - 8, "end")
        if radius and weight >= labelled:
            parts.append(svg.text(f"{weight:.0%}", *place, font_size=SMALL))
    depth = base + layout.depth_of(widths) + (10 if layout.is_row else 26) * bool(radius)
    return layout.picture(depth, parts, f"Latent tree: {tree.to_brackets()}")


def draw_dependency(
    tree: DependencyTree,
    *,
    marks: Sequence[str] | None = None,
    child_attention: Sequence[float] | None = None,
    hops: Sequence[Sequence[float]] | None = None,
    widest_row: float = _WIDEST_ROW,
) -> Picture:
    """Arcs point to each dependent, and are as thick as the attention that it gets."""
    words = [svg.word_label(token.text) for token in tree.tokens]
    notes = [svg.word_label(annotation.relation) for annotation in tree.annotations]
    for index, weight in enumerate(child_attention or ()):
        notes[index] += "" if tree.heads[index] == ROOT else f" {weight:.0%}"
    word_widths = [text_width(word) + 14 * bool(marks) for word in words]
    note_widths = [text_width(note, SMALL) for note in notes]
    layout = _Layout(list(map(max, word_widths, note_widths)), widest_row)
    levels = _arc_levels(tree.heads)
    step = min(17, max(9, _TREE_ROOM / 2 / max(levels)))
    base = _MARGIN + step * max(levels) + 6
    notes_start = base + layout.depth_of(word_widths) - 2
    depth = notes_start + layout.depth_of(note_widths)

    parts = []
    for index, (head, along) in enumerate(zip(tree.heads, layout.centres, strict=True)):
        style: dict[str, str | float] = {"stroke_opacity": 0.6}
        if child_attention and head != ROOT:
            style = {"stroke": BLUE, "stroke_width": 0.6 + 3 * child_attention[index]}
        source = None if head == ROOT else layout.centres[head]
        parts.append(svg.line(_arc(layout, source, along, base, step * levels[index]), **style))
        tip = (("M", along - 3.5, base - 7), ("L", along + 3.5, base - 7), ("L", along, base))
        parts.append(element("path", d=layout.path(*tip) + "Z"))
        parts.append(word := layout.label(words[index], along, base))
        if marks:
            word.append(mark := element("tspan", dx=2, fill=_MARK_COLOURS[marks[index]]))
            mark.text = marks[index]
        parts.append(layout.label(notes[index], along, notes_start, font_size=SMALL, opacity=0.75))
    for number, hop in enumerate(hops or (), start=1):
        parts += _heat_row(layout, words, hop, number, depth)
        depth += _CELL
    return layout.picture(depth, parts, f"Dependency tree: {tree.to_brackets()}")


def _arc_levels(heads: Sequence[int]) -> list[int]:
    """Each arc stands above the shorter ones that it overlaps, and a root's arrow above all."""
    levels, skyline = [0] * len(heads), [0] * len(heads)  # the skyline is between word i and i + 1
    arcs = [(*sorted((index, head)), index) for index, head in enumerate(heads) if head != ROOT]
    for left, right, index in sorted(arcs, key=lambda arc: arc[1] - arc[0]):
        levels[index] = 1 + max(skyline[left:right])
        skyline[left:right] = [levels[index]] * (right - left)
    return [level or max(skyline) + 1 for level in levels]


def _arc(layout: _Layout, source: float | None, target: float, base: float, rise: float) -> str:
    top = base - 6 - rise
    if source is None:
        return layout.path(("M", target, top), ("L", target, base - 6))
    turn = 5 if target > source else -5
    source += 1.3 * turn  # beside the arrow that comes to the head itself
    return layout.path(
        ("M", source, base - 2),
        ("L", source, top + 5),
        ("Q", source, top),
        ("", source + turn, top),
        ("L", target - turn, top),
        ("Q", target, top),
        ("", target, top + 5),
        ("L", target, base - 6),
    )


def _heat_row(
    layout: _Layout, words: Sequence[str], hop: Sequence[float], number: int, start: float
) -> list[Element]:
    parts = [svg.text(str(number), *layout.at(_MARGIN, start + _CELL / 2), font_size=9)]
    for word, weight, centre, size in zip(words, hop, layout.centres, layout.sizes, strict=True):
        (x, y), (width, height) = (
            layout.at(centre - size / 2, start),
            layout.at(size - 1, _CELL - 1),
        )
        tip = [svg.tooltip(f"Hop {number}, {word}: {weight:.1%}")]
        fill = svg.shade(0.06 + 1.4 * weight / max(hop))
        parts.append(element("rect", tip, x=x, y=y, width=width, height=height, **fill))
    return parts
