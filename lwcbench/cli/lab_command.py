from argparse import ArgumentParser, Namespace
from pathlib import Path

from lwcbench.errors import InputError
from lwcbench.study.bundled import DEFAULT_STUDY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study", nargs="?", default=DEFAULT_STUDY, help=f"a folder or a bundled study (default: {DEFAULT_STUDY})"
    )
    parser.add_argument(
        "--dir",
        type=Path,
        help="work on a copy of the notebooks in this folder (default: lwcbench-notebooks; in a checkout, no copy)",
    )
    parser.add_argument("--port", type=int, help="default: 8888, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace) -> None:
    from lwcbench.api import load
    from lwcbench.explore import lab

    if args.port is not None and not 0 < args.port < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {args.port}")
    lab.serve(load(args.study).folder, lab.notebook_folder(args.dir), args.port, not args.no_browser)
