#!/usr/bin/python3
"""Takes the pictures in docs/gimp.md and docs/timing.md of the GIMP that a build is for."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/plugin"), str(ROOT / "tests")]

from gimp_session import Gimp, built_versions  # noqa: E402
from user import User  # noqa: E402

THEMES = {3: "(theme-color-scheme dark)", 2: '(theme "Light") (icon-theme "Symbolic-Inverted")'}


class Scene(NamedTuple):
    dialog: str
    suffix: str
    recipe: str = ""
    split: bool = False
    keys: tuple[str, ...] = ()
    seconds: int = 5


SCENES = {
    3: [
        Scene("oil-paint", "jpg", "oil-paint --radius 1.2% --levels 12", split=True),
        Scene("gallery", "jpg", "brush-strokes", seconds=10),
        Scene("timing", "png", keys=("alt+t",), seconds=20),
    ],
    2: [
        Scene(
            "gaussian-blur",
            "jpg",
            "gaussian-blur --sigma 1.5% --focus-x 0.6 --focus-y 0.42 --focus-size 0.45",
        ),
        Scene("stats", "png"),
    ],
}


def photograph(user: User, layer: int, scene: Scene) -> None:
    (user.gimp.profile / "linseedrc").write_text(
        f"[dialog]\nsplit={int(scene.split)}\n[plug-in-linseed-{scene.dialog}]\nrecipe={scene.recipe}\n"
    )
    window = user.open_dialog(scene.dialog, layer)
    user.press(*scene.keys)
    time.sleep(scene.seconds)
    screenshot = Image.fromarray(user.look(user.bounds(window)))
    user.cancel()

    path = ROOT / f"docs/pictures/gimp{user.gimp.version}-{scene.dialog}.{scene.suffix}"
    if scene.suffix == "png":
        screenshot.quantize(128).save(path, optimize=True)
    else:
        screenshot.save(path, quality=82)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", action="append", metavar="DIALOG")
    options = parser.parse_args()

    pixels = np.asarray(Image.open(options.photo).convert("RGB"))
    for version in built_versions(options.build):
        with tempfile.TemporaryDirectory() as folder, closing(User(Path(folder))) as user:
            home, screen = Path(folder, "home"), {"DISPLAY": user.display}
            with closing(
                Gimp(version, options.build.resolve(), home, screen, THEMES[version])
            ) as user.gimp:
                user.put_mouse_aside()
                _, layer = user.gimp.open(pixels)
                for scene in SCENES[version]:
                    if not options.only or scene.dialog in options.only:
                        photograph(user, layer, scene)


if __name__ == "__main__":
    main()
