"""Drawing each kind of chart."""

import math
from itertools import count

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from lwcbench.output import canvas
from lwcbench.output.canvas import GREY, HIGHLIGHT, LINE, room_for, set_axis, span, tick_text
from lwcbench.output.charts import Axis, Bars, Heatmap, Lines, Scatter
from lwcbench.output.wording import number, when

# From dark to light, so that groups differ in grey too.
GROUP_COLOURS = ("#12355b", "#e07b28", "#a9d3e8", "#2f7d4f", "#f2d16b", "#9a6fb0")
_MARKERS_PER_LINE = 6
_BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0}


def _frame(figure: Figure, chart: Scatter | Lines, rows: float) -> Axes:
    xs = [x for series in chart.series for x in series.x]
    x_limits = span([*xs, *chart.rules], chart.x)
    y_limits = span(
        [*(y for series in chart.series for y in series.y), *([len(chart.series)] if chart.y.ranks else [])], chart.y
    )
    left = 0.42 + room_for([tick_text(tick) for tick in canvas.ticks(*y_limits, chart.y)])
    bold = 1.13 if any(series.highlight for series in chart.series) else 1
    right = 0.36 + bold * room_for([series.label for series in chart.series])
    axes = canvas.plot_area(figure, max(3.5, 0.7 + LINE * rows), left, right)
    set_axis(axes, "x", chart.x, x_limits)
    set_axis(axes, "y", chart.y, y_limits)
    canvas.draw_rules(axes, chart.rules)
    return axes


def draw_scatter(figure: Figure, chart: Scatter) -> None:
    axes = _frame(figure, chart, len(chart.series))
    if chart.equal_ratios:
        _draw_equal_ratios(axes, chart.x.log)
    points = [(x, y, s.style, s.highlight) for s in chart.series for x, y in zip(s.x, s.y, strict=True)]
    axes.add_collection(canvas.markers(points, axes.transData), autolim=False)
    # Own designs often share a candidate, and so a marker; their names tell them apart.
    for series in (series for series in chart.series if series.highlight):
        place, name = (series.x[0], series.y[0]), canvas.shortened(series.label)
        leftwards = axes.transLimits.transform(axes.transScale.transform(place))[0] > 0.7
        offset, side = (-9, "right") if leftwards else (9, "left")
        axes.annotate(
            name, place, (offset, 0), textcoords="offset points", ha=side, va="center", size=6.5, weight="bold"
        )
    canvas.draw_legend(figure, axes, chart.series)


def _draw_equal_ratios(axes: Axes, log: bool) -> None:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    if log:
        ratios = canvas.ticks(1.3 * bottom / right, top / left / 1.3, Axis("", log=True))
    else:
        ratios = canvas.ticks(top / right / 5, 5 * top / right, Axis("", log=True))
    segments = [[(left, ratio * left), (right, ratio * right)] for ratio in ratios]
    axes.add_collection(LineCollection(segments, colors="#a4abb4", linewidths=0.6, linestyles="--", zorder=1), False)
    for ratio in ratios:
        x = min(right, top / ratio)
        if x > left and ratio * x > bottom:
            axes.annotate(
                tick_text(ratio),
                (x, ratio * x),
                (-2, 1) if x == right else (3, -3),
                textcoords="offset points",
                ha="right" if x == right else "left",
                va="bottom" if x == right else "top",
                color=GREY,
                size=6.5,
                annotation_clip=False,
            )


def draw_lines(figure: Figure, chart: Lines) -> None:
    ranks = [y for series in chart.series for y in series.y if math.isfinite(y)] if chart.y.ranks else []
    axes = _frame(figure, chart, 1.1 * max(len(chart.series), max(ranks, default=0)))
    segments, points = [], []
    for position, series in enumerate(chart.series):
        x, y = np.array(series.x, dtype=float), np.array(series.y, dtype=float)
        segments.append(np.column_stack([x.repeat(2)[1:], y.repeat(2)[:-1]] if chart.steps else [x, y]))
        # Long lines get a few markers each, staggered so that they do not pile up.
        every = math.ceil(len(x) / _MARKERS_PER_LINE) if len(x) > 2 * _MARKERS_PER_LINE else 1
        marked = np.arange(position % every, len(x), every) if not chart.steps else np.flatnonzero(np.isfinite(y))[:1]
        points += [(x[i], y[i], series.style, series.highlight) for i in marked]
    colours = [series.style.colour for series in chart.series]
    widths = [2.4 if series.highlight else 1.1 for series in chart.series]
    axes.add_collection(LineCollection(segments, colors=colours, linewidths=widths, zorder=2), autolim=False)
    axes.add_collection(canvas.markers(points, axes.transData, 5), autolim=False)
    canvas.draw_legend(figure, axes, chart.series, _end_rows(chart) if chart.y.ranks else None)


