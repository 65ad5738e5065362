"""The reports of one design on one device, turned into rows."""

from collections.abc import Mapping

from lwcbench.errors import refuse
from lwcbench.importers import power_run
from lwcbench.importers.devices import Device, device
from lwcbench.importers.placing import (
    BUILD_FIELDS,
    constants,
    design,
    device_caveat,
    held,
    note,
    one_device,
    platform_for,
)
from lwcbench.importers.shape import Job, Reading
from lwcbench.study.fields import AREA_FIELDS
from lwcbench.study.merge import CLEAR, Row, same

COLUMNS = {"area": (*AREA_FIELDS, "ffs", "brams", "dsps"), "clock": ("fmax_mhz",)}
_COMPARED = {
    "area": (*COLUMNS["area"], "area_um2"),
    "clock": ("fmax_mhz", "wns_ns"),
    "power": ("total_mw", "static_mw"),
    "activity": ("duration_ns", "toggles"),
}


def hardware_rows(readings: list[Reading], job: Job) -> None:
    refuse([f"{r.path}: {r.refusal}" for r in readings if r.refusal and not r.topics])
    chosen = _choose(readings, job)
    for reading in readings:
        if all(reading is not used for used in chosen.values()):
            job.tell(f"Not used: {reading.path}" + ("" if reading.topics else ", which holds no results"))
    if not chosen:
        return
    refuse(list({f"{r.path}: {r.refusal}": 0 for r in chosen.values() if r.refusal}))
    given = constants(job)
    variant = design(job, given)
    cells = {column: value for column, value in given.items() if column in BUILD_FIELDS}
    if "area" in chosen:
        cells |= _area(chosen["area"], job)
    clock = power_run.pick_clock(chosen["clock"], chosen["clock"].clocks, job) if "clock" in chosen else ""
    if "clock" in chosen:
        cells["fmax_mhz"] = chosen["clock"].clocks[clock]
    origin = next(iter(chosen.values())).path
    parts = {
        str(r.path): device(r.device, r.values.get("speed_grade", ""), r.values.get("family", ""))
        for r in chosen.values()
    }
    part = one_device(parts | {"--device": device(given.get("device", ""))})
    platform = platform_for(job, given.get("platform") or _only_platform(job, variant, part), part, cells, origin)
    old = held(job, "implementations", variant=variant, platform=platform)
    before = device(old.get("device", ""))
    if part.agrees_with(before):
        part = one_device({"the files": part, "the study": before})
    caveat = device_caveat(job, platform, part, origin)
    if cells.keys() - {"platform", "device"}:
        _add_build(job, chosen, cells | {"variant": variant, "platform": platform}, old, part, caveat, clock)
    if chosen.keys() & {"power", "activity"}:
        power_run.add_run(job, chosen, {"variant": variant, "platform": platform}, part, caveat)
    for reading in chosen.values():
        for text in reading.notes:
            job.tell(f"Note on {reading.path.name}: {text}.")


def _choose(readings: list[Reading], job: Job) -> dict[str, Reading]:
    """For each topic, the report of the latest stage. Those of one stage must agree."""
    chosen: dict[str, Reading] = {}
    for topic, compared in _COMPARED.items():
        found = [reading for reading in readings if topic in reading.topics]
        if topic == "activity" and "power" in chosen:
            found = [r for r in found if r.path.name == chosen["power"].values.get("activity_file")] or found
        if not found:
            continue

        def merit(reading: Reading) -> tuple:
            return reading.values.get("activity") == "saif", reading.stage

        best = [reading for reading in found if merit(reading) == max(map(merit, found))]
        fullest = max(best, key=lambda reading: (bool(reading.refusal), len(reading.caveats), len(reading.values)))
        if topic == "power" and fullest.values.get("activity") == "vectorless" and _unasked(job, chosen):
            # Vivado leaves such a report in every run's folder.
            job.tell("Power is a vectorless estimate. To show it anyway, give --operation and --msg-bytes.")
            continue
        if any(len({r.values[name] for r in best if name in r.values}) > 1 for name in compared):
            refuse(
                [
                    f"these reports differ in {topic}; name the one that you mean:",
                    *(str(r.path) for r in best),
                ]
            )
        chosen[topic] = fullest
    return chosen


def _unasked(job: Job, chosen: Mapping[str, Reading]) -> bool:
    return bool(chosen) and all(job.option(name) is None for name in power_run.OPTIONS)


def _only_platform(job: Job, variant: str, part: Device) -> str | None:
    """Files that name no device belong to the design's platform, if it has just one."""
    rows = (job.study.implementations, job.study.power)
    used = {platform for frame in rows for platform in frame.loc[frame["variant"] == variant, "platform"]}
    return used.pop() if len(used) == 1 and not any(part) else None


def _area(reading: Reading, job: Job) -> Row:
    cells = {name: reading.values[name] for name in COLUMNS["area"] if name in reading.values}
    if "area_um2" in reading.values:
        why = f"{reading.path}: gate equivalents need the area of the library's NAND2 cell"
        cells["ge"] = round(reading.values["area_um2"] / job.need("nand2_area", why), 2)
    return cells


def _add_build(
    job: Job, chosen: Mapping[str, Reading], cells: Row, old: Row, part: Device, caveat: str, clock: str
) -> None:
    sources, caveats = [], [cells.get("caveat", ""), note("device", [caveat])]
    moved = not part.agrees_with(before := device(old.get("device", "")))
    # The same part keeps its spelling, which differs from report to report.
    cells["device"] = before.name if before.name and not moved else part.name
    for topic, columns in COLUMNS.items():
        if reading := chosen.get(topic):
            own = reading.caveats if topic == reading.topics[0] else []
            sources.append(note(topic, [reading.source]))
            caveats.append(note(topic, [*own, reading.clock_caveats.get(clock, "") * (topic == "clock")]))
        elif moved and any(column in old for column in columns):
            sources.append(note(topic, []))
            caveats.append(note(topic, []))
            job.tell(f"Dropped the {topic} that was measured on {before.name}.")
        if moved or any(_differs(old, cells, column) for column in columns):
            cells = dict.fromkeys(columns, CLEAR) | cells  # they describe the run that is replaced
    unit = job.study.platforms[name].area if (name := cells["platform"]) in job.study.platforms else None
    if "area" in chosen and unit and unit not in chosen["area"].values and unit not in _filled(cells):
        job.tell(f"{chosen['area'].path.name} gives no {AREA_FIELDS[unit].label}, by which {name} is ranked.")
    job.add("implementations", **cells | {"source": "; ".join(sources), "caveat": "; ".join(caveats)})


def _filled(cells: Row) -> list[str]:
    return [name for name, value in cells.items() if value != CLEAR]


def _differs(old: Row, new: Row, column: str) -> bool:
    return column in old and column in new and not same(old[column], new[column])
