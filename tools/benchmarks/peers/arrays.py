"""numpy."""

import numpy as np

from ..pictures import Pixels, brightness
from ..race import Contender, Work

NAME = "numpy"


def stable_sort(axis: int) -> Contender:
    """It is given the keys. Taking whole pixels is several times faster than take_along_axis."""

    def prepare(pixels: Pixels) -> Work:
        height, width, channels = pixels.shape
        keys, flat = brightness(pixels), pixels.reshape(-1, channels)
        result = np.ones_like(pixels)

        def run() -> None:
            order = np.argsort(keys, axis, kind="stable")
            if axis == 0:
                order *= width
            order += np.arange(width) if axis == 0 else np.arange(height)[:, None] * width
            np.take(flat, order, 0, result, "clip")

        return run

    return Contender(NAME, prepare)
