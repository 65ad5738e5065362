from argparse import ArgumentParser, Namespace

from lwcbench.cli import options

TITLES = {"settings": "Changed settings", "inputs": "Changed inputs", "ranks": "Ranks that moved"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", help="a folder or a bundled study")
    parser.add_argument("new")
    parser.add_argument("--show", choices=TITLES, help="one part only; csv needs this")
    options.add_format(parser)


def run(args: Namespace) -> None:
    from lwcbench.api import diff
    from lwcbench.errors import InputError
    from lwcbench.output.table import Table

    if args.format == "csv" and not args.show:
        raise InputError("a CSV file holds one table: add --show settings, inputs or ranks")
    tables = {name: Table(TITLES[name], frame) for name, frame in diff(args.old, args.new).items()}
    if args.show:
        print(tables[args.show].format(args.format), end="")
    elif args.format == "json":
        print("{" + ",".join(f'"{name}": {table.to_json()}' for name, table in tables.items()) + "}")
    else:
        changed = [table.format(args.format) for table in tables.values() if len(table.frame)]
        unmoved = ["No rank moved.\n"] * tables["ranks"].frame.empty
        print("\n".join(changed + unmoved) if changed else "No differences.\n", end="")
