"""Building a folder of C code, unedited, against the timing loop."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lwcbench.errors import InputError
from lwcbench.measure.worker import Unusable

COMPILE_SECONDS = 120
_C = Path(__file__).parent / "c"
_CPP_SUFFIXES = (".cc", ".cpp")
_SUFFIXES = (".c", ".s", ".S", *_CPP_SUFFIXES)
# Code that is never called, and tables for debuggers, do not count towards the size.
_SECTIONS = ["-ffunction-sections", "-fdata-sections", "-fno-asynchronous-unwind-tables"]
_DROP_UNUSED = "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"


def _supercop_headers() -> dict[str, str]:
    """Stand-ins for the helpers that SUPERCOP gives every implementation."""
    types = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    hashing = "int crypto_hash(unsigned char *, const unsigned char *, unsigned long long);"
    return (
        {"crypto_hash.h": hashing}
        | {f"crypto_{name}.h": f"#include <stdint.h>\ntypedef {name}_t crypto_{name};" for name in types}
        | {
            f"crypto_verify_{size}.h": (
                f"static inline int crypto_verify_{size}(const unsigned char *a, const unsigned char *b) {{"
                f" unsigned d = 0; for (int i = 0; i < {size}; i++) d |= a[i] ^ b[i]; return -(d != 0); }}"
            )
            for size in (8, 16, 32)
        }
    )


def _other_spellings(folder: Path, out: Path) -> Path:
    """Code written on Windows may include a header in another letter case: link those names in `out`."""
    files = {path.name.lower(): path for path in sorted(folder.iterdir()) if path.is_file()}
    for path in files.values():
        code = path.read_bytes() if path.suffix in (*_SUFFIXES, ".h") else b""
        for name in map(bytes.decode, re.findall(rb'#\s*include\s*"([\w.-]+\.h)"', code)):
            if name.lower() in files and not (folder / name).exists() and not (out / name).exists():
                (out / name).symlink_to(files[name.lower()])
    return out


def words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{option} {text!r}: {error}") from None


def without_paths(arguments: list[str]) -> str:
    """For the record, which names no folder of this machine."""
    return " ".join(re.sub(r"/.*/", ".../", argument) for argument in arguments)


@dataclass
class Compiler:
    command: list[str]
    flags: list[str]
    timer: str
    scratch: Path

    def __post_init__(self) -> None:
        if not self.command or not shutil.which(self.command[0]):
            raise InputError(f"no C compiler {' '.join(self.command)!r}; install one, or name it with --cc")
        for name, text in _supercop_headers().items():
            (self.scratch / name).write_text(f"#pragma once\n{text}\n")
        self.loop = self.scratch / "loop.o"
        try:
            self._run(*["-DUSE_RDTSCP"] * (self.timer == "rdtscp"), "-c", _C / "loop.c", "-o", self.loop)
            self.empty = self._link(self.scratch, ["-DNO_CIPHER", _C / "cipher.c"])
        except Unusable as error:
            raise InputError(f"check --cc and --cflags; even without a cipher {error}") from None

    @cached_property
    def version(self) -> str:
        return without_paths(self._run("--version").partition("\n")[0].split())

    def build(self, folder: Path) -> Path:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        files = sorted(path for path in folder.iterdir() if path.suffix in _SUFFIXES and path.is_file())
        options: list[str | Path] = [
            "-iquote",
            folder,
            "-I",
            folder,
            "-I",
            _C,
            "-I",
            self.scratch,
            "-DCRYPTO_NAMESPACE(name)=name",
        ]
        options += ["-I", _other_spellings(folder, out)]
        parts: list[str | Path] = []
        for number, file in enumerate([*files, _C / "cipher.c"]):
            parts.append(out / f"{number}.o")
            # A source may bring programs of its own, such as a generator of known answers.
            self._run(*options, f"-Dmain=unused_main_{number}", "-c", file, "-o", parts[-1])
        return self._link(out, parts + ["-lstdc++"] * any(file.suffix in _CPP_SUFFIXES for file in files))

    def code_bytes(self, program: Path) -> int | None:
        """Code and initialised data that the cipher adds. Only ELF programs tell that to the byte."""
        if sys.platform != "linux":
            return None
        rows = subprocess.check_output(["size", "-B", program, self.empty], text=True).splitlines()[1:]
        full, empty = (sum(map(int, row.split()[:2])) for row in rows)
        return full - empty if full > empty else None

    def _link(self, out: Path, parts: list[str | Path]) -> Path:
        self._run(self.loop, *parts, _DROP_UNUSED, "-lm", "-o", out / "timed")
        return out / "timed"

    def _run(self, *arguments: str | Path) -> str:
        # The user's flags come last, so that they override ours and their libraries are linked.
        command = [*self.command, *_SECTIONS, *arguments, *self.flags]
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=COMPILE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Unusable(f"it does not build in {COMPILE_SECONDS} s") from None
        if done.returncode:
            lines = done.stderr.splitlines() or [f"exit status {done.returncode}"]
            telling = (line for line in lines if re.search("error|undefined|multiple def", line, re.I))
            raise Unusable(f"it does not build: {without_paths(next(telling, lines[0]).split())[:200]}")
        return done.stdout
