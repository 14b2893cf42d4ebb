"""Whole commands, from process start to exit, each beside a peer's way to do the same."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from .linseed import Linseed
from .pictures import Pixels, gray
from .race import Work


@dataclass(frozen=True)
class Duel:
    name: str
    peer: str
    target: float  # how many times as fast it should be
    # Given the photo and an empty folder, returns our work and the peer's.
    prepare: Callable[[Linseed, Pixels, Path], tuple[Work, Work]]
    needs: str  # a filter


def process(*words: str | Path) -> Work:
    """Runs as a user's would: with every core and instruction set."""
    environment = {name: value for name, value in os.environ.items() if name != "LINSEED_ISA"}
    return lambda: subprocess.run(words, check=True, env=environment)


def blur_small_jpeg(linseed: Linseed, photo: Pixels, folder: Path) -> tuple[Work, Work]:
    source, result = folder / "in.jpg", folder / "out.jpg"
    small = cv2.resize(photo, (640, 480), interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(source), small[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 85))
    flags = ("--sigma", "1.5", "--quality", "85", "--overwrite", "--quiet")
    return (
        process(linseed.command, "gaussian-blur", *flags, source, "-o", result),
        process("vips", "gaussblur", source, f"{result}[Q=85]", "1.5"),
    )


def measure_chart(linseed: Linseed, photo: Pixels, folder: Path) -> tuple[Work, Work]:
    source = folder / "in.txt"
    text = np.full((2500, 4000, 2), ord(" "), np.uint8)
    text[..., :1] = ord("0") + (gray(cv2.resize(photo, (4000, 2500))) > 127)
    text[:, -1, 1] = ord("\n")
    text.tofile(source)
    flags = ("--overwrite", "--quiet")
    return (
        process(linseed.command, "distance", *flags, source, "-o", folder / "out.txt"),
        lambda: np.loadtxt(source),
    )


DUELS = [
    Duel("Blur a 640 × 480 JPEG", "`vips gaussblur`", 1, blur_small_jpeg, "gaussian-blur"),
    Duel(
        "`distance`, a chart of 10 million cells", "`loadtxt` alone", 2, measure_chart, "distance"
    ),
]
