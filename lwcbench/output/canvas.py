"""The parts that all charts share: page, axes, markers and legend.

Margins are computed, not fitted, and all markers of a chart are one collection:
matplotlib's layout engines, ticks and legends would take several times as long as the rest.
"""

import io
import math
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation, Transform

from lwcbench.output.charts import Axis, Chart, Series
from lwcbench.output.palette import Style

WIDTH = 7.0
LINE = 0.135
GREY, GRID, HIGHLIGHT = "#59616b", "#e4e7eb", "#ffd54a"
LONGEST_LABEL = 38
_STYLE: Any = {
    "font.size": 8,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.labelsize": 9,
    "axes.linewidth": 0.6,
    "axes.titley": 1.0,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "lwcbench",
}
# Ticks per decade, by the ratio of an axis's ends.
_LOG_STEPS = {9: (1, 1.5, 2, 3, 5, 7), 25: (1, 2, 3, 5), 500: (1, 2, 5), math.inf: (1,)}
_SHAPES = {
    "hourglass": [(-1, 1), (1, 1), (-1, -1), (1, -1), (-1, 1)],
    "bowtie": [(-1, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)],
    "bar": [(-1, 0.4), (1, 0.4), (1, -0.4), (-1, -0.4), (-1, 0.4)],
}
_MARKER_SCALE = {"*": 1.45, "s": 0.88, "D": 0.8, "P": 1.15, "X": 1.15, "p": 1.12, "d": 0.9, "bar": 1.3}


def svg_of(chart: Chart) -> str:
    with rc_context(_STYLE), warnings.catch_warnings():
        # Text stays text in the SVG, so the viewer's fonts supply what ours lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(dpi=72, facecolor=rcParamsDefault["figure.facecolor"])
        chart.draw(figure)
        return bare_svg(figure)


