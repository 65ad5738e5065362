"""Design Compiler's report_area and report_power."""

import re
from pathlib import Path

from lwcbench.importers.parsing import find, number, put, put_area, report_text, require
from lwcbench.importers.shape import Reading

MILLIWATTS = {"W": 1e3, "mW": 1, "uW": 1e-3, "nW": 1e-6, "pW": 1e-9, "fW": 1e-12}
_POWER = r"(\d[\d.e+-]*) ?([munpf]?W)\b"


def _open(path: Path) -> tuple[Reading, str]:
    text = report_text(path)
    library = find(r"^Library\(s\) Used:\s+(\S+) \(File", text)
    reading = Reading(path, tool="Design Compiler", tool_version=find(r"^Version *: (\S+)", text), device=library)
    put(reading, {"family": "ASIC"})
    if re.search(r"unresolved references|contains (unmapped logic|black box)", text):
        reading.caveats.append("unmapped or unresolved cells are not counted")
    return reading, text


def read_area(path: Path) -> Reading:
    reading, text = _open(path)
    put_area(reading, area_um2=number(find(r"^Total cell area: +(\S+) *\n", text)))
    require(reading, "area_um2")
    return reading


def _milliwatts(text: str) -> list[float]:
    return [number(value, MILLIWATTS[unit]) or 0 for value, unit in re.findall(_POWER, text)]


def read_power(path: Path) -> Reading:
    reading, text = _open(path)
    reading.topics.append("power")

    def stated(label: str) -> float | None:
        return next(iter(_milliwatts(find(rf"^ *{label} += (.*)", text))), None)

    dynamic, static, total = stated("Total Dynamic Power"), stated("Cell Leakage Power"), None
    row = _milliwatts(find(r"^Total +(\d.*)\n", text))
    if top := re.search(r"^Hierarchy .*Power.*\n-+\n\S+(?: \(\S+\))?\s+(\S+) +(\S+) +(\S+) +(\S+) +100", text, re.M):
        unit, leakage_unit = (stated(f"{kind} Power Units") or 0 for kind in ("Dynamic", "Leakage"))
        scales = (unit, unit, leakage_unit, unit)
        row = [number(cell, scale) or 0 for cell, scale in zip(top.groups(), scales, strict=True)]
    if len(row) == 4:
        dynamic, static, total = dynamic or row[0] + row[1], static or row[2], row[3]
    elif dynamic and static:
        total = dynamic + static
    powers = {"total_mw": total, "dynamic_mw": dynamic, "static_mw": static}
    put(reading, {name: number(value) or None for name, value in powers.items()})
    require(reading, *powers)
    if "no defined clock" in text:
        reading.refusal = "the design has no clock constraint, so its power means nothing"
    if "unannotated" in text:
        put(reading, {"activity": "vectorless"})
        reading.caveats.append("default switching activity")
    return reading
