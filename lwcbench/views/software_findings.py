"""What the software chapter says in words, and which ciphers it looks at more closely."""

from lwcbench.measure.record import NOISY_SPREAD
from lwcbench.model import software
from lwcbench.model.case import WORKLOADS
from lwcbench.model.ranking import winners
from lwcbench.output import wording
from lwcbench.study.data import StudyData
from lwcbench.views import software_tables as tables
from lwcbench.views.software import SETTINGS, baseline, best, builds, unit, use_case, use_cases

MOST_CIPHERS_IN_DETAIL = 4


def _per_byte(study: StudyData, platform: str, cost: float, basis: str) -> str:
    about = "an estimated " * ("estimated" in basis)
    return f"{about}{wording.number(cost, 2 if cost < 100 else 0)} {unit(study, platform)} per byte"


def leader(study: StudyData, platform: str, workload: str) -> str:
    table, case = best(study, platform, workload), software.main_case(study, platform, workload)
    if table.empty:
        return ""
    first = table.iloc[0]
    place = "is the only cipher" if len(table) == 1 else f"leads {len(table)} ciphers"
    text = (
        f"On {study.platform(platform).label}, {first['variant']} {place} for {WORKLOADS[workload]},"
        f" {wording.size_label(case.size)}, at {_per_byte(study, platform, first['cost'], first['throughput_basis'])}."
    )
    base = table[table["candidate"] == baseline(study)]
    if len(base) and base["rank"].iloc[0] > 1:
        ratio, ahead = base["cost"].iloc[0] / first["cost"], base["rank"].iloc[0] - 1
        text += f" That is {ratio:.2f} times the speed of the baseline, {base['variant'].iloc[0]},"
        text += f" which trails {wording.counted(ahead, 'cipher')}."
    return text


def settings(study: StudyData, platform: str) -> list[str]:
    return [name for name, case in SETTINGS.items() if case in use_cases(study, platform)]


def setting_leaders(study: StudyData, platform: str) -> str:
    parts = []
    for name in settings(study, platform):
        table = winners(study, use_case(platform, SETTINGS[name]))
        cost = software.per_byte(study, platform, table).iloc[0]
        speed = _per_byte(study, platform, cost, table["throughput_basis"].iloc[0])
        parts.append(f"{table['variant'].iloc[0]} leads the {name} setting at {speed}")
    return f"On {study.platform(platform).label}, {wording.listing(parts)}." if parts else ""


def reliability(study: StudyData, platform: str) -> str:
    machine, noise = study.platform(platform).machine, tables.noise(study, platform).frame
    parts = [
        "Times taken through Python include the overhead of each call, which dominates short messages and"
        " differs between packages; they are not comparable with C timings." * ("python" in machine),
        "Cycles are ticks of the time-stamp counter, which does not follow a boosted clock."
        * (machine.get("timer") == "RDTSCP"),
    ]
    built = study.implementations[study.implementations["platform"] == platform]
    for reason, number in built["omitted"].value_counts().items() if "omitted" in built else ():
        parts.append(f"Omitted for {wording.counted(number, 'build')}: {reason}." if reason else "")
    if len(noise):
        count = f"{noise['noisy'].sum():,} of {wording.counted(noise['timings'].sum(), 'timing')}"
        parts.append(f"Noise, with quartiles over {NOISY_SPREAD:.0%} apart or too few samples, affects {count}.")
    return wording.sentences(*parts)


def decryption(study: StudyData, platform: str) -> str:
    ratios = tables.decryption_ratios(study, platform)
    if len(ratios) < 2:
        return ""
    return (
        f"For the ciphers' best builds, decryption costs from {ratios.min():.2f} ({ratios.idxmin()})"
        f" to {ratios.max():.2f} ({ratios.idxmax()}) times as much as encryption."
    )


def constructions(study: StudyData, platform: str) -> list[str]:
    """The construction types, if there are several to tell apart; the fastest first."""
    table = best(study, platform)
    table = table[(table["construction"] != "") & (table["candidate"] != baseline(study))]
    types = table["construction"].unique().tolist()
    return types if len(types) > 1 else []


def with_many_builds(study: StudyData, platform: str) -> list[str]:
    """The leading ciphers that have several builds; a study's own come first."""
    table = builds(study, platform)
    table = table[table["candidate"].duplicated(keep=False)]
    names = [*table["candidate"][table["variant"].isin(study.own)], *table["candidate"]]
    return list(dict.fromkeys(names))[:MOST_CIPHERS_IN_DETAIL]
