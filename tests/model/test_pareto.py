import numpy as np
import pandas as pd
import pytest

from lwcbench.model.pareto import objectives, on_front

METRICS = ["area", "throughput", "energy", "power"]


@pytest.mark.parametrize("dimensions", [2, 3, 4])
@pytest.mark.parametrize(("size", "levels"), [(0, 3), (1, 3), (40, 3), (1500, 40), (1500, 5000)])
def test_front_equals_brute_force(dimensions, size, levels):
    generator, goals = np.random.default_rng(size + dimensions), objectives(METRICS[:dimensions])
    costs = generator.integers(1, levels + 1, (size, dimensions)).astype(float)
    costs[:, -1] += levels * dimensions - costs[:, :-1].sum(axis=1) * 0.9  # a trade-off, so that the front is large
    costs[generator.random(costs.shape) < 0.02] = np.nan
    frame = pd.DataFrame({goal.column: costs[:, i] * (-1) ** goal.higher_is_better for i, goal in enumerate(goals)})
    beaten = ((costs[None] <= costs[:, None]).all(axis=2) & (costs[None] < costs[:, None]).any(axis=2)).any(axis=1)
    assert list(on_front(frame, goals)) == list(~beaten & ~np.isnan(costs).any(axis=1))


def test_only_designs_within_the_limit_compete(lwc):
    front = lwc.pareto("throughput,area", area_limit=800)
    assert front["area"].max() <= 800
    assert front["variant"][0] == "TinyJAMBU_TJT-v3"
