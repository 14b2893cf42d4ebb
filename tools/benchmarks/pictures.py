"""The pictures that are filtered: a photo or noise, in each pixel format."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Rows, columns, channels. Float samples are linear, as GIMP's usually are; the others are encoded.
Pixels = NDArray[Any]


def load(path: Path, width: int, height: int) -> Pixels:
    original = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if original is None:
        raise SystemExit(f"{path}: not a picture that OpenCV reads")
    return np.asarray(cv2.resize(original, (width, height), interpolation=cv2.INTER_AREA))


def noise(like: Pixels) -> Pixels:
    return np.random.default_rng(1).integers(0, 256, like.shape, np.uint8)


def shrunk(factor: int) -> Callable[[Pixels], Pixels]:
    """Picks pixels and does not average them, so that noise stays noise."""
    return lambda pixels: np.ascontiguousarray(pixels[::factor, ::factor])


def gray(rgb: Pixels) -> Pixels:
    return np.ascontiguousarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[..., None])


def opaque(rgb: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA))


def translucent(rgb: Pixels) -> Pixels:
    """Alpha is the photo's own gray, upside down, so it varies nearly everywhere."""
    rgba = opaque(rgb)
    rgba[..., 3:] = gray(rgb)[::-1]
    return rgba


def deep(rgb: Pixels) -> Pixels:
    return np.asarray(rgb.astype(np.uint16) << 8 | noise(rgb))


def linear(rgb: Pixels) -> Pixels:
    encoded = np.arange(256) / 255
    curve = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.asarray(cv2.LUT(rgb, curve.astype(np.float32)))


@dataclass(frozen=True)
class Format:
    name: str
    convert: Callable[[Pixels], Pixels]
    most: float  # the target for its time, as a multiple of 8-bit RGB's


FORMATS = (
    Format("Gray", gray, float("inf")),
    Format("Opaque RGBA", opaque, 1.4),
    Format("Varying alpha", translucent, 3),
    Format("16-bit", deep, 3),
    Format("Float", linear, 4),
)
