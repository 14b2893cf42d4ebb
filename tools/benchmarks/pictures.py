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


def brightness(pixels: Pixels) -> Pixels:
    """Rows and columns of whole numbers, as Linseed sorts and thresholds them."""
    colours = pixels[..., : 1 if pixels.shape[2] < 3 else 3]
    if pixels.dtype == np.float32:
        colours = (colours ** (1 / 2.2) * 65535).astype(np.uint16)
    return np.ascontiguousarray((colours if colours.shape[2] == 1 else gray(colours))[..., 0])


def specks(share: float) -> Callable[[Pixels], Pixels]:
    """White with this share of black pixels, so that distances are long."""

    def make(pixels: Pixels) -> Pixels:
        white = 1 if pixels.dtype == np.float32 else np.iinfo(pixels.dtype).max
        mask = np.full_like(pixels, white)
        mask[np.random.default_rng(1).random(pixels.shape[:2], np.float32) < share] = 0
        return mask

    return make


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
