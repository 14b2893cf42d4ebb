"""ImageMagick, through MagickWand. Bringing pixels in and out is not timed."""

import ctypes
import ctypes.util
import time
import weakref
from functools import cache

from ..native import Native
from ..pictures import Pixels
from ..race import Contender, Seconds, Work

MAPS = {1: "I", 3: "RGB", 4: "RGBA"}
STORAGE = {1: 1, 2: 7, 4: 3}  # by the size of a sample


@cache
def library() -> Native:
    found = (ctypes.util.find_library(f"MagickWand-{major}.Q16") for major in (7, 6))
    magick = Native(next(filter(None, found), "libMagickWand.so"))
    magick("MagickWandGenesis")
    return magick


def version() -> str:
    return str(library()("MagickGetVersion", None, result=ctypes.c_char_p).split()[1].decode())


def paint(radius: int) -> Contender:
    def prepare(pixels: Pixels) -> Work:
        magick = library()
        source = magick("NewMagickWand")
        height, width, channels = pixels.shape
        size = ctypes.c_size_t(width), ctypes.c_size_t(height)
        layout = MAPS[channels], STORAGE[pixels.itemsize], pixels.ctypes
        magick("MagickConstituteImage", source, *size, *layout)

        def run() -> Seconds:
            wand, start = magick("CloneMagickWand", source), time.perf_counter()
            # Version 6 takes no sigma, and never sees it.
            if not magick("MagickOilPaintImage", wand, float(radius), 1.0, result=ctypes.c_int):
                raise SystemExit("ImageMagick could not paint")
            seconds = Seconds(time.perf_counter() - start)
            magick("DestroyMagickWand", wand)
            return seconds

        weakref.finalize(run, magick, "DestroyMagickWand", source)
        return run

    return Contender("ImageMagick", prepare)
