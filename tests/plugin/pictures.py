"""Test pictures, and what the command makes of them."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from icc import make_profile


def picture(channels=3, dtype="uint8", width=301, height=203, seed=0):
    """Waves, hard edges and grain; alpha has clear, opaque and fading parts."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(x / (17 + 9 * c) + seed) * np.cos(y / (29 - 5 * c)) for c in range(channels)]
    pixels = 0.4 + 0.25 * np.dstack(waves) + 0.2 * ((x // 37 + y // 23) % 2)[..., None]
    pixels += random.uniform(-0.1, 0.1, pixels.shape)
    if channels in (2, 4):
        pixels[..., -1] = np.clip(0.5 + np.sin(x / 31 + y / 47), 0, 1)
    if np.issubdtype(dtype, np.integer):
        pixels = np.round(pixels * np.iinfo(dtype).max)
    return pixels.astype(dtype)


def make_srgb_curve_profile(gray):
    profile = bytearray(make_profile(1, gray))
    numbers = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    curve = b"para" + struct.pack(">IHH5i", 0, 3, 0, *(round(n * 65536) for n in numbers))
    for tag in [b"kTRC"] if gray else [b"rTRC", b"gTRC", b"bTRC"]:
        struct.pack_into(">II", profile, profile.index(tag) + 4, len(profile), len(curve))
    struct.pack_into(">I", profile, 0, len(profile) + len(curve))
    return bytes(profile + curve)


def run_command(build: Path, folder: Path, recipe, pixels, linear=False, icc=None):
    """The command's result. A file tells it of the light by its profile."""
    channels = pixels.shape[2]
    gray = channels < 3
    icc = icc or (make_profile(1, gray) if linear else make_srgb_curve_profile(gray))
    tifffile.imwrite(
        folder / "in.tif",
        pixels if channels > 1 else pixels[..., 0],
        photometric="rgb" if channels > 2 else "minisblack",
        planarconfig="contig" if channels > 1 else None,
        extrasamples=["unassalpha"] if channels in (2, 4) else None,
        extratags=[(34675, 7, len(icc), icc)],
    )
    subprocess.run(
        [build / "batch/linseed", *recipe.split(), "in.tif", "-o", "out.tif"]
        + ["--overwrite", "--quiet", "--device", "cpu"],
        cwd=folder,
        check=True,
    )
    subprocess.run(["vips", "rawsave", "out.tif", "out.raw"], cwd=folder, check=True)
    return np.fromfile(folder / "out.raw", pixels.dtype).reshape(pixels.shape)


def assert_same(actual, expected):
    """Integer samples are equal; floats agree as they do between devices."""
    if np.issubdtype(expected.dtype, np.integer):
        np.testing.assert_array_equal(actual, expected)
    else:
        assert np.all(np.abs(actual - expected) <= 1e-5 * np.maximum(1, np.abs(expected)))
