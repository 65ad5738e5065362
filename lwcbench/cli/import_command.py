from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", help="a study's folder, as made by `lwcbench new`")
    add("files", nargs="+", metavar="FILE", help="reports, result tables, or folders of reports")
    add("--variant", metavar="NAME", help="the design that the files describe")
    add("--candidate", metavar="CIPHER", help="the cipher of a design that is new to the study")
    add("--platform", metavar="NAME", help="default: the one whose device is of the files' family")
    add(
        "--unit",
        type=str.lower,
        choices=["cycles", "us"],
        help="of NIST's times, which the files do not state",
    )
    add("--clock-mhz", metavar="MHZ", help="the clock of the board in NIST's files, if you know it")
    add("--replace", action="store_true", help="overwrite values that differ")


def run(args: Namespace) -> None:
    from lwcbench.importers.run import import_files

    options = vars(args)
    job = import_files(options.pop("study"), options.pop("files"), **options)
    print("\n".join(job.notes))
