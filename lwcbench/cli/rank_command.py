import sys
from argparse import ArgumentParser, Namespace

from lwcbench.cli import options
from lwcbench.model.case import Case


def add_arguments(parser: ArgumentParser) -> None:
    options.add_study(parser)
    options.add_case(parser)
    parser.add_argument("--all", action="store_true", help="list every design, not one per candidate")
    parser.add_argument("--pareto", metavar="METRICS", help="list the Pareto front, such as throughput,area")
    parser.add_argument("--left-out", action="store_true", help="list the designs left out, with the reasons")
    options.add_format(parser)


def run(args: Namespace) -> None:
    from dataclasses import replace

    from lwcbench.api import load
    from lwcbench.model.pareto import objectives
    from lwcbench.output.ranking import ranking_table
    from lwcbench.output.table import Table
    from lwcbench.output.wording import describe

    given = options.case_options(args)
    case = Case.of(**given)
    study = load(args.study, options.overrides(args))
    if args.left_out:
        print(
            Table(f"Left out: {describe(study, case)}", study.left_out(**given)).format(args.format), end=""
        )
        return
    if args.pareto:
        ranking = study.pareto(args.pareto, all=args.all, **given)
        table = ranking_table(study, case, ranking, objectives(args.pareto))
        frame = table.frame.assign(pareto=ranking["pareto"]) if args.all else table.frame
        table = replace(table, frame=frame, title=f"Pareto front of {args.pareto}: {describe(study, case)}")
    else:
        ranking = study.rank(all=args.all, **given)
        table = ranking_table(study, case, ranking)
    if args.format in ("csv", "json"):
        table = replace(table, frame=ranking)
        if table.note:
            print(table.note, file=sys.stderr)
    print(table.format(args.format), end="")
