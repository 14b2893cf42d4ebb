"""HEIC as phones write it."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from icc import make_profile
from pictures import difference, exiftool, heif_enc, read, read_like, save, smooth
from PIL import Image


def box(kind, *parts):
    return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)


def get_box(data, kind):
    at = data.index(kind) - 4
    return data[at : at + int.from_bytes(data[at : at + 4], "big")]


def write_heic(items, *boxes, properties=b"", links=()):
    """Items are numbered from 1, which is the main one. Each is a type and its data, or None for a
    coded picture. A link gives an item one of the further properties, numbered from 3."""
    heif_enc(save("plain.png"), "-o", "plain.heic")
    plain = Path("plain.heic").read_bytes()
    contents = [data or get_box(plain, b"mdat")[8:] for _, data in items]
    numbered = list(enumerate(items, 1))
    uses = [
        (
            n,
            [0x81] * (data is None)
            + [2] * (kind != b"Exif")
            + [0x80 + p for i, p in links if i == n],
        )
        for n, (kind, data) in numbered
    ]
    head = box(b"ftyp", b"heic\0\0\0\0mif1heic") + box(b"mdat", *contents)
    starts = np.cumsum([len(head) - sum(map(len, contents)), *map(len, contents)])
    places = [
        struct.pack(">HHHII", n, 0, 1, starts[n - 1], len(contents[n - 1])) for n, _ in numbered
    ]
    names = [box(b"infe", struct.pack(">B3xHH", 2, n, 0), kind, b"\0") for n, (kind, _) in numbered]
    meta = box(
        b"meta",
        bytes(4),
        box(b"hdlr", bytes(8), b"pict", bytes(13)),
        box(b"pitm", struct.pack(">IH", 0, 1)),
        box(b"iloc", struct.pack(">IHH", 0, 0x4400, len(items)), *places),
        box(b"iinf", struct.pack(">IH", 0, len(items)), *names),
        box(
            b"iprp",
            box(b"ipco", get_box(plain, b"hvcC"), get_box(plain, b"ispe"), properties),
            box(
                b"ipma",
                struct.pack(">II", 0, len(uses)),
                *(struct.pack(">HB", n, len(u)) + bytes(u) for n, u in uses),
            ),
        ),
        *boxes,
    )
    Path("in.heic").write_bytes(head + meta)


def references(*each):
    boxes = (
        box(kind, struct.pack(f">HH{len(to)}H", item, len(to), *to)) for kind, item, *to in each
    )
    return box(b"iref", bytes(4), *boxes)


PICTURE = b"hvc1", None


@pytest.mark.parametrize("prefix", [b"", b"Exif\0\0", b"\xff\xe1\0\x5aExif\0\0"])
def test_exif_is_found_after_any_prefix_and_turned_with_the_pixels(linseed, prefix):
    exif = Image.Exif()
    exif.update({271: "Obscura", 274: 8, 282: 300, 283: 150})
    block = struct.pack(">I", len(prefix)) + prefix + exif.tobytes()[6:]
    write_heic(
        [PICTURE, (b"Exif", block)],
        references((b"cdsc", 2, 1)),
        properties=box(b"irot", b"\1"),
        links=[(1, 3)],
    )

    assert linseed.notes("in.heic -o out.jpg") == set()
    assert difference(read("out.jpg"), np.rot90(smooth())).mean() < 3
    (tags,) = exiftool("out.jpg")
    kept = [
        tags[name]
        for name in ("IFD0:Make", "IFD0:Orientation", "JFIF:XResolution", "IFD0:YResolution")
    ]
    assert kept == ["Obscura", 1, 150, 300]


@pytest.mark.parametrize("is_paired", [True, False])
def test_a_spatial_photo_gives_its_main_picture(linseed, is_paired):
    pair = box(b"grpl", box(b"ster", struct.pack(">5I", 0, 9, 2, 1, 2)))
    write_heic([PICTURE, PICTURE], *[pair] * is_paired)
    assert linseed.notes("in.heic -o out.jpg") == {"extra-images"}
    assert difference(read("out.jpg"), smooth()).mean() < 3


def test_a_shared_gain_map_is_read_or_libheif_is_called_too_old(linseed):
    write_heic(
        [PICTURE, PICTURE, (b"tmap", bytes(62))],
        references((b"auxl", 2, 1, 3), (b"dimg", 3, 1, 2)),
        properties=box(b"auxC", bytes(4), b"urn:com:apple:photo:2020:aux:hdrgainmap\0"),
        links=[(2, 3)],
    )
    done = subprocess.run(
        linseed.words(["sobel in.heic -o out.jpg"]), capture_output=True, text=True
    )
    if done.returncode == 0:
        assert "gain map" in done.stderr and read("out.jpg").shape == smooth().shape
    else:
        assert "too old" in done.stderr and "1.18 or later" in done.stderr
        assert "damaged" not in done.stderr


def test_a_collection_stays_one_and_gives_its_main_picture_to_a_format_that_holds_one(linseed):
    pictures = [smooth(), smooth(128, 80)[::-1]]
    heif_enc(*(save(f"{n}.png", pixels) for n, pixels in enumerate(pictures)), "-o", "in.heic")
    assert linseed.notes("in.heic -o out.png") == {"extra-images"}
    assert linseed.notes("in.heic -o out.avif") == linseed.notes("out.avif -o out.tif") == set()
    assert difference(read("out.png"), pictures[0]).mean() < 3
    for number, pixels in enumerate(pictures):
        assert difference(read_like(f"out.tif[{number}]", pixels), pixels).mean() < 3


def test_a_gray_profile_counts(linseed):
    profile = make_profile(1.5, gray=True)
    write_heic([PICTURE], properties=box(b"colr", b"prof", profile), links=[(1, 3)])
    linseed.copy("in.heic -o out.png")
    assert Image.open("out.png").info["icc_profile"] == profile
    assert difference(read("out.png"), smooth(channels=1)).mean() < 3


def test_a_crop_is_no_turn_and_the_shape_of_pixels_is_kept(linseed):
    crop = box(b"clap", struct.pack(">8i", 32, 1, 64, 1, 0, 1, 0, 1))
    write_heic(
        [PICTURE], properties=box(b"pasp", struct.pack(">II", 2, 1)) + crop, links=[(1, 3), (1, 4)]
    )
    linseed.copy("in.heic -o out.png")
    assert Image.open("out.png").size == (32, 64)
    assert Image.open("out.png").info["aspect"] == (1, 2)
