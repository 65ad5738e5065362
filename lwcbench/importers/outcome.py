"""What the imported designs look like now, and what they still lack to be ranked."""

import math
from collections.abc import Iterator

from lwcbench.importers.shape import Job
from lwcbench.model.cycles import STREAMS, block, work_for
from lwcbench.model.designs import Designs, Message
from lwcbench.study.data import StudyData
from lwcbench.study.fields import AREA_FIELDS

MOST_DESIGNS_SHOWN = 10
# A reused key or overlapping messages save some cycles, and reset adds some, but not by this factor.
RUN_TOLERANCE = 1.5


def outcome(study: StudyData, job: Job) -> list[str]:
    rows = [*job.rows.get("variants", ()), *job.rows.get("implementations", ())]
    names = list(dict.fromkeys(row["variant"] for row in rows))
    if len(names) > MOST_DESIGNS_SHOWN:
        return [f"Imported {len(names):,} designs."]
    return [line for name in names for line in _design(study, name)]


def _design(study: StudyData, name: str) -> Iterator[str]:
    built = study.implementations[study.implementations["variant"] == name]
    if built.empty:
        yield f"{name} has no area or Fmax yet: import its utilization and timing reports."
    for row in built.to_dict("records"):
        platform = study.platforms[row["platform"]]
        if platform.kind == "cpu":
            continue
        designs = Designs.on(study, platform.name)
        position, area = designs.names.get_loc(name), AREA_FIELDS[platform.area].label
        cycles = {stream: block(designs, stream).cycles[position] for stream in STREAMS}
        facts = {area: row[platform.area], "MHz": row["fmax_mhz"]}
        # Without a block size the model counts cycles per byte.
        sized = not math.isnan(designs.block_column("pt_block_bits")[0][position])
        if sized and not designs.clockless[position]:
            facts |= {"cycles per AD block": cycles["ad"], "cycles per PT block": cycles["encrypt"]}
        known = [f"{value:,.6g} {unit}" for unit, value in facts.items() if not math.isnan(value)]
        yield f"{name} on {platform.name}: {', '.join(known)}"
        lacks = {area: math.isnan(facts[area]), "Fmax": math.isnan(designs.clock[position])}
        lacks["cycle counts"] = all(map(math.isnan, cycles.values()))
        if any(lacks.values()):
            yield f"  Still missing: {', '.join(what for what, missing in lacks.items() if missing)}"
        if row["caveat"]:
            yield f"  Shown but not ranked: {row['caveat']}"
    for run in study.power[study.power["variant"] == name].dropna(subset=["cycles", "msg_bytes"]).to_dict("records"):
        designs, message = Designs.on(study, run["platform"]), Message(*(run[part] for part in Message._fields))
        timed = work_for(designs, message).cycles[designs.names.get_loc(name)]
        if abs(math.log(run["cycles"] / timed)) > math.log(RUN_TOLERANCE):
            yield (
                f"  Check --messages and the sizes: energy rests on the power run's {run['cycles']:,.6g} cycles per "
                f"message, but the design's timings give {timed:,.6g}."
            )
    for caveat in study.power.loc[study.power["variant"] == name, "caveat"].unique():
        if caveat:
            yield f"  Power is shown but not ranked: {caveat}"
