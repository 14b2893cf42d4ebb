"""Every public sample file gives the picture that a decoder other than libvips reads."""

import json
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import Command
from pictures import difference, magick, read, read_rgba
from PIL import Image, ImageCms

REFUSED = {
    "jpeg/testorig12.jpg": "precision 12",
    "avif-heic/colors-animated-8bpc.avif": "animated AVIF",
    "png-extra/ball.png": "animated PNG of 20 frames",
}
# ImageMagick works out at 16 bits what is 8 bits here: a deep palette, 5-bit samples, color divided
# by alpha, and frames blended over one another.
ROUNDED_EITHER_WAY = {
    "palette-1c-4b.tiff",
    "palette-1c-8b.tiff",
    "rgb16-565.bmp",
    "seq-4c-8b-rgba-50969cda.tiff",
    "anim.webp",
}
FOLDERS = [
    "avif-heic",
    "bmp",
    "gif",
    "jpeg",
    "orientation",
    "photos",
    "png-extra",
    "pngsuite",
    "pnm",
    "subjects",
    "tiff",
    "webp",
]


@pytest.fixture(scope="module")
def copies(build, corpus, tmp_path_factory):
    """The report's entry for each image, copied to TIFF, which holds every depth and frame."""
    out = tmp_path_factory.mktemp("corpus")
    command = Command(build / "batch" / "linseed")
    done = command.copy(corpus, "--recursive --format tif --quiet --report - -o", out, status=1)
    return {os.path.relpath(f["input"], corpus): f for f in json.loads(done.stdout)["files"]}


def test_only_the_known_files_are_refused_and_each_with_its_cause(copies):
    failed = {name: file["error"] for name, file in copies.items() if file["outcome"] != "written"}
    assert len(copies) >= 262 and {name.split("/")[0] for name in copies} == set(FOLDERS)
    assert set(failed) == set(REFUSED)
    assert all(REFUSED[name] in error for name, error in failed.items())


def visible(pixels):
    return np.where(pixels[..., 3:] > 0, pixels, 0)


def check_cmyk(source, copy):
    """Without a profile no two programs agree on the shades, so this compares the trends."""
    inks = read_rgba(source, "-colorspace", "sRGB")[..., :3].reshape(-1, 3)
    colors = read_rgba(copy)[..., :3].reshape(-1, 3)
    assert all(np.corrcoef(inks[:, c], colors[:, c])[0, 1] > 0.9 for c in range(3))
    assert difference(inks, colors).mean() < 0.1 * 65535


def check_log_luminance(source, copy):
    """ImageMagick hands over a LogLuv file's XYZ."""
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    xyz = read_rgba(copy)[..., :3] @ to_xyz.T
    assert difference(xyz, read_rgba(source)[..., :3]).max() < 0.01 * 65535


def check_jpeg(source, copy):
    with Image.open(source) as original, Image.open(copy) as result:
        assert result.tag_v2.get(274, 1) == original.getexif().get(274, 1)
        assert result.info.get("icc_profile") == original.info.get("icc_profile")
        stored = np.atleast_3d(original)
    magick(copy, "-strip", copy.with_suffix(".ppm"))
    assert (read(copy.with_suffix(".ppm")) == stored).all()


def check_heif(source, copy):
    """The tool numbers its outputs if there are several pictures; one of them is the main one."""
    words = ["heif-convert", "--quiet", source, copy.with_suffix(".png")]
    subprocess.run(words, check=True)
    result = visible(read_rgba(copy))
    pictures = [visible(read_rgba(path)) for path in copy.parent.glob(f"{copy.stem}*.png")]
    (expected,) = (pixels for pixels in pictures if pixels.shape == result.shape)
    # Each widens 10 bits to 16 in its own way.
    assert np.array_equal(result >> 6, expected >> 6)


