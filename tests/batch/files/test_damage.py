"""A damaged file is refused, and one with only a harmless quirk is not."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from icc import make_profile
from pictures import difference, magick, noise, noise_jpeg, read, save, smooth

KINDS = {
    "baseline.jpg": "",
    "progressive.jpg": "-interlace plane",
    "plain.png": "",
    "interlaced.png": "-interlace plane",
    "strips.tif": "-define tiff:rows-per-strip=8",
    "planar.tif": "-interlace plane -compress lzw",
    "tiled.tif": "-define tiff:tile-geometry=32x32",
    "pages.tif": "( +clone -flip ) ( +clone -flop )",
    "still.gif": "",
    "animated.gif": "( +clone -flip ) ( +clone -flop )",
    "still.webp": "",
    "animated.webp": "( +clone -flip ) ( +clone -flop )",
    "still.heic": "",
    "still.jxl": "",
    "binary.ppm": "",
    "text.ppm": "-compress none",
    "bits.pbm": "",
    "text.pbm": "-compress none",
    "plain.pam": "",
    "plain.bmp": "",
    "packed.bmp": "-colors 200 -compress rle",
}


@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("name", KINDS)
def test_a_file_that_ends_early_is_refused(linseed, name, share):
    source = save("source.png", noise(128, 96))
    if name == "still.jxl":
        subprocess.run(["cjxl", source, name], check=True, capture_output=True)
    else:
        magick(source, *KINDS[name].split(), name)
    if name == "animated.webp":
        # ImageMagick 6 writes a spare still after the end.
        os.truncate(name, 8 + int.from_bytes(Path(name).read_bytes()[4:8], "little"))
    linseed.copy(name, "-o whole.tif")
    os.truncate(name, int(os.path.getsize(name) * share))
    line = linseed.refuse("gaussian-blur", name, "-o out.tif")
    assert line.startswith(f"linseed: {name}: ") and "ends early" in line


def test_an_animation_cut_between_frames_is_refused(linseed):
    magick(save("source.png", noise()), "(", "+clone", "-flip", ")", "in.gif")
    data = Path("in.gif").read_bytes()
    Path("in.gif").write_bytes(data[: data.rindex(b"\x21\xf9\x04")])
    assert "ends early" in linseed.refuse("sobel in.gif -o out.gif")


def test_a_progressive_jpeg_cut_between_scans_is_refused(linseed):
    data = noise_jpeg("in.jpg", progressive=True).read_bytes()
    Path("in.jpg").write_bytes(data[: data.rindex(b"\xff\xc4")])
    assert "ends early" in linseed.refuse("sobel in.jpg -o out.jpg")


@pytest.mark.parametrize(
    ("name", "options"),
    [("in.png", {}), ("in.jpg", {"quality": 30}), ("in.jpg", {"quality": 100})]
    + [("in.tif", {"compression": "tiff_adobe_deflate"})],
)
def test_a_lost_disk_block_is_refused(linseed, name, options):
    data = bytearray(save(name, noise(320, 240), **options).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 4096] = bytes(4096)
    Path(name).write_bytes(data)
    assert "damaged" in linseed.refuse("sobel", name, "-o out.png")


def set_bytes(data, marker, offset, new):
    at = data.index(marker) + offset
    return data[:at] + new + data[at + len(new) :]


QUIRKS = {
    "bytes between segments": lambda data: data.replace(b"\xff\xdb", b"stray" * 9 + b"\xff\xdb", 1),
    "zeros for the scan's range": lambda data: set_bytes(data, b"\xff\xda", 11, b"\0\0\0"),
    "an unknown JFIF version": lambda data: set_bytes(data, b"JFIF", 5, b"\2"),
    "padding before the end": lambda data: data[:-2] + bytes(900) + data[-2:],
    "no end marker": lambda data: data[:-2],
    "a phone's data after the end": lambda data: data + b"Time1600000000SEFT" * 9,
    "a phone's data in place of the end": lambda data: data[:-2] + b"Time1600000000SEFT" * 9,
}


@pytest.mark.parametrize(
    ("quirk", "progressive"),
    [(q, False) for q in QUIRKS] + [(q, True) for q in QUIRKS if "end" in q],
)
def test_a_jpeg_with_a_harmless_quirk_is_read(linseed, quirk, progressive):
    data = noise_jpeg("in.jpg", progressive=progressive).read_bytes()
    Path("odd.jpg").write_bytes(QUIRKS[quirk](data))
    assert linseed.copy("odd.jpg -o out.png").lines == []
    assert np.array_equal(read("out.png"), read("in.jpg"))


@pytest.mark.parametrize("profile", [b"no profile" * 20, make_profile(1)], ids=["broken", "rgb"])
def test_a_profile_that_does_not_fit_a_gray_picture_is_ignored(linseed, profile):
    save("in.jpg", smooth(channels=1), icc_profile=profile)
    for extension in ("png", "tif", "gif", "jpg", "webp"):
        linseed.copy(f"in.jpg -o out.{extension}")
        assert difference(read(f"out.{extension}")[..., :1], read("in.jpg")).mean() < 2


def test_bad_files_are_named_and_the_run_goes_on(linseed):
    for name in "abd":
        noise_jpeg(f"in/{name}.jpg")
    os.truncate("in/b.jpg", 20000)
    Path("in/c.jpg").touch()
    lines = linseed("sobel in -o out --quiet", status=1).lines
    assert sorted(lines) == [
        "linseed: in/b.jpg: the file ends early",
        "linseed: in/c.jpg: the file is empty",
    ]
    assert sorted(os.listdir("out")) == ["a.jpg", "d.jpg"]


def test_files_that_fail_at_once_each_get_their_own_cause(linseed):
    for extension in ("png", "tif", "gif", "webp"):
        data = save(f"whole.{extension}", noise(64, 64)).read_bytes()
        for number in range(25):
            Path("in").mkdir(exist_ok=True)
            Path(f"in/{number}.{extension}").write_bytes(data[: len(data) // 2])
    alone = linseed("sobel in -o out --quiet --jobs 1", status=1).lines
    together = linseed("sobel in -o out --quiet --jobs 8", status=1).lines
    assert sorted(together) == sorted(alone) and len(alone) == 100


def test_a_png_with_one_wrong_bit_in_its_pixels_is_refused(linseed):
    data = bytearray(save("in.png", noise(), compress_level=0).read_bytes())
    data[-100] ^= 1
    Path("in.png").write_bytes(data)
    assert "damaged" in linseed.refuse("sobel in.png -o out.png")


def test_a_still_gif_needs_no_trailer(linseed):
    Path("odd.gif").write_bytes(save("in.gif").read_bytes()[:-1])
    linseed.copy("odd.gif -o out.png")
    assert np.array_equal(read("out.png"), read("in.gif"))
