"""Test pictures, colour profiles, and what the command makes of them."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import tifffile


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


def profile(channels, gamma):
    """An ICC profile with this curve, and for colour with primaries wider than sRGB's."""

    def xyz(*numbers):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(n * 65536) for n in numbers))

    white = xyz(0.9642, 1, 0.8249)
    curve = b"curv\0\0\0\0" + struct.pack(">IHH", 1, round(gamma * 256), 0)
    tags = {b"desc": b"desc\0\0\0\0\0\0\0\5Test\0".ljust(96, b"\0"), b"wtpt": white}
    if channels < 3:
        tags[b"kTRC"] = curve
    else:
        tags |= {b"rTRC": curve, b"gTRC": curve, b"bTRC": curve}
        tags[b"rXYZ"] = xyz(0.60974, 0.31111, 0.01947)
        tags[b"gXYZ"] = xyz(0.20528, 0.62567, 0.06087)
        tags[b"bXYZ"] = xyz(0.14919, 0.06322, 0.74457)

    table, data = struct.pack(">I", len(tags)), b""
    start = 128 + 4 + 12 * len(tags)
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(data), len(content))
        data += content
    space = b"GRAY" if channels < 3 else b"RGB "
    header = struct.pack(">I4xI", start + len(data), 0x02100000) + b"mntr" + space + b"XYZ "
    header = (header.ljust(36, b"\0") + b"acsp").ljust(68, b"\0") + white[8:]
    return header.ljust(128, b"\0") + table + data


def run_command(build: Path, folder: Path, recipe, pixels, linear=False):
    """The command's result. A file tells it of linear light by its profile."""
    channels = pixels.shape[2]
    icc = profile(channels, 1 if linear else 2.2)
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
