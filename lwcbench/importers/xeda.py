"""The results.json of a Xeda run."""

import re
from pathlib import Path
from typing import Any

from lwcbench.importers import quartus, vivado
from lwcbench.importers.parsing import (
    Clocks,
    fmax,
    json_object,
    keep_lowest,
    mapping,
    number,
    put,
    put_area,
    put_clocks,
)
from lwcbench.importers.shape import Reading

_SYNTHESIS_ONLY = ("yosys", "yosys_fpga")


def read_xeda(path: Path) -> Reading:
    results = json_object(path)
    results |= mapping(results.get("metrics"))
    flow = str(results.get("flow", ""))
    reading = Reading(path, tool=f"Xeda {flow}".strip())
    passed = results.get("success") is True or results.get("outcome") == "passed"
    put(reading, {"status": "passed" if passed else "failed", "flow": flow})
    if "Total On-Chip Power (W)" in results:
        components = {key.removeprefix("Component Power: ").strip(): "" for key in results}
        vivado.put_power(reading, results, components)
    elif flow.startswith("quartus"):
        _quartus(reading, results)
    else:
        _general(reading, results, flow)
    if not passed:
        reading.refusal = "the run failed or missed its timing"
    return reading


def _quartus(reading: Reading, results: dict[str, Any]) -> None:
    """Xeda's `lut` is not a count of logic elements, and its `Fmax` is that of the best corner."""
    reading.device = str(results.get("Device", ""))
    if results.keys() & {"Total logic elements", "Logic utilization (in ALMs)"}:
        quartus.put_resources(reading, results)
    clocks: Clocks = {}
    for key, value in results.items():
        if (corner := re.fullmatch(r"(.+) Fmax@\S* \(MHz\)", key)) and (mhz := number(value)):
            keep_lowest(clocks, corner[1], mhz)
    if clocks:
        put_clocks(reading, clocks)
        reading.notes.append("Xeda keeps Fmax but not restricted Fmax, which the .sta.rpt has")
    put(reading, {"wns_ns": number(results.get("wns"))})


def _general(reading: Reading, results: dict[str, Any], flow: str) -> None:
    def value(*keys: str) -> float | None:
        return next((number(results[key]) for key in keys if key in results), None)

    if value("lut") or value("ICESTORM_LC"):
        whole, half = value("bram_RAMB36") or 0, value("bram_RAMB18") or 0
        put_area(
            reading,
            luts=value("lut"),
            les=value("ICESTORM_LC"),
            ffs=value("ff"),
            slices=value("slice"),
            brams=value("bram_tile", "bram", "ICESTORM_RAM") or whole + half / 2 or None,
            dsps=value("dsp", "ICESTORM_DSP"),
        )
        reading.caveats += ["post-synthesis estimate"] * (flow in _SYNTHESIS_ONLY)
    period, slack = value("clock_period"), value("wns")
    if mhz := value("Fmax") or fmax(period, slack):
        put_clocks(reading, {"clock": {"clock_period_ns": period, "wns_ns": slack, "fmax_mhz": mhz}})