def check_gray_planes(source, copy):
    """ImageMagick loses this file's alpha, so libtiff unpacks the planes."""
    plain = copy.with_suffix(".plain")
    subprocess.run(["tiffcp", "-c", "none", source, plain], check=True)
    gray, alpha = np.frombuffer(plain.read_bytes(), np.uint8, 2 * 64 * 64, 8).reshape(2, 64, 64)
    result = read_rgba(copy) / 257
    assert np.array_equal(result[..., 3], alpha)
    assert difference(result[..., 0] * alpha / 255, np.minimum(gray, alpha)).max() <= 0.5


def check_with_imagemagick(source, copy):
    operations = ["-coalesce"] if source.suffix in (".gif", ".webp") else []
    error = difference(visible(read_rgba(copy)), visible(read_rgba(source, *operations)))
    assert error.max() <= (257 if source.name in ROUNDED_EITHER_WAY else 1)


def choose_check(source):
    by_name = {"cmyk": check_cmyk, "logluv": check_log_luminance, "2c-8b-alpha": check_gray_planes}
    by_suffix = {".jpg": check_jpeg, ".avif": check_heif, ".heif": check_heif}
    named = [check for word, check in by_name.items() if word in source.name]
    return named[0] if named else by_suffix.get(source.suffix, check_with_imagemagick)


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_file_gives_the_right_picture(corpus, copies, folder):
    wrong = {}
    for name, file in copies.items():
        if name.startswith(folder + "/") and name not in REFUSED:
            try:
                choose_check(corpus / name)(corpus / name, Path(file["output"]))
            except AssertionError as error:
                wrong[name] = str(error)[:100]
    assert not wrong, json.dumps(wrong, indent=1)


def test_hdr_color_tags_become_a_profile(copies):
    file = copies["avif-heic/seine_hdr_rec2020.avif"]
    data = Image.open(file["output"]).info["icc_profile"]
    Path(file["output"] + ".icc").write_bytes(data)
    profile = ImageCms.getOpenProfile(file["output"] + ".icc")
    assert "hdr" in file["notes"] and b"cicp" + struct.pack(">I4B", 0, 9, 16, 0, 1) in data

    # PQ's codes for 0, 10 and 100 nits, where 203 nits is white.
    grays = Image.fromarray(np.uint8([[[0] * 3, [76] * 3, [130] * 3]]))
    shown = ImageCms.profileToProfile(grays, profile, ImageCms.createProfile("sRGB"))
    assert difference(np.array(shown)[0, :, 1], np.array([0, 62, 187])).max() <= 2


def test_a_phone_photo_loses_its_thumbnail_and_gain_map(linseed, corpus):
    source = corpus / "jpeg" / "seine_sdr_gainmap_srgb.jpg"
    linseed("gaussian-blur --sigma 9", source, "-o out.jpg")
    data = Path("out.jpg").read_bytes()
    assert source.read_bytes().count(b"\xff\xd8\xff") > 2 and data.count(b"\xff\xd8\xff") == 1
    assert b"hdrgm" not in data and b"Pixel 4a" in data
    assert read("out.jpg").shape == read(source).shape


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "avif", "heic", "jxl", "gif", "pnm"])
def test_each_kind_of_sample_can_be_written_in_each_format(linseed, corpus, extension):
    patterns = [
        "avif-heic/*_10_*",
        "avif-heic/seine*",
        "tiff/*32b*",
        "tiff/int16.tif",
        "tiff/cmyk*",
    ]
    patterns += ["tiff/logluv*", "pngsuite/s01n*", "pngsuite/basn*16*", "png-extra/*_g1.png"]
    sources = [path for pattern in patterns for path in corpus.glob(pattern)]
    done = linseed.copy(*sources, f"--format {extension} -o out --report -")
    again = linseed.copy("out --format tif -o back --report -")

    def sizes(done):
        files = json.loads(done.stdout)["files"]
        return {Path(file["input"]).stem: (file["width"], file["height"]) for file in files}

    assert sizes(done) == sizes(again) and len(sizes(done)) == 15
