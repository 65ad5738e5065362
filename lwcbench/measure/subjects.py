"""From what the user named to the builds under test."""

import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from zlib import crc32

from lwcbench.errors import InputError
from lwcbench.measure import clock, library
from lwcbench.measure.build import Compiler, without_paths
from lwcbench.measure.catalogue import described
from lwcbench.measure.options import DEFAULT_FLAGS, Options
from lwcbench.measure.record import Subject
from lwcbench.measure.sources import Source, find_sources
from lwcbench.measure.worker import Unusable

EXTRA = "pip install 'lwcbench[ciphers]'"


def chosen_sources(roots: Sequence[str | Path], options: Options) -> list[Source]:
    packaged = [Source(name, cipher.package) for name, cipher in library.CIPHERS.items()]
    sources = find_sources(roots) if roots else packaged
    patterns = [pattern.casefold() for pattern in options.only or ["*"]]
    for pattern in patterns:
        if not any(fnmatchcase(source.name.casefold(), pattern) for source in sources):
            raise InputError(f"--only {pattern!r} matches no source; they have names like {sources[0].name}")
    return [s for s in sources if any(fnmatchcase(s.name.casefold(), pattern) for pattern in patterns)]


def machine(compiler: Compiler | None, options: Options) -> dict[str, str]:
    core = options.pinned_core
    return {
        "processor": clock.processor(),
        "system": clock.system(),
        "timer": clock.TIMERS[options.timer],
        "pinning": "none" if core is None else f"core {core}",
        "calls": "from C" if compiler else "through Python, with the overhead of each call",
        **(_toolchain(compiler) if compiler else {"python": sys.version.split()[0]}),
    }


def subject(source: Source, platform: str, compiler: Compiler | None, options: Options) -> Subject:
    label = options.label or (_build_label(compiler) if compiler else "")
    variant = {
        "variant": "/".join(filter(None, [source.name, label])),
        **described(options.candidate or source.family or source.parameter_set),
        "parameter_set": source.parameter_set,
        "primary": source.primary,
    }
    return Subject(source, variant, {"variant": variant["variant"], "platform": platform})


def make_ready(subject: Subject, compiler: Compiler | None, options: Options) -> None:
    """Build the source or find its package, and note how."""
    source = subject.source
    if compiler and source.folder:
        program = compiler.build(source.folder)
        subject.command = [str(program)]
        subject.implementation |= {"code_bytes": compiler.code_bytes(program), **_toolchain(compiler)}
        return
    try:
        subject.implementation["library"] = f"{source.implementation} {version(source.implementation)}"
    except PackageNotFoundError:
        raise Unusable(f"it needs {source.implementation}: {EXTRA}") from None
    # This copy of lwcbench, however it came to be on the path.
    start = "import sys; sys.path.append(sys.argv[1]); import lwcbench.measure.library as m; m.serve(*sys.argv[2:])"
    home = Path(__file__).resolve().parents[2]
    subject.command = [sys.executable, "-c", start, str(home), source.parameter_set, options.timer]


def _toolchain(compiler: Compiler) -> dict[str, str]:
    return {"compiler": compiler.version, "flags": without_paths(compiler.command[1:] + compiler.flags)}


def _build_label(compiler: Compiler) -> str:
    """Another compiler or other flags make another variant."""
    command = [Path(compiler.command[0]).name, *compiler.command[1:]]
    unusual = command * (command != ["cc"]) + compiler.flags * (compiler.flags != DEFAULT_FLAGS.split())
    label = without_paths([word.lstrip("-") for word in unusual]).replace(" ", ",")
    if len(label) > 30 or "/" in label:
        return f"{re.sub('[/.]+', '', label)[:20]}~{crc32(' '.join(unusual).encode()):08x}"
    return label or "no-flags" * (not compiler.flags)
