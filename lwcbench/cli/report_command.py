import sys
from argparse import ArgumentParser, Namespace

from lwcbench.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_study(parser)
    parser.add_argument("--out", metavar="DIR", help="default: reports/STUDY")
    parser.add_argument("--only", action="append", default=[], metavar="NOTEBOOK", help="such as energy; repeatable")
    parser.add_argument("--force", action="store_true", help="rebuild everything, changed or not")


def run(args: Namespace) -> None:
    from lwcbench.report.build import build_report

    # jsonschema takes most of a second to build the grammar of this optional format, which no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    index = build_report(
        args.study, args.out, options.overrides(args), args.only, args.force, lambda text: print(text, file=sys.stderr)
    )
    print(index)
