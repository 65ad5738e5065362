"""The audits of the Python API, reached as `study.audit`."""

from dataclasses import dataclass, fields
from math import inf
from typing import Any

import pandas as pd

from lwcbench.audit import agreement, clocks, inputs, robustness, thresholds
from lwcbench.audit.clocks import LOWEST_MHZ
from lwcbench.audit.robustness import Outcome
from lwcbench.model.case import Case
from lwcbench.study.data import StudyData
from lwcbench.study.settings import Robustness


@dataclass(frozen=True)
class Audit:
    study: StudyData

    def thresholds(self, **case: Any) -> pd.DataFrame:
        """The exact ranges of the area limit over which the ranked list stays the same."""
        return thresholds.intervals(self.study, Case.of(**case))

    def candidates(self, low: float = 0, high: float = inf, **case: Any) -> pd.DataFrame:
        """Each candidate's best and worst rank for limits from `low` to `high`, and where its rank holds."""
        return thresholds.by_candidate(self.study, Case.of(**case), low, high)

    def clocks(self, low: float = LOWEST_MHZ, high: float = inf, **case: Any) -> pd.DataFrame:
        """The exact ranges of the clock, in MHz, over which the energy ranking stays the same."""
        return clocks.intervals(self.study, Case.of(**case), low, high).drop(columns="places")

    def robustness(self, **options: Any) -> pd.DataFrame:
        """Rank intervals under noise. Takes CASE options and the keys of study.toml's [robustness]."""
        return self._simulate(options).summary.copy()

    def rank_probabilities(self, **options: Any) -> pd.DataFrame:
        """For the same draws, each candidate's probability of each rank."""
        return self._simulate(options).probabilities.copy()

    def agreement(self, **case: Any) -> pd.DataFrame:
        """Kendall's tau between the rankings on other platforms, at other sizes and by other metrics."""
        return agreement.agreement(self.study, Case.of(**case))

    def correlations(self, **case: Any) -> pd.DataFrame:
        """Spearman's rho of energy and power with throughput, throughput per area and area."""
        return agreement.correlations(self.study, Case.of(**case))

    def published(self) -> pd.DataFrame:
        """Every printed cell and claim, with the computed value and its class."""
        from lwcbench.views.published import compared

        return compared(self.study)

    def data(self) -> pd.DataFrame:
        """Inputs that look wrong, and gaps in coverage."""
        return inputs.suspects(self.study)

    def _simulate(self, options: dict[str, Any]) -> Outcome:
        assumptions = {field.name: options.pop(field.name, None) for field in fields(Robustness)}
        return robustness.simulate(self.study, Case.of(**options), robustness.assuming(self.study, **assumptions))
