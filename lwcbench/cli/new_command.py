import shlex
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    parser.add_argument("--extends", metavar="STUDY", help="a folder or bundled study to compare with")


def run(args: Namespace) -> None:
    from lwcbench.study.store import create

    create(args.folder, args.extends)
    folder = shlex.quote(args.folder)
    print(f"Started the study {folder}; its study.toml explains the files. Fill in its tables, or run")
    print(f"  lwcbench import {folder} FILES --variant NAME --candidate CIPHER")
