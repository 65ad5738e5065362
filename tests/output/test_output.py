import csv
import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure

from lwcbench.output import palette, wording
from lwcbench.output.table import Table
from lwcbench.views import energy, throughput


def test_marks_follow_their_values():
    frame = pd.DataFrame(
        {
            "variant": ["a", "b"],
            "throughput_mbps": [1234.56, np.nan],
            "area": [10.0, 20.0],
            "over_limit": [False, True],
            "throughput_basis": ["derived, estimated", "estimated"],
        }
    )
    table = Table("T", frame)
    assert [column.cells for column in table.columns] == [["a", "b"], ["1,234.6†‡", ""], ["10", "20*"]]
    assert table.footnote == "* over the area limit. † rests on a derived value. ‡ estimate."


@pytest.mark.parametrize(("value", "text"), [(0.004, "0.0040"), (12.34, "12.3"), (0, "0.0"), (np.nan, "")])
def test_a_small_value_never_prints_as_zero(value, text):
    assert wording.number(value, 1) == text


def test_a_formula_is_defused_in_csv_but_a_negative_number_is_not():
    text = Table("T", pd.DataFrame({"variant": ["=1+1"], "tau": [-0.5]})).to_csv()
    assert list(csv.reader(io.StringIO(text)))[1] == ["'=1+1", "-0.5"]


def test_file_names_are_safe_and_distinct():
    names = [wording.slug("x", word) for word in ("../x", "..\\x", "x", "Größe", "Grüße")]
    assert len(set(names)) == 5 and all(name.isascii() and not {*name} & {*"./\\"} for name in names)


def test_32_candidates_differ_without_colour():
    assert len({style[1:] for style in palette.styles(map(str, range(32))).values()}) == 32


def test_a_scatter_shows_the_ranking(lwc):
    ranking, figure = lwc.rank(), Figure()
    throughput.throughput_area(lwc, "artix7", "pt").chart.draw(figure)
    axes = figure.axes[0]
    points = next(c for c in axes.collections if isinstance(c, PathCollection)).get_offsets()
    np.testing.assert_allclose(points[::-1], ranking[["area", "throughput_mbps"]])
    assert [text.get_text().rstrip("*") for text in figure.texts if not text.get_gid()] == list(ranking["variant"])
    assert (axes.get_xscale(), axes.get_yscale(), axes.lines[0].get_xdata()[0]) == ("log", "log", 2520)
    dashed = [c for c in axes.collections if isinstance(c, LineCollection)][-1].get_segments()
    assert len(dashed) > 2 and all(np.isclose(*(line[:, 1] / line[:, 0])) for line in dashed)


def test_a_candidate_keeps_its_style(lwc):
    charts = [throughput.throughput_area(lwc, "ecp5", "hash"), energy.trade_off(lwc, "artix7", "aead", "power", "area")]
    assert len({s.style for figure in charts for s in figure.chart.series if s.label.startswith("Gimli")}) == 1


def test_bars_show_each_candidates_best_and_repeat_exactly(lwc):
    figure = energy.bars_by_size(lwc, "artix7", "energy", "aead", 1536)
    ranking = lwc.rank(metric="energy", workload="aead", area_limit=None)
    assert figure.chart.groups["1,536 bytes"] == list(ranking["energy_pj_per_bit"])
    assert figure.to_svg() == figure.to_svg()
    assert "Ascon_GMU-v2†" in "".join(ElementTree.fromstring(figure.to_svg()).itertext())


def test_an_abridged_table_keeps_ranked_and_named_rows(lwc):
    full = throughput.results(lwc, "artix7", "pt", 64)
    short = full.abridged(40, {"ForkAE-v1", "AVERAGE"})
    assert len(short.frame) == 40 and short.frame["rank"].count() == full.frame["rank"].count()
    assert {"ForkAE-v1", "AVERAGE", "Ascon_GMU-v2"} < set(short.frame["variant"])
    assert "40 of 108 rows" in short.footnote


def test_an_unrolling_figure_says_when_it_leaves_families_out(lwc, monkeypatch):
    monkeypatch.setattr(throughput.plots, "MOST_SERIES", 3)
    figure = throughput.unrolling_curves(lwc, "artix7", "area")
    assert len(figure.chart.series) == 3 and "Only 3 of 14 families" in figure.note
