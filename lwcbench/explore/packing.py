"""Results as compact JSON, in which an array or table that recurs is written once."""

import json
import math
from typing import Any

import numpy as np


def pack(value: Any) -> str:
    """A list whose last entry is `value`. In a dictionary, `{"@": n}` stands for entry n."""
    entries: list[str] = []
    positions: dict[Any, int] = {}
    # Holding each object keeps its id from being used again.
    seen: dict[int, tuple[Any, dict[str, int]]] = {}

    def refer(item: Any) -> Any:
        if not isinstance(item, dict | np.ndarray):
            return item
        if id(item) not in seen:
            if isinstance(item, dict):
                key: Any = _json({name: refer(inner) for name, inner in item.items()})
            else:
                key = tuple(item.tolist()) if item.dtype.kind == "O" else (item.dtype.kind, item.tobytes())
            if key not in positions:
                positions[key] = len(entries)
                entries.append(key if isinstance(item, dict) else _json(_cells(item)))
            seen[id(item)] = item, {"@": positions[key]}
        return seen[id(item)][1]

    refer(value)
    return f"[{','.join(entries)}]"


def _cells(values: np.ndarray) -> list[Any]:
    if values.dtype.kind != "f":
        return values.tolist()
    # JSON has no infinity; the interface reads this word back as a number.
    return [None if cell != cell else "Infinity" if cell == math.inf else cell for cell in values.tolist()]


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
