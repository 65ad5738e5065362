"""Quartus fitter reports and summaries, and Timing Analyzer reports."""

import re
from pathlib import Path

from lwcbench.importers.parsing import (
    HOLD_VIOLATED,
    UNCLOCKED,
    Clocks,
    Tables,
    find,
    incomplete,
    keep_lowest,
    labelled,
    number,
    put,
    put_area,
    put_clocks,
    records,
    report_text,
)
from lwcbench.importers.shape import SYNTHESIZED, Reading


def _open(path: Path) -> tuple[Reading, str, Tables]:
    text = report_text(path)
    tables, title = Tables(), ""
    for line in text.split("\n"):
        if line.startswith(";") and line.rstrip().endswith(";"):
            cells = [cell.strip() for cell in line.split(";")[1:-1]]
            if len(cells) == 1:
                title = cells[0]
            elif cells:
                tables.setdefault(title, []).append(cells)
    version = find(r"Quartus (?:Prime|II)(?: \d\d-[Bb]it)? Version[ :;]+(?:Version )?(\d\S*)", text)
    return Reading(path, tool="Quartus", tool_version=version), text, tables


def read_fit(path: Path) -> Reading:
    reading, text, tables = _open(path)
    # A line without its end may have lost digits.
    lines = [[cell.strip() for cell in line.split(" : ", 1)] for line in text.split("\n")[:-1]]
    summary = labelled(tables.get("Fitter Summary") or lines)
    usage = labelled(tables.get("Fitter Resource Usage Summary", []))
    reading.device = summary.get("Device", "")
    passed = summary.get("Fitter Status", "").startswith("Successful")
    put(reading, {"status": "passed" if passed else "failed"})
    put_resources(reading, usage | summary)
    if not passed:
        reading.refusal = "the fit failed"
    elif not reading.values.keys() & {"les", "alms", "aluts"}:
        raise incomplete(path, "logic elements, ALMs or ALUTs")
    elif "Total PLLs" not in summary and "dsps" not in reading.values and "MAX" not in summary.get("Family", ""):
        raise incomplete(path, "memory and multiplier counts")
    return reading


def put_resources(reading: Reading, cells: dict[str, str]) -> None:
    """The fitter's summary, which Xeda passes on."""

    def first(pattern: str) -> float | None:
        return next((number(cell) for label, cell in cells.items() if re.fullmatch(pattern, label)), None)

    put_area(
        reading,
        les=first("Total logic elements"),
        alms=first(r"Logic utilization \(in ALMs\)"),
        aluts=first("Combinational ALUTs|Combinational ALUT usage for logic"),
        ffs=first("Total registers|Total dedicated logic registers"),
        brams=first(r"Total RAM Blocks|M\d+Ks"),
        memory_bits=first("Total (block )?memory bits"),
        dsps=first("Embedded Multiplier 9-bit elements|Total DSP Blocks|DSP block 1?[89]-bit elements"),
    )


def read_timing(path: Path) -> Reading:
    reading, text, tables = _open(path)
    # The Standard editions end with a verdict. Pro keeps its messages elsewhere.
    verdict = find(r"Timing Analyzer was (\w+)\.", text)
    if not verdict and not any(title.startswith("Unconstrained Paths") for title in tables):
        raise incomplete(path, "closing message and no table of unconstrained paths")
    reading.device = find(r"^; Device(?: Name)? +; (\S+)", text)
    periods = {row.get("Clock Name", ""): number(row.get("Period")) for row in records(tables.get("Clocks", []))}
    slacks = labelled(tables.get("Multicorner Timing Analysis Summary", []))
    clocks: Clocks = {name: {"clock_period_ns": ns, "wns_ns": number(slacks.get(name))} for name, ns in periods.items()}
    for title, rows in tables.items():
        if title.endswith("Fmax Summary") and not title.startswith("Fast"):
            for row in records(rows):
                cell = row.get("Restricted Fmax", "")
                if not (mhz := number(cell, 1000 if cell.endswith("GHz") else 1)):
                    raise incomplete(path, f"restricted Fmax in {title}")
                keep_lowest(clocks, row.get("Clock Name", ""), mhz)
    # A clock that no SDC file defines is given a period of 1 ns.
    assumed = "SDC File List" not in tables and set(periods.values()) == {1}
    if verdict == "unsuccessful":
        reading.refusal = "the timing analysis failed"
    elif assumed or "No user constrained base clocks found" in text:
        reading.refusal = "timing is unconstrained; give the clock in an SDC file and compile again"
    put_clocks(reading, clocks)
    put(reading, {"wns_ns": number(slacks.get("Worst-case Slack"))})
    for name, mhz in reading.clocks.items():
        if (clocks[name].get("wns_ns") or 0) < 0 and mhz * (periods.get(name) or 0) > 1001:
            reading.clock_caveats[name] = "misses its target on paths that Fmax leaves out"
    hold = labelled(tables.get("Multicorner Timing Analysis Summary", []), 2).get("Worst-case Slack")
    reading.caveats += [HOLD_VIOLATED] * ((number(hold) or 0) < 0)
    reading.caveats += [UNCLOCKED] * bool(number(find(r"^; Unconstrained Clocks +; (\d+)", text)))
    if "--post_map" in text or find(r"^; Snapshot +; (\w+)", text) not in ("", "routed", "retimed", "final"):
        reading.stage = SYNTHESIZED
        reading.caveats.append("estimate before routing")
    return reading
