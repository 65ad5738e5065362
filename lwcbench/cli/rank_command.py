import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lwcbench.cli import options
from lwcbench.errors import InputError
from lwcbench.model.case import Case, number

if TYPE_CHECKING:
    import pandas as pd

    from lwcbench.api import Study
    from lwcbench.output.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    options.add_study(parser)
    options.add_case(parser)
    parser.add_argument("--all", action="store_true", help="list every design, not one per candidate")
    add = parser.add_argument_group("instead of the ranking").add_mutually_exclusive_group().add_argument
    add("--pareto", metavar="METRICS", help="the Pareto front of two or more metrics, such as throughput,area")
    add("--left-out", action="store_true", help="the designs left out, with the reasons")
    add("--leaders", action="store_true", help="the input sizes at which the leader changes")
    add("--unrolling", action="store_true", help="results against the unrolling factor, within each package")
    add("--parents", action="store_true", help="each design against its parent")
    add("--stages", metavar="K", help="what if every design were cut into K pipeline stages")
    add = parser.add_argument_group("pipelining model, for --stages and --parents").add_argument
    add("--split", metavar="SHARE", help="the slowest stage's share of the round (default: an even split)")
    add("--overhead", metavar="SHARE", default="0", help="the registers' share of the unpipelined clock period")
    options.add_format(parser)


def run(args: Namespace) -> None:
    from lwcbench.api import load

    given = options.case_options(args)
    case = Case.of(**given)
    if (args.split or args.overhead != "0") and not (args.stages or args.parents):
        raise InputError("--split and --overhead go with --stages or --parents")
    if args.leaders and (args.size or args.mix):
        raise InputError("--leaders tries every size, so it takes no --size or --mix")
    table, full = _answer(load(args.study, options.overrides(args)), case, given, args)
    if args.format in ("csv", "json"):
        table = replace(table, frame=full)
        if table.note:
            print(table.note, file=sys.stderr)
    print(table.format(args.format), end="")


def _answer(study: "Study", case: Case, given: dict[str, Any], args: Namespace) -> tuple["Table", "pd.DataFrame"]:
    """The table to display, and the frame with every column for CSV and JSON."""
    from lwcbench.model.evaluate import settle
    from lwcbench.model.pareto import objectives
    from lwcbench.output.ranking import ranking_table
    from lwcbench.output.table import Table
    from lwcbench.output.wording import describe, size_label

    where, unit = describe(study, case), settle(study, case).area_unit or ""
    split, overhead = args.split and number("split", args.split), number("overhead", args.overhead, zero=True)
    if args.pareto:
        frame = study.pareto(args.pareto, all=args.all, **given)
        table = ranking_table(study, case, frame, objectives(args.pareto))
        shown = table.frame.assign(pareto=frame["pareto"]) if args.all else table.frame
        return replace(table, frame=shown, title=f"Pareto front of {args.pareto}: {where}"), frame
    if args.parents:
        from lwcbench.views.relative import pair_table

        frame = study.parents(split, overhead, **given)
        return pair_table(study, case, frame), frame
    if args.stages:
        frame = study.pipelined(number("stages", args.stages, whole=True), split, overhead, args.all, **given)
        note = "A prediction from the pipelining model; it leaves out the growth in area."
        table = Table(f"With {args.stages} pipeline stages: {where}", frame, note, unit)
    elif args.left_out:
        table = Table(f"Left out: {where}", study.left_out(**given))
    elif args.leaders:
        note = "Cycles are estimated, except at the measured sizes."
        table = Table(
            f"The leader at each input size: {where.replace(f', {size_label(settle(study, case).size)}', '')}",
            study.leaders(**given),
            note,
        )
    elif args.unrolling:
        table = Table(f"Against the unrolling factor: {where}", study.unrolling(**given), area=unit)
    else:
        frame = study.rank(all=args.all, **given)
        return ranking_table(study, case, frame), frame
    return table, table.frame
