"""Which cases a study has data for. Reports, audits and diffs run over these."""

from collections import Counter

import numpy as np

from lwcbench.model.case import LONG, Case
from lwcbench.model.cycles import STREAMS, block
from lwcbench.model.designs import Designs
from lwcbench.model.ranking import rank
from lwcbench.study.data import StudyData
from lwcbench.study.fields import AREA_FIELDS

USUAL_SIZES = 3


def has_results(study: StudyData, case: Case) -> bool:
    return len(rank(study, case, every=True)) > 0


def platforms(study: StudyData) -> list[str]:
    """The platforms on which anything was built."""
    return [name for name in study.platforms if Designs.on(study, name).built["variant"].astype(bool).any()]


def hardware(study: StudyData) -> list[str]:
    return [name for name in platforms(study) if study.platforms[name].kind != "cpu"]


def workloads(study: StudyData, platform: str, wanted: tuple[str, ...] = ("pt", "ad", "ad+pt", "hash")) -> list[str]:
    return [w for w in wanted if any(has_results(study, Case(platform, w, size)) for size in (LONG, *sizes(study)))]


def sizes(study: StudyData) -> list[int]:
    """The input sizes of study.toml, or else those timed most often; largest first."""

    def most_timed() -> list[int]:
        timing = study.tables["timing"]
        return _most_common(np.maximum(timing["ad_bytes"], timing["msg_bytes"]).to_numpy())

    return list(study.settings.sizes) or study.remember("sizes", most_timed)


def sizes_with_results(study: StudyData, platform: str, workload: str) -> list[float]:
    return [size for size in (LONG, *sizes(study)) if has_results(study, Case(platform, workload, size))]


def power_sizes(study: StudyData, platform: str) -> list[float]:
    """The sizes that most power runs use, largest first; empty without power runs."""
    runs = [Designs.on(study, platform).power(stream.operation) for stream in STREAMS.values()]
    return list(_most_common(np.concatenate([np.maximum(run["ad_bytes"], run["msg_bytes"]) for run in runs])))


def power_workloads(study: StudyData, platform: str, wanted: tuple[str, ...] = ("pt", "ad", "ct", "hash")) -> list[str]:
    return [w for w in wanted if has_results(study, unlimited(platform, w))]


def energy_workloads(study: StudyData, platform: str) -> list[str]:
    """One workload for authenticated encryption (the mean where there is one), and hashing."""
    return power_workloads(study, platform, ("aead", "pt", "ad", "ct"))[:1] + power_workloads(
        study, platform, ("hash",)
    )


def unlimited(platform: str, workload: str, size: float = LONG) -> Case:
    """The case of the energy tables and figures, which apply no area limit."""
    return Case(platform, workload, size, metric="energy", area_limit=np.inf)


def other_area_units(study: StudyData, platform: str) -> list[str]:
    built = Designs.on(study, platform).built
    return [unit for unit in AREA_FIELDS if unit != study.platforms[platform].area and (built[unit] > 0).any()]


def protections(study: StudyData) -> list[str]:
    levels = {level.casefold(): level for level in study.tables["variants"]["protection"].unique()}
    return [level for folded, level in levels.items() if folded not in ("", "none")]


def decrypts_differently(study: StudyData, platform: str) -> bool:
    encrypt, decrypt = (block(Designs.on(study, platform), stream) for stream in ("encrypt", "decrypt"))
    return bool((np.abs(decrypt.cycles * encrypt.bits / decrypt.bits - encrypt.cycles) > 1e-9).any())


def cases(study: StudyData, protection: str = "") -> list[Case]:
    """Speed at every workload and size, and energy at every power run's size, on each platform."""
    found = []
    for platform in platforms(study):
        for workload in ("pt", "ad", "ad+pt", "ct", "hash"):
            found += [Case(platform, workload, size, protection=protection) for size in (LONG, *sizes(study))]
            found += [
                Case(platform, workload, size, metric="energy", protection=protection)
                for size in power_sizes(study, platform) * (workload != "ad+pt")
            ]
        found += [Case(platform, metric=metric, protection=protection) for metric in ("throughput-per-area", "area")]
    return [case for case in found if has_results(study, case)]


def _most_common(measured: np.ndarray) -> list[int]:
    counts = Counter(measured[measured > 0].tolist())
    usual = sorted(counts, key=lambda size: (-counts[size], -size))[:USUAL_SIZES]
    return [size if size == LONG else int(size) for size in sorted(usual, reverse=True)]