def _end_rows(chart: Lines) -> list[float]:
    """Each line's last rank; a line that ends early takes a row that is free."""
    ends = [series.y[-1] for series in chart.series]
    free = (row for row in count(1) if row not in ends)
    return [end if math.isfinite(end) else next(free) for end in ends]


def draw_bars(figure: Figure, chart: Bars) -> None:
    groups, rows = len(chart.groups), len(chart.rows)
    pitch = max(0.16, 0.065 * groups + 0.04, min(0.3, 1.6 / rows))
    left = 0.2 + room_for(chart.rows) * (1.13 if any(chart.highlight) else 1)
    axes = canvas.plot_area(figure, 0.8 + pitch * rows, left, 0.55 if groups == 1 else 0.3, top=0.32)
    limits = span([*(v for values in chart.groups.values() for v in values), *chart.rules], chart.axis, from_zero=True)
    set_axis(axes, "x", chart.axis._replace(label=chart.axis.label + when(chart.axis.log, ", log scale")), limits)
    axes.set_ylim(rows - 0.4, -0.6)
    axes.yaxis.set_visible(False)
    axes.spines[["top", "right"]].set_visible(False)
    thickness = 0.76 / groups
    for group, (name, values) in enumerate(chart.groups.items()):
        shown = [(row - 0.38 + group * thickness, row, v) for row, v in enumerate(values) if math.isfinite(v)]
        boxes = [[(limits[0], y), (v, y), (v, y + thickness), (limits[0], y + thickness)] for y, _, v in shown]
        by_row = groups == 1 and chart.colours
        colours = [chart.colours[row] if by_row else GROUP_COLOURS[group % 6] for _, row, _ in shown]
        axes.add_collection(PolyCollection(boxes, facecolors=colours, linewidths=0, label=name), autolim=False)
        for _, row, value in shown if groups == 1 else ():
            text = number(value, 0 if value >= 100 else 1 if value >= 10 else 2)
            axes.text(
                value,
                row,
                f"\N{NO-BREAK SPACE}{text}",
                va="center_baseline",
                size=7,
                bbox=_BACKING if chart.rules else None,
            )
    for row, name in enumerate(chart.rows):
        own = bool(chart.highlight) and chart.highlight[row]
        box = {"facecolor": HIGHLIGHT, "linewidth": 0, "pad": 1.2} if own else None
        axes.text(
            -0.012,
            row,
            canvas.shortened(name),
            transform=axes.get_yaxis_transform(),
            ha="right",
            va="center_baseline",
            weight="bold" if own else "normal",
            bbox=box,
        )
    canvas.draw_rules(axes, chart.rules)
    if groups > 1:
        handles = [collection for collection in axes.collections if isinstance(collection, PolyCollection)]
        figure.legend(
            handles,
            chart.groups,
            loc="upper right",
            ncols=groups,
            frameon=False,
            borderaxespad=0.1,
            handlelength=1.2,
        )


def draw_heatmap(figure: Figure, chart: Heatmap) -> None:
    import seaborn

    upright = room_for(chart.columns) * len(chart.columns) > 4.4
    below = 0.3 + (room_for(chart.columns) if upright else 0) + 0.2 * bool(chart.columns_label)
    height = below + 0.15 + max(1.6, 0.16 * len(chart.rows))
    axes = canvas.plot_area(figure, height, 0.2 + room_for(chart.rows), 0.95, below, 0.15)
    box = axes.get_position()
    scale = figure.add_axes((box.x1 + 0.02, box.y0, 0.02, box.height))
    seaborn.heatmap(
        np.array(chart.values),
        ax=axes,
        cbar_ax=scale,
        cmap="mako_r",
        vmin=chart.limits[0],
        vmax=chart.limits[1],
        annot=len(chart.rows) * len(chart.columns) <= 150,
        fmt=".2f",
        annot_kws={"size": 7},
        xticklabels=False,
        yticklabels=False,
        cbar_kws={"label": chart.label},
    )
    axes.set_yticks(np.arange(len(chart.rows)) + 0.5, map(canvas.shortened, chart.rows))
    axes.set_xticks(np.arange(len(chart.columns)) + 0.5, map(canvas.shortened, chart.columns), rotation=90 * upright)
    axes.set_xlabel(chart.columns_label)
