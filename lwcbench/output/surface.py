"""A chart of one value over a grid of two sizes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lwcbench.output.charts import Axis

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Surface:
    """`values[i][j]` is at x = sizes[i], y = sizes[j]; its axis is logarithmic."""

    sizes: Sequence[float]
    values: Sequence[Sequence[float]]
    x_label: str
    y_label: str
    label: str

    def draw(self, figure: "Figure") -> None:
        from lwcbench.output.canvas import WIDTH, span, tick_text, ticks

        figure.set_size_inches(WIDTH, 4.2)
        axes: Any = figure.add_axes((0.05, 0.05, 0.9, 1.0), projection="3d")
        x, y = np.meshgrid(self.sizes, self.sizes, indexing="ij")
        values = np.array(self.values)
        axes.plot_surface(x, y, np.log10(values), cmap="viridis", edgecolor="white", linewidth=0.25)
        limits = span(values.ravel().tolist(), Axis("", log=True))
        marked = ticks(*limits, Axis("", log=True))
        axes.set_zticks([math.log10(tick) for tick in marked], [tick_text(tick) for tick in marked])
        quarters = np.linspace(0, max(self.sizes), 5)
        axes.set(xticks=quarters, yticks=quarters, zlim=np.log10(limits))
        axes.set(xlabel=self.x_label, ylabel=self.y_label, zlabel=self.label)
        axes.zaxis.set_rotate_label(False)
        axes.zaxis.label.set_rotation(90)
        # From the side of the long inputs, so that the peak at the short ones hides nothing.
        axes.view_init(elev=22, azim=38)
