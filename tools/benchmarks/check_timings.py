#!/usr/bin/python3
"""Holds linseed bench against a stopwatch of its own, and times the default comparisons."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/plugin"))

from gimp_session import SCRIPTED, Gimp, built_versions
from gpu_check.library import Library

WIDTH, HEIGHT = 6000, 4000
MAX_SECONDS = 20
RECIPES = ("oil-paint", "gaussian-blur --sigma 5", "sobel")


def bench(build: Path, words: str) -> Any:
    command = [str(build / "batch/linseed"), "bench", *words.split(), "--json"]
    return json.loads(subprocess.check_output(command))["results"]


def stopwatch(library: Library, recipe: str) -> float:
    """The median of five calls after a warm-up, on the picture that bench generates."""
    times = []
    with (
        library.engine("cpu") as engine,
        library.made("image_new_generated", "unref", WIDTH, HEIGHT, 3, 0, 0) as image,
        library.blank(engine, WIDTH, HEIGHT, 3) as result,
    ):
        for _ in range(6):
            start = time.perf_counter()
            with library.job(engine, recipe, image) as job:
                library.render(job, result)
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def describe(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} ms ({min(times):.1f} to {max(times):.1f})"


def check_medians(build: Path, folder: Path, rounds: int) -> bool:
    """They agree if the ranges of their medians overlap."""
    (folder / "liblinseed.so").symlink_to(build / "engine/liblinseed.so")
    library, passed = Library(folder), True
    for recipe in RECIPES:
        ours, outside = [], []
        for _ in range(rounds):
            words = f"{recipe} --device cpu --sizes {WIDTH}x{HEIGHT} --runs 5"
            ours.append(bench(build, words)[0]["median_ms"])
            outside.append(stopwatch(library, recipe))
        agree = min(ours) <= max(outside) and min(outside) <= max(ours)
        verdict = "" if agree else ": they DIFFER"
        print(f"{recipe}: bench {describe(ours)}, stopwatch {describe(outside)}{verdict}")
        passed &= agree
    return passed


def show_estimates(build: Path) -> None:
    for recipe in ("oil-paint --radius 3", *RECIPES[1:]):
        words = f"{recipe} --device serial --sizes 3000x2000 --runs 3 --longest"
        crop, whole = (bench(build, f"{words} {seconds}")[0] for seconds in (0.05, 1000))
        print(
            f"{recipe} on serial: estimate over whole {crop['median_ms'] / whole['median_ms']:.2f}"
        )


def report_duration(where: str, start: float, results: Any) -> bool:
    seconds = time.perf_counter() - start
    times = (f"{r['device']} {'~' * r['estimate']}{r['median_ms']:.0f}" for r in results)
    verdict = "" if seconds <= MAX_SECONDS else f": OVER {MAX_SECONDS} s"
    print(f"{where}: {seconds:.1f} s ({', '.join(times)} ms){verdict}")
    return seconds <= MAX_SECONDS


def check_durations(build: Path, folder: Path, photo: str) -> bool:
    pixels = np.asarray(Image.open(photo).convert("RGB").resize((WIDTH, HEIGHT)))
    passed = True
    for recipe in RECIPES:
        start = time.perf_counter()
        results = bench(build, f"{recipe} --sizes {WIDTH}x{HEIGHT}")
        passed &= report_duration(f"bench {recipe}", start, results)

    for version in built_versions(build):
        with closing(Gimp(version, build, folder / f"gimp{version}", {})) as gimp:
            image, layer = gimp.open(pixels)
            for recipe in RECIPES:
                start = time.perf_counter()
                arguments = (SCRIPTED, image, gimp.drawables(layer), recipe)
                results = json.loads(gimp.call("plug-in-linseed-timing", *arguments))["results"]
                passed &= report_duration(f"GIMP {version}, {recipe}", start, results)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        passed = check_medians(build, Path(folder), options.rounds)
        show_estimates(build)
        passed &= check_durations(build, Path(folder), options.photo)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
