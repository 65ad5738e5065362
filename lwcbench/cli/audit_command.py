import sys
from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from math import inf
from typing import TYPE_CHECKING

from lwcbench.cli import options
from lwcbench.errors import InputError, choose
from lwcbench.model.case import Case, number

if TYPE_CHECKING:
    from lwcbench.api import Study
    from lwcbench.output.table import Table

# What each audit can show; the first is its default.
SHOWS = {
    "thresholds": ("intervals", "candidates", "clocks"),
    "robustness": ("summary", "probabilities", "agreement", "correlations"),
    "published": ("differences", "summary", "claims", "cells", "energy-model"),
    "data": ("suspects",),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("audit", choices=SHOWS)
    options.add_study(parser)
    options.add_case(parser)
    choices = "; ".join(f"{audit}: {', '.join(shows)}" for audit, shows in SHOWS.items() if len(shows) > 1)
    parser.add_argument("--show", help=f"which table (default: the first). {choices}")
    parser.add_argument("--range", nargs=2, metavar=("LOW", "HIGH"), help="limits for candidates, MHz for clocks")
    add = parser.add_argument_group("robustness").add_argument
    for name in ("fmax", "area", "power"):
        add(f"--{name}-tolerance", metavar="SHARE", help="such as 0.05 for 5%%")
    add("--draws", metavar="N")
    add("--seed", metavar="N")
    add("--top", metavar="K", help="give the probability of a rank of K or better")
    options.add_format(parser)


def run(args: Namespace) -> int:
    from lwcbench.api import load

    show = choose(f"--show for audit {args.audit}:", args.show or SHOWS[args.audit][0], SHOWS[args.audit])
    given = options.case_options(args)
    if given and args.audit in ("published", "data"):
        raise InputError(f"audit {args.audit} covers the whole study, and takes no CASE options")
    if args.range and show not in ("candidates", "clocks"):
        raise InputError("--range goes with --show candidates or --show clocks")
    study = load(args.study, options.overrides(args))
    if args.audit == "published":
        return _published(study, show, args)
    table = _table(study, Case.of(**given), show, args)
    if "ranking" in table.frame and args.format not in ("csv", "json"):
        table = replace(table, frame=table.frame.drop(columns="ranking"))
    print(table.format(args.format), end="")
    if args.audit == "robustness" and args.format in ("csv", "json"):
        print(table.note, file=sys.stderr)
    return 0


def _table(study: "Study", case: Case, show: str, args: Namespace) -> "Table":
    from lwcbench.audit import robustness
    from lwcbench.study.settings import Robustness
    from lwcbench.views import audit

    assumed = robustness.assuming(study, **{field.name: getattr(args, field.name) for field in fields(Robustness)})
    bounds = [number("range", bound, ["none"], zero=True) for bound in args.range or ()]
    match show:
        case "intervals":
            return audit.intervals_table(study, case)
        case "candidates":
            return audit.candidates_table(study, case, *(bounds or (0, inf)))
        case "clocks":
            return audit.clocks_table(study, case, *bounds)
        case "agreement":
            return audit.agreement_table(study, case)
        case "correlations":
            return audit.correlations_table(study, case)
        case "suspects":
            table = audit.suspects_table(study)
            return replace(table, frame=study.audit.data()) if args.format in ("csv", "json") else table
    table = audit.robustness_table(study, case, assumed)
    if show == "probabilities":
        frame = robustness.simulate(study, case, assumed).probabilities.add_prefix("rank_").reset_index()
        return replace(table, frame=frame, note=audit.assumptions(assumed))
    return table


def _published(study: "Study", show: str, args: Namespace) -> int:
    from lwcbench.audit.published import EXPLAINED, UNEXPLAINED
    from lwcbench.views import prose, published

    cells = published.compared(study)
    if show == "energy-model":
        table = published.energy_model_test(study, study.platform().name)
    elif show in ("summary", "claims"):
        table = (published.published_summary if show == "summary" else published.published_claims)(study)
    else:
        table = published.published_differences(study)
        if show == "cells":
            table = replace(table, title="Every printed cell and claim", frame=cells, note="")
        elif args.format in ("csv", "json"):
            table = replace(table, frame=cells[cells["class"].isin([EXPLAINED, UNEXPLAINED])])
    print(table.format(args.format), end="")
    print(prose.reproduction(cells), file=sys.stdout if args.format == "table" else sys.stderr)
    return int((cells["class"] == UNEXPLAINED).any())
