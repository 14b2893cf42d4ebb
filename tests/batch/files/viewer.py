"""What a careful viewer shows of a file, by other decoders and arithmetic than the command's."""

import base64
import io
import struct
import subprocess
from pathlib import Path

import numpy as np
from pictures import exiftool, png_chunk
from PIL import Image, ImageCms

D65 = (0.3127, 0.329)
SRGB = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
ADOBE = (0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
TURNS = {
    1: lambda p: p,
    2: np.fliplr,
    3: lambda p: np.rot90(p, 2),
    4: np.flipud,
    5: lambda p: p.swapaxes(0, 1),
    6: lambda p: np.rot90(p, -1),
    7: lambda p: np.rot90(p, 2).swapaxes(0, 1),
    8: np.rot90,
}


def to_xyz(primaries):
    xy = np.reshape([*primaries, *D65], (4, 2))
    xyz = np.column_stack([xy, 1 - xy.sum(1)]) / xy[:, 1:]
    return xyz[:3].T * np.linalg.solve(xyz[:3].T, xyz[3])


def decode_srgb(value):
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def encode_srgb(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def to_srgb(pixels, primaries=SRGB, gamma=None):
    """From 8-bit RGB with a power curve, or else with sRGB's."""
    light = (np.array(pixels) / 255) ** gamma if gamma else decode_srgb(np.array(pixels) / 255)
    return 255 * encode_srgb(light @ np.linalg.solve(to_xyz(SRGB), to_xyz(primaries)).T)


def gamma_chunk(gamma):
    return png_chunk(b"gAMA", struct.pack(">I", round(100000 / gamma)))


def gamut_chunk(primaries):
    return png_chunk(b"cHRM", struct.pack(">8I", *(round(100000 * n) for n in (*D65, *primaries))))


def find(tags, name, groups=("",)):
    for group in groups:
        for key, value in tags.items():
            if key.startswith(group) and key.endswith(":" + name):
                return value
    return None


def get_bytes(value):
    return base64.b64decode(value[7:]) if str(value).startswith("base64:") else str(value).encode()


def decode(path):
    """The main picture, turned if its codec does that."""
    tool = {".heic": "heif-convert", ".avif": "heif-convert", ".jxl": "djxl"}.get(path.suffix)
    if tool is None:
        image = Image.open(path)
        # Pillow would turn a TIFF.
        image._tile_orientation = None
        image.getexif().pop(274, None)
        return image
    plain = Path(f"{path}.decoded.png")
    subprocess.run([tool, path, plain], check=True, capture_output=True)
    return Image.open(plain)


def show_colors(path, image, tags):
    data = Path(image.filename if path.suffix == ".jxl" else path).read_bytes()
    marks = {".heic": b"colrnclx\0", ".avif": b"colrnclx\0", ".png": b"cICP", ".jxl": b"cICP"}
    at = data.find(marks.get(path.suffix, b"no such mark"))
    primaries = {1: SRGB, 12: P3}.get(data[at + len(marks[path.suffix])]) if at >= 0 else None
    profile = find(tags, "ICC_Profile")
    profile = get_bytes(profile) if profile else image.info.get("icc_profile")
    pixels = image.convert("L" if image.mode == "L" and profile else "RGB")

    if profile and not (primaries and image.format == "PNG" and b"cICP" in data):
        spaces = io.BytesIO(profile), ImageCms.createProfile("sRGB")
        return np.array(ImageCms.profileToProfile(pixels, *spaces, 1, "RGB"), float)
    if b"cICP\1\10" in data:
        return to_srgb(pixels, SRGB, 1)
    if primaries or "srgb" in image.info:
        return to_srgb(pixels.convert("RGB"), primaries or SRGB)
    if "gamma" in image.info:
        return to_srgb(
            pixels, image.info.get("chromaticity", D65 + SRGB)[2:], 1 / image.info["gamma"]
        )
    if find(tags, "InteropIndex") == "R03":
        return to_srgb(pixels, ADOBE, 2.2)
    return np.array(pixels, float)


def get_resolutions(tags):
    """Each that the file states: by the inch, or as the shape of a pixel if it has no unit."""
    stated = [
        (
            tags.get(f"{group}:{x}"),
            tags.get(f"{group}:{y}"),
            inches.get(tags.get(f"{group}:{unit}")),
        )
        for group, x, y, unit, inches in [
            ("JFIF", "XResolution", "YResolution", "ResolutionUnit", {1: 1, 2: 2.54}),
            ("IFD0", "XResolution", "YResolution", "ResolutionUnit", {None: 1, 2: 1, 3: 2.54}),
            ("PNG-pHYs", "PixelsPerUnitX", "PixelsPerUnitY", "PixelUnits", {1: 0.0254}),
        ]
    ]
    return [
        (x * per, y * per) if per else (x / y,) for x, y, per in stated if x and (per or x != y)
    ]


def show(*paths):
    """For each file: its pixels in sRGB and its resolutions, both as seen, and its tags."""
    views = []
    for path, tags in zip(map(Path, paths), exiftool(*paths), strict=True):
        orientation = tags.get("IFD0:Orientation", 1)
        pixels = TURNS[orientation](show_colors(path, decode(path), tags))
        resolutions = get_resolutions(tags)
        if orientation >= 5:
            resolutions = [r[::-1] if len(r) == 2 else (1 / r[0],) for r in resolutions]
        views.append((pixels, resolutions, tags))
    return views
