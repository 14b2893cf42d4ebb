"""Makes and reads pictures without libvips. Arrays are height x width x channels."""

import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image


def noise(width=48, height=32, channels=3, dtype=np.uint8, seed=1):
    shape = (height, width, channels)
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def smooth(width=96, height=64, channels=3, dtype=np.uint8):
    """Slopes that lossy formats keep well, with no symmetry."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    planes = [0.1 + 0.6 * x + 0.2 * y, 0.2 + 0.7 * y, 0.9 - 0.5 * x * y, 1 - 0.7 * x]
    return np.rint(np.dstack(planes[:channels]) * np.iinfo(dtype).max).astype(dtype)


def png_chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_png(path, pixels, chunks=b"", claimed_size=None):
    height, width, channels = pixels.shape
    kind = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    size = claimed_size or (width, height)
    header = struct.pack(">IIBBBBB", *size, 8 * pixels.itemsize, kind, 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(f">u{pixels.itemsize}").tobytes() for row in pixels)
    body = png_chunk(b"IHDR", header) + chunks + png_chunk(b"IDAT", zlib.compress(rows, 1))
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + body + png_chunk(b"IEND"))
    return path


def save(path, pixels=None, **options):
    """Writes 8-bit pixels through Pillow."""
    pixels = smooth() if pixels is None else pixels
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(path, **options)
    return path


def magick(*arguments, **options):
    words = ["convert", "-quiet", *map(str, arguments)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, **options).stdout


def read_rgba(path, *operations):
    """The stored numbers as 16-bit RGBA, through ImageMagick, with frames one below another."""
    words = [*operations, "-set", "colorspace", "sRGB", "-append", "-alpha", "set", "-depth", "16"]
    pam = magick(path, *words, "-type", "TrueColorAlpha", "pam:-")
    header, samples = pam.split(b"ENDHDR\n", 1)
    fields = dict(line.split() for line in header.splitlines()[1:])
    shape = [int(fields[name]) for name in (b"HEIGHT", b"WIDTH", b"DEPTH")]
    pixels = np.frombuffer(samples, ">u2").reshape(shape).astype(np.uint16)
    return pixels if shape[2] == 4 else pixels[..., [0, 0, 0, 1]]


def read_like(path, like):
    """The file's pixels with another array's channels and depth."""
    pixels = read_rgba(path)[..., {1: [0], 2: [0, 3], 3: [0, 1, 2], 4: [0, 1, 2, 3]}[like.shape[2]]]
    return pixels if like.dtype == np.uint16 else np.rint(pixels / 257).astype(np.uint8)


def read(path):
    """8-bit pixels, through Pillow."""
    with Image.open(path) as image:
        return np.atleast_3d(image.convert("RGB") if image.mode == "P" else image)


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b)
