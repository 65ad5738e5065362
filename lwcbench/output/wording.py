"""Labels, units and numbers as they are printed."""

import math
import re
from collections.abc import Iterable
from zlib import crc32

from lwcbench.model.case import LONG, WORKLOADS, Case, Share
from lwcbench.model.evaluate import settle
from lwcbench.model.filters import conditions
from lwcbench.study.data import StudyData
from lwcbench.study.fields import AREA_FIELDS, FIELDS

RUN_CLOCK = "the power run's clock"
# Result columns: label, unit ({area} is the case's area unit) and decimals (None: as the values need).
COLUMNS: dict[str, tuple[str, str, int | None]] = {
    **{name: (field.label, field.unit, None) for name, field in FIELDS.items()},
    "throughput_mbps": ("Throughput", "Mbit/s", 1),
    "area": ("Area", "{area}", None),
    "from_area": ("From", "{area}", None),
    "to_area": ("To", "{area}", None),
    "throughput_per_area": ("Throughput/area", "Mbit/s per {one_area}", 3),
    "clock_mhz": ("Clock", "MHz", None),
    "power_clock_mhz": ("Power at", "MHz", None),
    "cycles_per_byte": ("Cycles/byte", "", 2),
    "energy_pj_per_bit": ("Energy", "pJ/bit", 1),
    "total_mw": ("Power", "mW", 1),
    "energy_j_per_day": ("Energy", "J/day", 4),
    "static_share": ("Static share", "", 3),
    "percent_of_long": ("Share of long", "%", 0),
    "predicted_fmax_mhz": ("Predicted Fmax", "MHz", 1),
    "predicted_throughput_mbps": ("Predicted throughput", "Mbit/s", 1),
    "from_mhz": ("From", "MHz", 3),
    "to_mhz": ("To", "MHz", 3),
    "can_fall_by": ("Limit can fall by", "{area}", None),
    "can_rise_by": ("Limit can rise by", "{area}", None),
    "p_same_rank": ("P(same rank)", "", 3),
    "p_same_design": ("P(same design)", "", 3),
    "p_ahead_of_next": ("P(ahead of next)", "", 3),
    "tau": ("Kendall's tau", "", 2),
    "rho": ("Spearman's rho", "", 2),
    "p_value": ("p-value", "", 3),
    "median_percent": ("Median difference", "%", 1),
    "worst_percent": ("Worst difference", "%", 1),
    "relative_throughput": ("Throughput ratio", "", 2),
    "relative_area": ("Area ratio", "", 2),
    "relative_throughput_per_area": ("Throughput/area ratio", "", 2),
    "relative_fmax": ("Fmax ratio", "", 2),
    "relative_cycles_per_byte": ("Cycles/byte ratio", "", 2),
    "relative_energy": ("Energy ratio", "", 2),
    "relative_power": ("Power ratio", "", 2),
    "relative_energy_per_day": ("Daily energy ratio", "", 2),
}


def area_unit(name: str) -> str:
    """The unit of an area column as a word: "LUTs", "slices", "code bytes"."""
    label = AREA_FIELDS[name].label
    return label if label[1].isupper() else label.lower()


def unit(column: str, area: str = "luts") -> str:
    template = COLUMNS[column][1] if column in COLUMNS else ""
    return template.format(area=area_unit(area), one_area=area_unit(area).removesuffix("s"))


def label(column: str, area: str = "luts") -> str:
    """A column's header or axis label, with its unit."""
    name = COLUMNS[column][0] if column in COLUMNS else column.replace("_", " ").capitalize()
    return f"{name} [{measure}]" if (measure := unit(column, area)) else name


def number(value: float, decimals: int | None = None) -> str:
    """With thousands separators. A small value gets more decimals rather than print as zero."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "any"
    if decimals is None:
        decimals = decimals_for([value])
    if 0 < abs(value) < 10.0 ** (1 - decimals) and decimals:
        decimals = 1 - math.floor(math.log10(abs(value)))
        if decimals > 7:
            return f"{value:.1e}"
    return f"{value:,.{decimals}f}"


def decimals_for(values: Iterable[float]) -> int:
    """The fewest decimals, up to two, that show a group of values exactly."""
    distinct = {value for value in values if math.isfinite(value)}
    exact = (d for d in (0, 1) if all(abs(round(value, d) - value) < 1e-9 for value in distinct))
    return next(exact, 2)


def quantity(value: float, column: str, area: str = "luts") -> str:
    """A value with its unit, for prose."""
    return f"{number(value, COLUMNS[column][2])} {unit(column, area) or label(column).lower()}"


def listing(words: Iterable[object], most: int = 15) -> str:
    """ "a, b and c"; "none" for nothing."""
    items = [str(word) for word in words]
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]])) or "none"


def when(condition: object, text: str) -> str:
    return text if condition else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ordinal(rank: int) -> str:
    suffix = "th" if 10 <= rank % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank}{suffix}"


def size_label(size: float) -> str:
    return "long inputs" if size == LONG else counted(int(size), "byte")


def _share(share: Share) -> str:
    ad = when(share.ad_size is not None, f"{number(share.ad_size or 0)}+")
    return f"{share.weight:g} x {ad}{number(share.size)} B"


def describe(study: StudyData, case: Case) -> str:
    """A case in words, with everything that the study decided filled in."""
    case = settle(study, case)
    sizes = f"mix of {listing(map(_share, case.mix), 8)}" if case.mix else size_label(case.size)
    usual_clock = f"at {RUN_CLOCK}" if case.goal.needs_power else ""
    clock = "at Fmax" if case.clock == math.inf else f"at {case.clock:g} MHz" if case.clock else usual_clock
    limit = f"up to {number(case.limit)} {area_unit(case.area_unit or '')}"
    parts = [
        study.platform(case.platform).label,
        WORKLOADS[case.workload],
        sizes,
        case.ad_size is not None and f"{size_label(case.ad_size)} of AD",
        f"at {case.rate:g} Mbit/s" if case.rate else clock,
        case.reuse_key and "key reused",
        case.messages_per_day and f"{number(case.messages_per_day)} messages a day, {case.idle_mw:g} mW idle",
        case.protection and f"protection {case.protection}",
        case.limit != math.inf and limit + " (strict)" * case.strict,
        *conditions(study, case),
        case.relative_to and f"relative to {case.relative_to}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str) and part)


def slug(*words: object) -> str:
    """A safe file name. A word that loses characters gains a checksum, so different words stay different."""

    def safe(word: str) -> str:
        plain = re.sub(r"[^a-z0-9+_-]+", "_", word)[:40]
        return plain if plain == word else f"{plain.strip('_')}_{crc32(word.encode()):08x}"

    return "-".join(safe(str(word).lower()) for word in words)
