"""Typst with fixed fonts and date. As a program, it gives every SVG in a folder a PDF, unless it has one."""

import sys
from importlib.util import find_spec
from pathlib import Path

import typst

_FIGURE = b"#set page(width: auto, height: auto, margin: 0pt)\n#image(sys.inputs.path)"


class Typesetter:
    def __init__(self, root: Path) -> None:
        matplotlib = find_spec("matplotlib")
        assert matplotlib and matplotlib.origin
        # The figures' own fonts and no others, so that a PDF is the same on every machine.
        fonts = typst.Fonts(False, False, [Path(matplotlib.origin).parent / "mpl-data/fonts/ttf"])
        self._compiler = typst.Compiler(root=root, font_paths=fonts)

    def pdf(self, source: bytes, **inputs: str) -> bytes:
        pdf = self._compiler.compile(source, sys_inputs=inputs, timestamp=0)
        assert isinstance(pdf, bytes)
        return pdf


def convert_figures(folder: Path) -> None:
    typesetter = Typesetter(folder)
    for svg in folder.glob("*.svg"):
        if not (pdf := svg.with_suffix(".pdf")).exists():
            pdf.write_bytes(typesetter.pdf(_FIGURE, path=f"/{svg.name}"))


if __name__ == "__main__":
    convert_figures(Path(sys.argv[1]))