def bare_svg(figure: Figure) -> str:
    """The svg element alone, with no date or version in it."""
    out = io.StringIO()
    FigureCanvasSVG(figure).print_svg(out, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return out.getvalue()[out.getvalue().index("<svg") :]


def shortened(label: str) -> str:
    label = "".join(filter(str.isprintable, label))
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def room_for(labels: Sequence[str]) -> float:
    """Inches that the widest label needs, from rough glyph widths."""

    def width(label: str) -> float:
        return sum(
            0.098 if c in "MWmw@%" else 0.08 if c.isupper() else 0.042 if c in "ilj.,- " else 0.069 for c in label
        )

    return max((width(shortened(label)) for label in labels), default=0)


def plot_area(figure: Figure, height: float, left: float, right: float, bottom: float = 0.48, top: float = 0.2) -> Axes:
    """Axes with the given margins in inches."""
    figure.set_size_inches(WIDTH, height)
    axes = figure.add_axes((left / WIDTH, bottom / height, 1 - (left + right) / WIDTH, 1 - (bottom + top) / height))
    axes.set_autoscale_on(False)
    return axes


def tick_text(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.6g}"


def span(values: Sequence[float], axis: Axis, from_zero: bool = False) -> tuple[float, float]:
    finite = [value for value in values if math.isfinite(value) and (value > 0 or not axis.log)] or [1.0]
    low, high = min(finite), max(finite)
    if axis.categories:
        return -0.25, len(axis.categories) - 0.75
    if axis.ranks:
        return high + 0.7, 0.3
    if axis.log:
        margin = max((high / low) ** 0.06, 1.05)
        return low / margin / (1.5 if from_zero else 1), high * margin
    margin = 0.06 * (high - (0 if from_zero else low)) or 0.05 * abs(high) or 1
    return 0 if from_zero or 0 <= low < high / 3 else low - margin, high + margin


def ticks(low: float, high: float, axis: Axis) -> list[float]:
    if axis.categories:
        return list(range(len(axis.categories)))
    if axis.ranks:
        return list(range(1, int(low) + 1)) if low < 13 else [1, *range(5, int(low) + 1, 5 * math.ceil(low / 60))]
    if axis.log and high > 4 * low:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        steps = next(steps for widest, steps in _LOG_STEPS.items() if high / low < widest)
        found = [step * 10.0**decade for decade in decades for step in steps]
    else:
        found = list(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
    return [tick for tick in found if low <= tick <= high]


def set_axis(axes: Axes, which: str, axis: Axis, limits: tuple[float, float]) -> None:
    """Scale, limits, grid lines, tick labels and label of the "x" or "y" axis."""
    across = which == "x"
    axes.set(**{f"{which}scale": "log"} if axis.log else {}, **{f"{which}lim": limits})
    (axes.xaxis if across else axes.yaxis).set_visible(False)
    figure = axes.get_figure(root=True)
    assert figure
    positions = ticks(*limits, axis)
    texts = [*map(shortened, axis.categories)] or [*map(tick_text, positions)]
    transform, order = (axes.get_xaxis_transform(), 1) if across else (axes.get_yaxis_transform(), -1)
    grid = [[(position, edge)[::order] for edge in (0.0, 1.0)] for position in positions]
    axes.add_collection(LineCollection(grid, colors=GRID, linewidths=0.6, transform=transform, zorder=0), False)
    right, up = (0.0, -0.16) if across else (-0.06, -0.04)
    outside = transform + ScaledTranslation(right, up, figure.dpi_scale_trans)
    for ((x, y), _), text in zip(grid, texts, strict=True):
        axes.text(x, y, text, transform=outside, ha="center" if across else "right")
    box, (width, height) = axes.get_position(), figure.get_size_inches()
    x, y = ((box.x0 + box.x1) / 2, 0.13 / height) if across else (0.13 / width, (box.y0 + box.y1) / 2)
    figure.text(x, y, axis.label, size=9, ha="center", va="center", rotation=0 if across else 90, gid=f"{which}-label")


def draw_rules(axes: Axes, rules: Mapping[float, str]) -> None:
    for position, label in rules.items():
        axes.axvline(position, color=GREY, linewidth=0.9, linestyle=":", zorder=1.5)
        axes.text(
            position,
            1.008,
            label,
            transform=axes.get_xaxis_transform(),
            ha="center",
            va="bottom",
            color=GREY,
            size=7,
        )


@cache
def _marker_path(name: str) -> Path:
    if name in _SHAPES:
        return Path(np.array(_SHAPES[name]) * 0.45 * _MARKER_SCALE.get(name, 1), closed=True)
    marker = MarkerStyle(name)
    return marker.get_path().transformed(marker.get_transform() + Affine2D().scale(_MARKER_SCALE.get(name, 1)))


def markers(
    points: Sequence[tuple[float, float, Style, bool]], transform: Transform, size: float = 6.5
) -> PathCollection:
    """Each point is x, y, its style and whether it gets a halo."""
    halo = Style(HIGHLIGHT)
    drawn = [(x, y, halo, 2.3 * size) for x, y, _, highlight in points if highlight]
    drawn += [(x, y, style, size) for x, y, style, _ in reversed(points)]
    return PathCollection(
        [_marker_path(style.marker) for _, _, style, _ in drawn],
        sizes=[size**2 for *_, size in drawn],
        offsets=np.array([(x, y) for x, y, *_ in drawn]).reshape(-1, 2),
        offset_transform=transform,
        transform=IdentityTransform(),
        facecolors=[style.colour if style.filled else "white" for _, _, style, _ in drawn],
        edgecolors=[style.colour for _, _, style, _ in drawn],
        linewidths=0.9,
        zorder=3,
    )


def draw_legend(figure: Figure, axes: Axes, series: Sequence[Series], rows: Sequence[float] | None = None) -> None:
    """Names to the right of the axes: from the top down, or at the given y values."""
    box = axes.get_position()
    if rows is None:
        top = box.y1 * figure.get_figheight() - LINE / 2
        heights = [top - LINE * position for position in range(len(series))]
    else:
        heights = [axes.transData.transform((1, y))[1] / figure.dpi for y in rows]
    left, inches = box.x1 * WIDTH + 0.15, figure.dpi_scale_trans
    figure.add_artist(
        markers([(left, y, s.style, s.highlight) for s, y in zip(series, heights, strict=True)], inches, 5.8)
    )
    beside = inches + ScaledTranslation(0.12, -0.04, inches)
    for entry, y in zip(series, heights, strict=True):
        figure.text(left, y, shortened(entry.label), transform=beside, weight="bold" if entry.highlight else "normal")
