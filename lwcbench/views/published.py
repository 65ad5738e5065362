"""The paper against its own data."""

import pandas as pd

from lwcbench.audit import published
from lwcbench.errors import InputError
from lwcbench.output.table import Table
from lwcbench.study.data import StudyData
from lwcbench.study.paper import entries
from lwcbench.views.catalogue import ENERGY, build, view

_INPUTS = (*ENERGY, "published/")


def has_printed_values(study: StudyData) -> bool:
    return (study.folder / "published").is_dir() and bool(entries(study))


def compared(study: StudyData) -> pd.DataFrame:
    def regenerate(study: StudyData, item: tuple[str, ...]) -> pd.DataFrame:
        table = build(study, item)
        if not isinstance(table, Table):
            raise InputError(f"{' '.join(item)!r} is a figure; only a table can be compared with printed values")
        return table.frame

    return published.compare(study, regenerate)


@view(_INPUTS)
def published_summary(study: StudyData) -> Table:
    cells = compared(study)
    counts = pd.crosstab(cells["paper"], cells["class"]).reindex(cells["paper"].unique())
    counts = counts.reindex(columns=published.CLASSES, fill_value=0)
    counts.loc["TOTAL"] = counts.sum()
    counts.columns = [name.replace(",", "").replace(" ", "_") for name in published.CLASSES]
    note = "Cells that are equal by construction are inputs, or were solved for: they reproduce nothing."
    return Table(
        "Printed cells and claims against the computed values", counts.rename_axis("paper").reset_index(), note
    )


@view(_INPUTS)
def published_differences(study: StudyData) -> Table:
    cells = compared(study)
    cells = cells[cells["class"].isin([published.EXPLAINED, published.UNEXPLAINED])]
    cells = cells.sort_values("class", ascending=False, kind="stable").drop(columns="class")
    cells["explanation"] = cells["explanation"].replace("", "UNEXPLAINED")
    return Table("Printed values that the data does not give", cells)


@view(_INPUTS)
def published_claims(study: StudyData) -> Table:
    cells = compared(study)
    claims = cells[cells["column"] == "(claim)"].rename(columns={"row": "claim"})
    return Table("Claims of the paper's prose", claims[["paper", "claim", "printed", "computed", "class"]])


@view(ENERGY)
def energy_model_test(study: StudyData, platform: str) -> Table:
    title = (
        f"Energy from measured power and timing.csv, against that of the power runs: {study.platform(platform).label}"
    )
    return Table(title, published.energy_model_test(study, platform), "Runs with derived power take no part.")
