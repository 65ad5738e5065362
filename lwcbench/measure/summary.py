"""What a run tells its user at the end."""

import pandas as pd

from lwcbench.measure.record import NOISY_SPREAD, timing_rows
from lwcbench.measure.run import Run
from lwcbench.model.case import USE_CASES, Case
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.output import wording
from lwcbench.output.table import Table
from lwcbench.study.load import load_study


def summary(run: Run) -> Table:
    study = load_study(run.folder)
    column = settle(study, Case(run.platform)).goal.column
    subjects = [subject for subject in run.measured if subject.name not in run.skipped]
    names = [subject.name for subject in subjects]
    spelled = [name.casefold() for name in names]
    frame = pd.DataFrame({"variant": names})
    cases = {"Long": Case(run.platform)}
    for ad, size in (USE_CASES["ethernet-mtu"], USE_CASES["small-payload"]):
        cases[f"{ad}+{size:,} bytes"] = Case(run.platform, size=size, ad_size=ad)
    for label, case in cases.items():
        results = evaluate(study, case)
        frame[label] = results[column].set_axis(results["variant"].str.casefold())[spelled].to_numpy()
    sizes = pd.Series([subject.implementation.get("code_bytes") for subject in subjects], dtype=float)
    if sizes.notna().any():
        frame["code_bytes"] = sizes
    frame["known_answers"] = [int(subject.implementation["known_answers"]) for subject in subjects]
    frame["sizes"] = [len(subject.plan.points) for subject in subjects]
    frame["samples"] = [len(subject.samples) for subject in subjects]
    frame["noisy"] = [100 * (timing_rows(s, True)["noisy"] == "yes").mean() for s in subjects]
    note = f"Noisy: results whose quartiles lie more than {NOISY_SPREAD:.0%} apart."
    if not all(subject.plan.complete for subject in subjects):
        note += " Slow sources were timed at fewer sizes; more --seconds gives them all."
    return Table(
        f"{wording.label(column)} of encryption: {study.platform(run.platform).label}",
        frame,
        note,
        labels={"noisy": "Noisy [%]"},
        decimals={"noisy": 0} | dict.fromkeys(cases, 2),
    )
