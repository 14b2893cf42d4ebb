"""Seeded pictures with random colors, orientations, resolutions and metadata, from each format to
each. LINSEED_SEED gives other ones."""

import os
import random
import struct
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tifffile
from command import Command
from icc import make_profile
from pictures import (
    add_jpeg_segment,
    heif_enc,
    make_xmp,
    png_chunk,
    profile_chunk,
    save,
    write_png,
)
from PIL import Image
from viewer import ADOBE, P3, SRGB, TURNS, find, gamma_chunk, gamut_chunk, show, to_srgb

# The ways in which each format is told its colors.
WAYS = {
    "jpg": ["none", "profile", "exif", "profile"],
    "png": ["profile", "gamma", "gamut", "cicp", "exif"],
    "tif": ["none", "profile", "gamut"],
    "webp": ["none", "profile", "exif"],
    "heic": ["profile", "cicp"],
    "avif": ["profile", "cicp"],
    "jxl": ["none", "profile"],
    "gif": ["none"],
    "bmp": ["none"],
    "ppm": ["none"],
}
BARE = ("gif", "bmp", "ppm")
OUTPUTS = [extension for extension in WAYS if extension != "bmp"]
INCH, CENTIMETRE, NO_UNIT = 2, 3, 1


def invent(chance, extension, way):
    gamma = chance.choice([1.25, 1.5, 1.8, 2.5])
    corners = np.uint8([[chance.randrange(100, 170) for _ in "rgb"] for _ in range(4)])
    case = SimpleNamespace(
        way=way,
        pixels=corners.reshape(2, 2, 3).repeat(16, 0).repeat(32, 1),
        space={
            "none": (SRGB, None),
            "profile": (ADOBE, gamma),
            "exif": (ADOBE, 2.2),
            "gamma": (SRGB, gamma),
            "gamut": (P3, gamma if extension == "png" else None),
            "cicp": (P3, None),
        }[way],
        orientation=chance.randint(1, 8),
        unit=chance.choice([None, INCH, INCH, CENTIMETRE, NO_UNIT]),
        density=tuple(chance.sample([50, 100, 150, 200, 300, 600], 2)),
        in_exif=chance.random() < 0.5 or extension not in ("jpg", "png"),
        artist=chance.choice(["Obscura", "Größe & Söhne", "写真館"]),
        date=f"{chance.randint(1990, 2025)}:0{chance.randint(1, 9)}:17 03:04:05",
    )
    if extension in BARE:
        case.unit, case.artist, case.date = INCH if extension == "bmp" else None, None, None
    # Their encoders differ in what they make of an orientation.
    if extension in (*BARE, "heic", "avif", "jxl"):
        case.orientation = 1
    return case


def make_exif(case):
    exif = Image.Exif()
    exif[274], exif[315] = case.orientation, case.artist.encode()
    exif[34665] = {36867: case.date} | ({40961: 2} if case.way == "exif" else {})
    if case.unit and case.in_exif:
        exif[282], exif[283], exif[296] = *case.density, case.unit
    return exif.tobytes()


def get_profile(case):
    return make_profile(case.space[1]) if case.way == "profile" else None


def write_jpeg(path, case):
    save(
        path,
        case.pixels,
        quality=100,
        subsampling=0,
        exif=make_exif(case),
        icc_profile=get_profile(case),
    )
    if case.unit and not case.in_exif:
        data = path.read_bytes()
        path.write_bytes(data[:13] + struct.pack(">BHH", case.unit - 1, *case.density) + data[18:])
    add_jpeg_segment(path, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + make_xmp())


def write_tagged_png(path, case):
    primaries, gamma = case.space
    chunks = {
        "profile": lambda: profile_chunk(get_profile(case)),
        "gamma": lambda: gamma_chunk(gamma),
        "gamut": lambda: gamma_chunk(gamma) + gamut_chunk(primaries),
        "cicp": lambda: png_chunk(b"cICP", bytes([12, 13, 0, 1])) + gamma_chunk(1),
    }.get(case.way, bytes)()
    if case.unit and not case.in_exif:
        per_metre = {INCH: 1 / 0.0254, CENTIMETRE: 100, NO_UNIT: 1}[case.unit]
        numbers = (round(n * per_metre) for n in case.density)
        chunks += png_chunk(b"pHYs", struct.pack(">IIB", *numbers, case.unit != NO_UNIT))
    chunks += png_chunk(b"eXIf", make_exif(case)[6:])
    write_png(
        path, case.pixels, chunks + png_chunk(b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + make_xmp())
    )


