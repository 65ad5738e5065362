"""The Python API: the command's words as keyword arguments, and DataFrames as results."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from lwcbench.model import lineage, pareto, ranking, sweeps
from lwcbench.model.case import Case
from lwcbench.model.evaluate import evaluate
from lwcbench.study.bundled import DEFAULT_STUDY
from lwcbench.study.data import StudyData
from lwcbench.study.load import load_study

if TYPE_CHECKING:
    from lwcbench.audit_api import Audit


class Study(StudyData):
    """A loaded study. `**case` takes the command's CASE options, such as `workload="ad", size=64`."""

    def rank(self, all: bool = False, **case: Any) -> pd.DataFrame:
        """One design per candidate, best first. With `all`, every design, the others without a rank."""
        return ranking.rank(self, Case.of(**case), every=all)

    def left_out(self, **case: Any) -> pd.DataFrame:
        """The designs that take no part in a ranking, each with the reason."""
        return ranking.left_out(self, Case.of(**case))

    def results(self, **case: Any) -> pd.DataFrame:
        """Every design's metrics, in the order of variants.csv; `reason` says why one is left out."""
        return evaluate(self, Case.of(**case))

    def leaders(self, **case: Any) -> pd.DataFrame:
        """The ranges of input size over which one design leads."""
        return sweeps.leaders(self, Case.of(**case))

    def unrolling(self, **case: Any) -> pd.DataFrame:
        """Throughput, area and energy against the unrolling factor, within each design package."""
        return sweeps.unrolling(self, Case.of(**case))

    def parents(self, split: float | None = None, overhead: float = 0, **case: Any) -> pd.DataFrame:
        """Each design against its parent. `split` and `overhead` set the bound on a pipelining gain."""
        return lineage.parents(self, Case.of(**case), split, overhead)

    def pipelined(
        self, stages: float, split: float | None = None, overhead: float = 0, all: bool = False, **case: Any
    ) -> pd.DataFrame:
        """What if each ranked design had that many stages: its predicted Fmax and throughput."""
        gain = lineage.pipelining_gain(stages, split, overhead)
        return lineage.pipelined(self, Case.of(**case), gain, all)

    @property
    def audit(self) -> "Audit":
        """`thresholds`, `robustness`, `published`, `data` and their relatives."""
        from lwcbench.audit_api import Audit

        return Audit(self)

    def pareto(self, metrics: str | Iterable[str] = "throughput,area", all: bool = False, **case: Any) -> pd.DataFrame:
        """The designs within the area limit that no other beats in every metric."""
        table = pareto.pareto(self.rank(all=True, **case), pareto.objectives(metrics))
        return table if all else table[table["pareto"]].reset_index(drop=True)


def load(study: str | Path = DEFAULT_STUDY, set: Mapping[str, Any] | None = None) -> Study:
    """Read and check a study, given as a folder or a bundled name. `set` overrides keys of study.toml."""
    data = load_study(study, set)
    return Study(**{field.name: getattr(data, field.name) for field in fields(data) if field.init})


def diff(old: str | Path | StudyData, new: str | Path | StudyData) -> dict[str, pd.DataFrame]:
    """What changed between two versions of a study: `settings`, `inputs` and the `ranks` that moved."""
    from lwcbench.audit.diff import differences

    return differences(*(study if isinstance(study, StudyData) else load(study) for study in (old, new)))
