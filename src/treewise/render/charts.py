"""Line charts as SVG: learning curves and the reliability plot."""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from treewise.render import svg
from treewise.render.findings import counted
from treewise.render.svg import BLUE, INK, ORANGE, SMALL, Picture, element
from treewise.results import ConfidenceBin

Points = Sequence[tuple[float, float]]

_WIDTH, _HEIGHT = 350, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 334, 34, 208
_STYLES: Sequence[dict[str, str]] = (
    {"stroke": BLUE},
    {"stroke": ORANGE, "stroke_dasharray": "6 3"},
)
_MAX_TICKS = 6


class _Axes:
    def __init__(self, x_ticks: Sequence[float], y_ticks: Sequence[float]) -> None:
        self.x_ticks, self.y_ticks = x_ticks, y_ticks

    def at(self, x: float, y: float) -> tuple[float, float]:
        xs, ys = self.x_ticks, self.y_ticks
        return (
            _LEFT + (_RIGHT - _LEFT) * (x - xs[0]) / (xs[-1] - xs[0]),
            _BOTTOM - (_BOTTOM - _TOP) * (y - ys[0]) / (ys[-1] - ys[0]),
        )

    def path(self, points: Points) -> str:
        return "M" + "L".join("{:.1f} {:.1f}".format(*self.at(*point)) for point in points)

    def frame(self, x_title: str, y_title: str) -> list[Element]:
        parts = [
            svg.text(y_title, 4, 12, "start", font_weight="600"),
            svg.text(x_title, (_LEFT + _RIGHT) / 2, _HEIGHT - 10, font_size=SMALL + 1),
        ]
        for tick in self.x_ticks:
            parts.append(svg.text(f"{tick:g}", self.at(tick, 0)[0], _BOTTOM + 13, font_size=SMALL))
        for tick in self.y_ticks:
            y = self.at(0, tick)[1]
            parts.append(svg.line(f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke_opacity=0.15))
            parts.append(svg.text(f"{tick:g}", _LEFT - 8, y, "end", font_size=SMALL))
        return parts


def draw_curves(panels: Mapping[str, Mapping[str, Points]]) -> Picture:
    """A panel for each measure, with one or two named series over the epochs."""
    parts = [element("rect", width="100%", height="100%", fill="white")]  # it is shown on its own
    for index, (measure, series) in enumerate(panels.items()):
        xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
        axes = _Axes(_ticks(min(xs), max(xs), least_step=1), _ticks(min(ys), max(ys)))
        panel = axes.frame("epoch", measure)
        for number, ((name, points), style) in enumerate(
            zip(series.items(), _STYLES, strict=False)
        ):
            key = _RIGHT - 140 + 75 * number
            panel.append(svg.line(f"{axes.path(points)}M{key} 12h22", stroke_width=2, **style))
            panel.append(svg.text(name, key + 27, 12, "start", font_size=SMALL + 1))
            for x, y in (axes.at(*point) for point in points):
                panel.append(element("circle", cx=x, cy=y, r=3, fill=style["stroke"]))
        parts.append(element("g", panel, transform=f"translate({index * (_WIDTH + 20)})"))
    return Picture(len(panels) * (_WIDTH + 20) - 20, _HEIGHT, parts, "Learning curves")


def draw_reliability(bins: Sequence[ConfidenceBin]) -> Picture:
    """A dot's area shows how many answers it stands for."""
    axes = _Axes(_ticks(0, 100), _ticks(0, 100))
    points = [(100 * each.confidence, 100 * each.accuracy) for each in bins]
    parts = axes.frame("confidence, %", "accuracy, %")
    parts.append(svg.line(axes.path([(0, 0), (100, 100)]), stroke=INK, stroke_dasharray="2 4"))
    parts += [svg.line(axes.path(points), stroke=BLUE, stroke_width=1.5)] if points else []
    for each, (x, y) in zip(bins, (axes.at(*point) for point in points), strict=True):
        radius = 2 + 7 * math.sqrt(each.examples / max(other.examples for other in bins))
        tip = svg.tooltip(f"{counted(each.examples, 'answer')}, {each.accuracy:.0%} right")
        parts.append(element("circle", [tip], cx=x, cy=y, r=radius, fill=BLUE))
    return Picture(_WIDTH, _HEIGHT, parts, "Accuracy against confidence")


def _ticks(low: float, high: float, least_step: float = 1e-3) -> list[float]:
    """Two or more round numbers that reach past both ends."""
    rough = max((high - low) / (_MAX_TICKS - 1), least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = math.floor(low / step)
    return [round(n * step, 9) for n in range(first, max(math.ceil(high / step), first + 1) + 1)]
