"""Writes static/fonts/inter-latin.woff2: the part of Inter that Latin scripts need, with its licence.

pip install --group fonts && python scripts/build_font.py
"""

import shutil
from importlib.resources import files
from pathlib import Path

from fontTools import subset

FOLDER = Path(__file__).resolve().parent.parent / "static" / "fonts"
LETTERS = "20-17f,1a0-1a1,1af-1b0,218-21b,2bb-2bc,300-30c,323,3bc,1ea0-1ef9"
SIGNS = "2009-2027,202f-2044,20a9-20bf,2122,2150-215e,2190-2193,2212,2248,2260,2264-2265,2605,2713"
FEATURES = "calt,ccmp,kern,locl,mark,mkmk,tnum"


def main() -> None:
    package = files("fontpkg_inter")
    FOLDER.mkdir(exist_ok=True)
    subset.main(
        [
            str(package / "files" / "Inter[opsz,wght].ttf"),
            f"--unicodes={LETTERS},{SIGNS}",
            f"--layout-features={FEATURES}",
            "--flavor=woff2",
            f"--output-file={FOLDER / 'inter-latin.woff2'}",
        ]
    )
    shutil.copyfile(str(package / "LICENSE"), FOLDER / "LICENSE.txt")


if __name__ == "__main__":
    main()
