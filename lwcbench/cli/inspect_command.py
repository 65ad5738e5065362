import json
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a tool report or a result table")
    parser.add_argument("--format", type=str.lower, choices=["table", "json"], default="table")


def run(args: Namespace) -> None:
    from lwcbench.importers.run import inspect_file

    found = inspect_file(args.file)
    if args.format == "json":
        print(json.dumps(found, indent=2, ensure_ascii=False))
        return
    width = min(max(map(len, found)), 40)
    for name, value in found.items():
        print(f"{name:{width}}  {f'{value:.10g}' if isinstance(value, float) else value}")
