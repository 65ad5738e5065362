"""What a chart shows, as plain data. Equal data means an equal picture, so it need not be drawn again."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from typing import TYPE_CHECKING, NamedTuple, Protocol

from lwcbench.output.palette import Style

if TYPE_CHECKING:
    import matplotlib.figure

# More than this is unreadable: views show the leading ones, and say so.
MOST_SERIES = 32


class Chart(Protocol):
    """A frozen dataclass of lists (not arrays, whose repr is cut short) that can draw itself."""

    def draw(self, figure: "matplotlib.figure.Figure") -> None: ...


class Series(NamedTuple):
    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Style
    highlight: bool = False


class Axis(NamedTuple):
    label: str
    log: bool = False
    # Names for the positions 0, 1, 2, ...
    categories: Sequence[str] = ()
    # Whole numbers, with 1 at the top.
    ranks: bool = False


@dataclass(frozen=True)
class Scatter:
    """Points, with a legend in the order of the series."""

    series: Sequence[Series]
    x: Axis
    y: Axis
    # Vertical lines: position and label.
    rules: Mapping[float, str] = field(default_factory=dict)
    # Dashed lines of equal y/x.
    equal_ratios: bool = False

    def draw(self, figure: "matplotlib.figure.Figure") -> None:
        from lwcbench.output.drawing import draw_scatter

        draw_scatter(figure, self)


@dataclass(frozen=True)
class Lines:
    """Lines, or steps that hold each y until the next x. With a rank axis, lines are named at their ends."""

    series: Sequence[Series]
    x: Axis
    y: Axis
    rules: Mapping[float, str] = field(default_factory=dict)
    steps: bool = False

    def draw(self, figure: "matplotlib.figure.Figure") -> None:
        from lwcbench.output.drawing import draw_lines

        draw_lines(figure, self)


@dataclass(frozen=True)
class Bars:
    """Horizontal bars: for each row, one bar of each group. A lone group takes the rows' `colours`."""

    rows: Sequence[str]
    groups: Mapping[str, Sequence[float]]
    axis: Axis
    colours: Sequence[str] = ()
    rules: Mapping[float, str] = field(default_factory=dict)
    highlight: Sequence[bool] = ()

    def draw(self, figure: "matplotlib.figure.Figure") -> None:
        from lwcbench.output.drawing import draw_bars

        draw_bars(figure, self)


@dataclass(frozen=True)
class Heatmap:
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    label: str
    columns_label: str = ""
    limits: tuple[float, float] = (0, 1)

    def draw(self, figure: "matplotlib.figure.Figure") -> None:
        from lwcbench.output.drawing import draw_heatmap

        draw_heatmap(figure, self)


@dataclass(frozen=True)
class Figure:
    title: str
    chart: Chart
    note: str = ""
    name: str = "figure"
    call: str = ""
    inputs: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        return sha256(repr(self.chart).encode()).hexdigest()

    def to_svg(self) -> str:
        from lwcbench.output.canvas import svg_of

        return svg_of(self.chart)

    @property
    def empty(self) -> bool:
        return not getattr(self.chart, "series", getattr(self.chart, "rows", True))

    def _repr_html_(self) -> str:
        return self.captioned(self.to_svg())

    def captioned(self, svg: str) -> str:
        caption = f"<p><b>{escape(self.title)}</b> {escape(self.note)}</p>"
        return f'<div class="mathjax_ignore tex2jax_ignore">{svg_image(svg, self.title)}{caption}</div>'


def svg_image(svg: str, description: str) -> str:
    """An img element; JupyterLab strips inline SVG from a notebook that it does not yet trust."""
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def svg_size(svg: str) -> list[int]:
    """Width and height in points."""
    return [round(float(size)) for size in re.findall(r'="([\d.]+)pt"', svg[:400])]
