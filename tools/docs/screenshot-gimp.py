#!/usr/bin/python3
"""Takes the pictures in docs/gimp.md and docs/timing.md of the GIMP that a build is for."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/plugin"), str(ROOT / "tests")]

from gimp_session import Gimp, built_versions  # noqa: E402
from user import User  # noqa: E402

# For each GIMP: its theme, the dialog and its settings.
SCENES = {
    3: ("(theme-color-scheme dark)", "oil-paint", "oil-paint --radius 1.2% --levels 12"),
    2: (
        '(theme "Light") (icon-theme "Symbolic-Inverted")',
        "recipe",
        "gaussian-blur --sigma 2 then sobel --gain 2 --gray --invert",
    ),
}


def photograph(version: int, build: Path, pixels: np.ndarray, folder: Path) -> None:
    theme, name, recipe = SCENES[version]
    with (
        closing(User(folder)) as user,
        closing(Gimp(version, build, folder / "home", {"DISPLAY": user.display}, theme)) as gimp,
    ):
        user.gimp = gimp
        user.put_mouse_aside()
        (gimp.profile / "linseedrc").write_text(
            f"[dialog]\nsplit=true\n[plug-in-linseed-{name}]\nrecipe={recipe}\n"
        )
        dialog = user.open_dialog(name, gimp.open(pixels)[1])
        time.sleep(3)
        screenshot = Image.fromarray(user.look(user.bounds(dialog)))
        screenshot.save(ROOT / f"docs/pictures/gimp{version}-{name}.jpg", quality=82)


def photograph_timings(build: Path, pixels: np.ndarray, folder: Path) -> None:
    with (
        closing(User(folder)) as user,
        closing(Gimp(3, build, folder / "home", {"DISPLAY": user.display}, SCENES[3][0])) as gimp,
    ):
        user.gimp = gimp
        user.put_mouse_aside()
        dialog = user.open_dialog("timing", gimp.open(pixels)[1])
        user.press("alt+t")
        time.sleep(20)
        screenshot = Image.fromarray(user.look(user.bounds(dialog)))
        screenshot.quantize(128).save(ROOT / "docs/pictures/gimp3-timing.png", optimize=True)


def photograph_stats(build: Path, pixels: np.ndarray, folder: Path) -> None:
    with (
        closing(User(folder)) as user,
        closing(Gimp(2, build, folder / "home", {"DISPLAY": user.display})) as gimp,
    ):
        user.gimp = gimp
        user.put_mouse_aside()
        dialog = user.open_dialog("stats", gimp.open(pixels)[1])
        time.sleep(3)
        screenshot = Image.fromarray(user.look(user.bounds(dialog)))
        screenshot.save(ROOT / "docs/pictures/gimp2-stats.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--build", type=Path, default=Path("build"))
    options = parser.parse_args()

    pixels = np.asarray(Image.open(options.photo).convert("RGB"))
    for version in built_versions(options.build):
        with tempfile.TemporaryDirectory() as folder:
            photograph(version, options.build.resolve(), pixels, Path(folder))
        with tempfile.TemporaryDirectory() as folder:
            other = photograph_timings if version == 3 else photograph_stats
            other(options.build.resolve(), pixels, Path(folder))


if __name__ == "__main__":
    main()
