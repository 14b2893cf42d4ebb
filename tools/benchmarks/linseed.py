"""A build of Linseed as a contender."""

import ctypes
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .native import Native
from .pictures import Pixels
from .race import Work


class Linseed:
    def __init__(self, build: Path) -> None:
        self.native = Native(str(build / "engine" / "liblinseed.so"))
        self.command = build / "batch" / "linseed"

    def has(self, name: str) -> bool:
        """Whether this build, which may be an old one, has a filter or a function of that name."""
        function = f"linseed_{name}"
        return hasattr(self.native.library, function) or bool(self.get("filter_find", name))

    def get(self, name: str, *arguments: Any) -> Any:
        return self.native(f"linseed_{name}", *arguments)

    def call(self, name: str, *arguments: Any) -> Any:
        """For the functions that take an error last."""
        error = ctypes.POINTER(ctypes.c_char_p)()
        result = self.get(name, *arguments, ctypes.byref(error))
        if error:
            raise SystemExit(f"{name}: {error[1].decode()}")
        return result

    def image(self, pixels: Pixels) -> Any:
        """Borrows the pixels."""
        height, width, channels = pixels.shape
        sample, light = {1: (0, 0), 2: (1, 0), 4: (2, 1)}[pixels.itemsize]
        shape = (width, height, channels, sample, light)
        return self.call("image_new_from_memory", *shape, pixels.ctypes, stride(pixels))


def stride(pixels: Pixels) -> ctypes.c_size_t:
    return ctypes.c_size_t(pixels.strides[0])


@dataclass(frozen=True)
class Engine:
    linseed: Linseed
    threads: int = 1
    isa: str = "avx2"

    def open(self) -> Any:
        """Call it in each run, since runs with other instruction sets come between."""
        os.environ["LINSEED_ISA"] = self.isa
        engine = self.linseed.call("engine_new", "cpu")
        self.linseed.get("engine_set_threads", engine, self.threads)
        return engine

    def stats(self, pixels: Pixels) -> Work:
        linseed = self.linseed

        def run() -> None:
            engine, image = self.open(), linseed.image(pixels)
            linseed.get(
                "stats_free", linseed.call("stats_measure", engine, image, None, None, None)
            )
            linseed.get("image_unref", image)
            linseed.get("engine_unref", engine)

        return run

    def filter(self, text: str, pixels: Pixels) -> Work:
        linseed, result = self.linseed, np.ones_like(pixels)
        recipe = linseed.call("recipe_parse", text)
        height, width, _ = pixels.shape

        def run() -> None:
            engine, image = self.open(), linseed.image(pixels)
            job = linseed.call("job_new", engine, recipe, image)
            linseed.call("job_render", job, 0, 0, width, height, result.ctypes, stride(result))
            linseed.get("job_free", job)
            linseed.get("image_unref", image)
            linseed.get("engine_unref", engine)

        return run
