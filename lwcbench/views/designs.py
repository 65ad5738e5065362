"""What the designs are: packages, features, block sizes and resources."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.errors import InputError
from lwcbench.model import survey
from lwcbench.model.case import Case
from lwcbench.model.cycles import block, messages, work_for
from lwcbench.model.designs import Designs
from lwcbench.model.evaluate import BASIS
from lwcbench.model.ranking import left_out
from lwcbench.output import wording
from lwcbench.output.table import SUMMARY_ROWS, Table
from lwcbench.output.wording import when
from lwcbench.study.data import StudyData
from lwcbench.study.fields import AREA_FIELDS
from lwcbench.study.paper import entries, side_sheet
from lwcbench.views.catalogue import SPEED, view


def filled(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that are empty in every row."""
    keep = [name for name, column in frame.items() if (column.notna() & (column != "")).any()]
    return frame[keep] if len(frame) else frame


def with_summary(frame: pd.DataFrame, columns: list[str], comparable: np.ndarray) -> pd.DataFrame:
    """Add the minimum, average and maximum of some columns, over the comparable rows."""
    summary = {}
    for name in columns:
        values = frame[name].to_numpy()[comparable]
        if len(values := values[~np.isnan(values)]):
            summary[name] = [values.min(), values.mean(), values.max()]
    rows = pd.DataFrame({"variant": SUMMARY_ROWS, **summary})
    return pd.concat([frame, rows], ignore_index=True) if summary else frame.reset_index(drop=True)


@view(("packages", "variants"))
def packages(study: StudyData) -> Table:
    variants = study.variants[study.variants["package"] != ""]
    groups = variants.groupby("package", sort=False)
    counts = groups.agg(candidate=("candidate", "first"), variants=("variant", "size")).reset_index()
    details = study.packages[["package", "group", "development_package", "hdl"]]
    table = counts.merge(details, on="package", how="left")[["package", "candidate", *details.columns[1:], "variants"]]
    total = pd.DataFrame({"package": ["TOTAL"], "variants": [len(variants)]})
    return Table("Design packages", filled(pd.concat([table, total], ignore_index=True)) if len(table) else table)


@view(("variants",))
def variants(study: StudyData) -> Table:
    def longest(size: float) -> str:
        if size > 1000 and size != np.inf and np.log2(size + 1).is_integer():
            return f"2^{np.log2(size + 1):.0f}-1"
        return "unlimited" if size == np.inf else wording.number(size)

    table = study.variants.assign(max_bytes=study.variants["max_bytes"].map(longest))
    columns = ["package", "variant", "candidate", "features", "reference_software", "parent", "circuit", "protection"]
    columns += ["key_bits", "key_reuse", "new_key_cycles", "max_bytes", "caveat"]
    return Table("Designs and their features", filled(table[columns]))


@view()
def blocks(study: StudyData) -> Table:
    designs = Designs.on(study, next(iter(survey.hardware(study)), None))
    columns = {"variant": designs.variants["variant"]}
    for name, stream in (("ad", "ad"), ("pt", "encrypt"), ("hash", "hash")):
        work, stated = block(designs, stream), designs.block_column(f"{name}_block_bits")[0]
        columns[f"{name}_block_bits"] = stated
        columns[f"{name}_block_cycles"] = np.where(np.isnan(stated) | designs.clockless, np.nan, work.cycles)
        columns[f"{name}_block_cycles_basis"] = BASIS[work.flags]
    pt = block(designs, "encrypt")
    combined = ad_pt(study)
    workloads = {"ad_over_pt": "ad", "ct_over_pt": "ct", "ad_pt_over_pt": combined, "hash_over_pt": "hash"}
    for name, workload in workloads.items():
        work = work_for(designs, messages(workload, np.inf)[0], published=workload == "ad+pt-published")
        columns[name] = work.bits / work.cycles / (pt.bits / pt.cycles)
        columns[f"{name}_basis"] = BASIS[work.flags | pt.flags]
    empty = [name for name, values in columns.items() if values.dtype.kind == "f" and np.isnan(values).all()]
    frame = pd.DataFrame({n: values for n, values in columns.items() if n.removesuffix("_basis") not in empty})
    labels = {name: f"{workload.removesuffix('-published').upper()} / PT" for name, workload in workloads.items()}
    note = when(combined != "ad+pt", "AD+PT follows the published definition: one AD block per PT block.")
    title = "Block sizes, cycles per block, and throughputs for long inputs relative to PT"
    return Table(title, frame, note, labels=labels, decimals=dict.fromkeys(workloads, 2))