def write_tagged_tiff(path, case):
    def fractions(numbers):
        return [part for n in numbers for part in (round(n * 10000), 10000)]

    tags = [(274, "H", 1, case.orientation), (315, "s", 0, case.artist.encode())]
    tags += [(306, "s", 0, case.date), (700, "B", len(make_xmp()), make_xmp())]
    if case.way == "profile":
        tags += [(34675, 7, len(get_profile(case)), get_profile(case))]
    if case.way == "gamut":
        tags += [(318, 5, 2, fractions([0.3127, 0.329])), (319, 5, 6, fractions(P3))]
    options = {"resolution": case.density, "resolutionunit": case.unit} if case.unit else {}
    tifffile.imwrite(path, case.pixels, byteorder=">", extratags=tags, metadata=None, **options)


def write_webp(path, case):
    profile = get_profile(case) or b""
    save(
        path, case.pixels, lossless=True, exif=make_exif(case), icc_profile=profile, xmp=make_xmp()
    )


def write_heif(path, case):
    """Not every heif-enc writes color tags, so they take the place of a profile."""
    stand_in = SimpleNamespace(
        **vars(case) | {"way": "profile", "space": (ADOBE, case.space[1] or 1)}
    )
    write_jpeg(photo := Path(f"{path.stem}.jpg"), stand_in)
    heif_enc(photo, *(["-A"] if path.suffix == ".avif" else []), "-o", path)
    if case.way == "cicp":
        data = path.read_bytes()
        at = data.index(b"colrprof") + 4
        path.write_bytes(
            data[:at] + struct.pack(">4s3HB", b"nclx", 12, 13, 6, 128) + data[at + 11 :]
        )


def write_jxl(path, case):
    write_jpeg(photo := Path(f"{path.stem}.jpg"), case)
    subprocess.run(["cjxl", photo, path], check=True, capture_output=True)


def write_bare(path, case):
    save(path, case.pixels, dpi=case.density)


WRITERS = {"jpg": write_jpeg, "png": write_tagged_png, "tif": write_tagged_tiff, "jxl": write_jxl}
WRITERS |= {"webp": write_webp, "heic": write_heif, "avif": write_heif}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Their folder, and what each says by its stem."""
    chance = random.Random(os.environ.get("LINSEED_SEED", "1"))
    folder = tmp_path_factory.mktemp("sources")
    (folder / "in").mkdir()
    cases = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for extension, ways in WAYS.items():
            for way in ways:
                stem = f"{len(cases)}-{extension}-{way}"
                cases[stem] = invent(chance, extension, way)
                WRITERS.get(extension, write_bare)(Path(f"in/{stem}.{extension}"), cases[stem])
    return folder / "in", cases


def get_corners(pixels):
    height, width, _ = pixels.shape
    return pixels[height // 4 :: height // 2, width // 4 :: width // 2]


def expect_resolution(case):
    x, y = case.density[:: -1 if case.orientation >= 5 else 1]
    return {INCH: (x, y), CENTIMETRE: (2.54 * x, 2.54 * y), NO_UNIT: (x / y,)}.get(case.unit)


@pytest.mark.parametrize(
    ("extension", "strip"),
    [(e, False) for e in OUTPUTS] + [(e, True) for e in ("jpg", "png", "tif", "webp", "avif")],
)
def test_each_picture_is_seen_as_it_was(build, sources, tmp_path, extension, strip):
    folder, cases = sources
    flags = f"--format {extension} --quality 97" + " --strip" * strip
    Command(build / "batch" / "linseed").copy(folder, flags, "-o", tmp_path)
    views = show(*(tmp_path / f"{stem}.{extension}" for stem in cases))
    has_tags = not strip and extension not in BARE

    for (stem, case), (pixels, resolutions, tags) in zip(cases.items(), views, strict=True):
        expected = TURNS[case.orientation](to_srgb(case.pixels, *case.space))
        assert pixels.shape == expected.shape, stem
        # Two lossy codecs, and in GIF a palette.
        assert np.abs(get_corners(pixels) - get_corners(expected)).max() <= 5, stem

        has_resolution = case.unit and (has_tags or extension in ("jpg", "png", "tif"))
        assert bool(resolutions) == bool(has_resolution), stem
        assert all(r == pytest.approx(expect_resolution(case), 0.001) for r in resolutions), stem

        date = find(tags, "DateTimeOriginal") or tags.get("IFD0:ModifyDate")
        rights = "Größe" if case.artist else None
        kept = tags.get("IFD0:Artist"), date, tags.get("XMP-dc:Rights")
        assert kept == ((case.artist, case.date, rights) if has_tags else (None,) * 3), stem
