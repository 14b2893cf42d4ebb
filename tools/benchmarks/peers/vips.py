"""libvips, from memory to memory."""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from ..native import Native
from ..pictures import Pixels
from ..race import Contender, Work

BAND_FORMATS = {1: 0, 2: 2, 4: 6}  # by the size of a sample
PRECISION_FLOAT = 1


@cache
def library() -> Native:
    vips = Native("libvips.so.42")
    vips("vips_init", "benchmark")
    vips("vips_concurrency_set", 1)
    vips("vips_cache_set_max", 0)
    return vips


def version() -> str:
    return ".".join(str(library()("vips_version", i, result=ctypes.c_int)) for i in range(3))


def wrap(pixels: Pixels) -> Any:
    height, width, bands = pixels.shape
    shape = (width, height, bands, BAND_FORMATS[pixels.itemsize])
    size = ctypes.c_size_t(pixels.nbytes)
    return library()("vips_image_new_from_memory", pixels.ctypes, size, *shape)


def check(name: str, *arguments: Any) -> None:
    if library()(name, *arguments, result=ctypes.c_int) != 0:
        raise SystemExit(library()("vips_error_buffer", result=ctypes.c_char_p).decode())


def operation(name: str, *arguments: Any, rough: bool = False) -> Contender:
    def prepare(pixels: Pixels) -> Work:
        result = np.ones_like(pixels)

        def run() -> None:
            source, target = wrap(pixels), wrap(result)
            filtered, cast = ctypes.c_void_p(), ctypes.c_void_p()
            check(f"vips_{name}", source, ctypes.byref(filtered), *arguments, None)
            check("vips_cast", filtered, ctypes.byref(cast), BAND_FORMATS[pixels.itemsize], None)
            check("vips_image_write", cast, target)
            for image in (target, cast, filtered, source):
                library()("g_object_unref", image)

        return run

    return Contender("libvips' defaults" if rough else "libvips", prepare, rough)


def gaussblur(sigma: float) -> Contender:
    return operation("gaussblur", float(sigma), "min_ampl", 0.002, "precision", PRECISION_FLOAT)


def default_gaussblur(sigma: float) -> Contender:
    """Cuts the kernel at 1.8 sigma, and rounds its weights."""
    return operation("gaussblur", float(sigma), rough=True)


def sobel() -> Contender:
    """Adds the two gradients' sizes, in 8 bits."""
    return operation("sobel", rough=True)


def sharpen(sigma: float) -> Contender:
    """Sharpens lightness alone, and converts to Lab and back for that."""
    return operation("sharpen", "sigma", float(sigma))
