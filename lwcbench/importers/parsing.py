"""What the readers of tool reports share."""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lwcbench.errors import InputError
from lwcbench.importers.shape import Reading
from lwcbench.study.fields import Field
from lwcbench.study.numbers import readings
from lwcbench.study.text import read_text

Clocks = dict[str, dict[str, float | None]]
Tables = dict[str, list[list[str]]]
# No cipher fits in fewer logic cells.
FEWEST_CELLS = 20
HOLD_VIOLATED, UNCLOCKED = "hold time is violated", "some registers have no clock constraint"


def report_text(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n")


def json_object(path: Path) -> dict[str, Any]:
    try:
        return mapping(json.loads(read_text(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not readable JSON ({error})") from None


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def find(pattern: str, text: str) -> str:
    """The first group of the first match, or ""."""
    match = re.search(pattern, text, re.MULTILINE)
    return match[1].strip() if match else ""


def number(cell: object, scale: float = 1) -> float | None:
    """The number that a cell such as "1,632 / 22,320" starts with. "NA", "inf" and "<0.001" have none."""
    word = re.match(r"\s*([^\s%/]*)", str(cell))
    value = readings(word[1] if word else "").get(".", math.nan) * scale
    if not abs(value) < Field.most:
        return None
    value = float(f"{value:.12g}")
    return int(value) if value.is_integer() else value


def fmax(period_ns: float | None, slack_ns: float | None) -> float | None:
    if period_ns is None or slack_ns is None or period_ns <= slack_ns:
        return None
    return round(1000 / (period_ns - slack_ns), 3)


def labelled(rows: list[list[str]], column: int = 1) -> dict[str, str]:
    """Rows by their first cell. Labels recur further down a report, so the first one counts."""
    return {row[0]: row[column] for row in reversed(rows) if len(row) > column}


def records(rows: list[list[str]]) -> list[dict[str, str]]:
    """The rows of a table by the names in its first."""
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:] if len(row) == len(rows[0])]


def put(reading: Reading, values: Mapping[str, Any]) -> None:
    reading.values |= {name: value for name, value in values.items() if value not in (None, "")}


def require(reading: Reading, *names: str) -> None:
    if missing := [name for name in names if name not in reading.values]:
        raise incomplete(reading.path, ", ".join(missing))


def incomplete(path: Path, what: str) -> InputError:
    return InputError(f"{path}: found no {what}; the report is cut short, edited or of an unknown layout")


def put_area(reading: Reading, **values: float | None) -> None:
    put(reading, values)
    reading.topics.append("area")
    reading.caveats += area_caveats(reading.values)


def area_caveats(values: Mapping[str, Any]) -> list[str]:
    blocks = {"brams": "block RAM", "memory_bits": "block RAM", "dsps": "DSP blocks"}
    used = dict.fromkeys(label for name, label in blocks.items() if (values.get(name) or 0) > 0)
    caveats = [f"uses {' and '.join(used)}"] if used else []
    if any(values.get(unit, FEWEST_CELLS) < FEWEST_CELLS for unit in ("luts", "les", "alms")):
        caveats.append("almost no logic, so the design was probably optimised away")
    return caveats


def keep_lowest(clocks: Clocks, name: str, mhz: float) -> None:
    """Of a clock's Fmax in several corners or preferences, the lowest holds."""
    clock = clocks.setdefault(name, {})
    clock["fmax_mhz"] = min(mhz, clock.get("fmax_mhz") or mhz)


def put_clocks(reading: Reading, clocks: Clocks) -> None:
    """Each clock's values as `name[clock]` if there are several; plain names if only one has an Fmax."""
    reading.topics.append("clock")
    reading.clocks = {name: mhz for name, values in clocks.items() if (mhz := values.get("fmax_mhz"))}
    if len(reading.clocks) == 1:
        put(reading, clocks[next(iter(reading.clocks))])
    if len(clocks) > 1:
        for clock, values in clocks.items():
            put(reading, {f"{name}[{clock}]": value for name, value in values.items()})
    if not reading.clocks and not reading.refusal:
        reading.refusal = "timing is unconstrained, so there is no Fmax; constrain the clock and run again"