def ad_pt(study: StudyData) -> str:
    """The AD+PT workload of the report: the paper's own, where paper.csv numbers items that use it."""
    return "ad+pt-published" if any("ad+pt-published" in entry.item for entry in entries(study)) else "ad+pt"


@view(("implementations",))
def resources(study: StudyData, platform: str) -> Table:
    designs = Designs.on(study, platform)
    first = Designs.on(study, next(iter(survey.hardware(study)), platform))
    here, unit, built = designs.built, designs.platform.area, designs.built["variant"].astype(bool)
    columns = {
        name: here[name]
        for name in ["variant", unit, "area_ratio", "ffs", "ffs_ratio", *AREA_FIELDS, "fmax_mhz"]
        if name in here
    }
    note = ""
    if first is not designs and first.platform.kind == designs.platform.kind:
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = {
                "area_ratio": here[unit] / first.built[first.platform.area],
                "ffs_ratio": np.where(first.built["ffs"] > 0, here["ffs"] / first.built["ffs"], np.nan),
                "fmax_ratio": first.built["fmax_mhz"] / here["fmax_mhz"],
            }
        order = ["variant", unit, "area_ratio", "ffs", "ffs_ratio", *columns, "fmax_ratio"]
        columns = {name: (columns | ratios)[name] for name in order}
        note = f"Area and FFs are divided by those on {first.platform.label}; its Fmax is divided by the Fmax here."
    table = filled(pd.DataFrame(columns | {"caveat": here["caveat"]})[built])
    table = with_summary(table, list(table.select_dtypes("number")), here["caveat"][built] == "")
    derived = pd.Series(here["derived"][built]).str.lower()
    for name in [name for name in table if derived.str.contains(name, regex=False).any()]:
        table[f"{name}_basis"] = derived.str.contains(name, regex=False).map({True: "derived", False: ""})
    decimals = dict.fromkeys([*AREA_FIELDS, "ffs"], 0) | dict.fromkeys(["area_ratio", "ffs_ratio", "fmax_ratio"], 2)
    decimals["fmax_mhz"] = max(1, wording.decimals_for(here["fmax_mhz"].tolist()))
    title = f"Resources and maximum clock on {designs.platform.label}"
    return Table(title, filled(table), note, labels={"ffs_ratio": "FFs ratio"}, decimals=decimals)


@view(SPEED + ("power",))
def omissions(study: StudyData, *platforms: str) -> Table:
    """Every design that some table or figure of these platforms leaves out, by reason."""
    found: dict[tuple[str, str, str], dict[str, None]] = {}
    for platform in platforms:
        cases = [
            (workload, Case(platform, workload, size))
            for workload in survey.workloads(study, platform)
            for size in survey.sizes_with_results(study, platform, workload)
        ]
        cases += [(f"energy, {w}", survey.unlimited(platform, w)) for w in survey.power_workloads(study, platform)]
        for name, case in cases:
            missing = left_out(study, case)
            for variant, reason in zip(missing["variant"].tolist(), missing["reason"].tolist(), strict=True):
                found.setdefault((study.platforms[platform].label, reason, variant), {})[name] = None
    groups: dict[tuple[str, str, str], list[str]] = {}
    for (label, reason, variant), names in found.items():
        groups.setdefault((label, reason, "; ".join(names)), []).append(variant)
    rows = [(*key, ", ".join(names)) for key, names in groups.items()]
    return Table("Designs left out, and why", pd.DataFrame(rows, columns=["platform", "reason", "from", "designs"]))


@view(())
def sheet(study: StudyData, name: str) -> Table:
    """A further table in the study's folder, shown as it is."""
    found = side_sheet(study.folder, name)
    if not found:
        raise InputError(f"{study.folder}: no {name}.csv")
    return replace(Table(name.replace("_", " ").capitalize(), found.cells.reset_index(drop=True)), inputs=(name,))
