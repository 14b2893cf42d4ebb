"""Depth, alpha, color and frames, from each format to each."""

import io
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from icc import make_profile
from pictures import (
    difference,
    magick,
    noise,
    profile_chunk,
    read,
    read_like,
    read_rgba,
    save,
    smooth,
    write_png,
    write_tiff,
)
from PIL import Image, ImageCms, ImageSequence, JpegImagePlugin


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    ("extension", "channels"),
    [(e, c) for e in ("png", "tif") for c in (1, 2, 3, 4)] + [("pgm", 1), ("ppm", 3), ("pnm", 1)],
)
def test_lossless_formats_return_every_sample(linseed, extension, channels, dtype):
    pixels = noise(37, 41, channels, dtype)
    write_png("in.png", pixels)
    assert linseed.notes(f"in.png -o out.{extension}") == set()
    linseed.copy(f"out.{extension} -o back.png")
    assert np.array_equal(read_like(f"out.{extension}", pixels), pixels)
    assert np.array_equal(read_like("back.png", pixels), pixels)
    assert Path("back.png").read_bytes()[24:26] == Path("in.png").read_bytes()[24:26]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("extension", ["webp", "avif", "heic", "jxl"])
def test_lossy_formats_keep_the_picture_and_its_alpha(linseed, extension, channels, dtype):
    pixels = smooth(channels=channels, dtype=dtype)
    write_png("in.png", pixels)
    notes = linseed.notes(f"in.png -o out.{extension}")
    linseed.copy(f"out.{extension} -o back.png")
    assert notes == ({"depth"} if dtype == np.uint16 and extension != "jxl" else set())
    assert difference(read_rgba("back.png"), read_rgba("in.png")).mean() < 2 * 257


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "heic", "gif", "ppm", "pam", "bmp"])
def test_a_format_is_known_by_content_whatever_the_name(linseed, kind):
    magick(save("source.png"), f"made.{kind}")
    expected = read_rgba(f"made.{kind}")
    Path(f"made.{kind}").rename("wrong.gif" if kind == "png" else "wrong.png")
    linseed.copy(*Path().glob("wrong.*"), "-o out.tif")
    assert difference(read_rgba("out.tif"), expected).max() <= (2 * 257 if kind == "heic" else 0)


def test_results_keep_their_names_unless_the_format_is_not_written(linseed):
    for name in ("a.JPEG", "b.bmp", "c.pbm", "d.tiff"):
        save(f"in/{name}", format="PPM" if name == "c.pbm" else None)
    save("in/scan.001", format="PNG")
    linseed("sobel in -o out")
    formats = {path.name: Image.open(path).format for path in Path("out").iterdir()}
    assert formats == {
        "a.JPEG": "JPEG",
        "b.png": "PNG",
        "c.pgm": "PPM",
        "d.tiff": "TIFF",
        "scan.001.png": "PNG",
    }


def test_alpha_into_jpeg_becomes_white_and_is_noted_once(linseed):
    pixels = np.zeros((16, 48, 4), np.uint16)
    pixels[:, 16:32], pixels[:, 32:] = (0, 0, 0, 32768), (51400, 0, 0, 65535)
    for name in "abc":
        write_png(f"in/{name}.png", pixels)
    lines = linseed.copy("in --format jpg -o out").lines
    expected = np.array([[255, 255, 255], [127, 127, 127], [200, 0, 0]])
    assert difference(read("out/b.jpg")[8, 8::16], expected).max() <= 2
    assert sum("alpha" in line for line in lines) == sum("depth" in line for line in lines) == 1
    assert linseed.copy("in --format jpg -o quiet --quiet").lines == []


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_dropping_an_opaque_alpha_changes_no_sample(linseed, dtype):
    pixels = noise(channels=4, dtype=dtype)
    pixels[..., 3] = np.iinfo(dtype).max
    linseed.copy(write_png("in.png", pixels), "-o out.ppm")
    assert np.array_equal(read_like("out.ppm", pixels), pixels)


def test_sixteen_bits_are_rounded_to_eight(linseed):
    ramp = np.arange(65536, dtype=np.uint16).reshape(256, 256, 1).repeat(3, 2)
    linseed.copy(write_png("in.png", ramp), "--quality 100 -o out.webp")
    assert np.array_equal(read("out.webp"), np.rint(ramp / 257))


def test_pnm_outputs_have_the_kind_that_their_extension_says(linseed):
    gray = smooth(channels=1)
    save("gray.png", gray)
    save("color.png", gray.repeat(3, 2))
    assert linseed.notes("gray.png -o out.ppm") == set()
    assert linseed.notes("color.png -o out.pgm") == {"color"}
    assert linseed.notes("gray.png -o out.pbm") == {"depth"}
    assert np.array_equal(read("out.ppm"), read("color.png"))
    assert difference(read("out.pgm"), gray).max() <= 1
    assert np.array_equal(read("out.pbm"), gray >= 128)


@pytest.mark.parametrize("white", [1, 7, 15, 100, 200, 1023, 4095, 40000])
@pytest.mark.parametrize("magic", ["P2", "P5", "P7"])
def test_a_pnm_is_scaled_by_its_own_white(linseed, magic, white):
    numbers = np.arange(white, -1, -(white // 5000 + 1))
    dtype = np.uint8 if white < 256 else np.uint16
    binary = numbers.astype(np.dtype(dtype).newbyteorder(">")).tobytes()
    body = binary if magic != "P2" else " ".join(map(str, numbers)).encode()
    header = f"{numbers.size} 1\n{white}"
    if magic == "P7":
        header = (
            f"WIDTH {numbers.size}\nHEIGHT 1\nDEPTH 1\nMAXVAL {white}\nTUPLTYPE GRAYSCALE\nENDHDR"
        )
    Path("in.pgm").write_bytes(f"{magic}\n# made, MAXVAL 9\n{header}\n".encode() + body)
    linseed.copy("in.pgm -o out.png")
    result = read_like("out.png", noise(channels=1, dtype=dtype)).ravel()
    assert difference(result, numbers * np.iinfo(dtype).max / white).max() <= 0.5


def test_inks_are_scaled_before_they_become_colors(linseed):
    for white in (51, 255):
        header = f"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL {white}\nTUPLTYPE CMYK\nENDHDR\n"
        Path("in.pam").write_bytes(header.encode() + bytes(n * white // 51 for n in (40, 9, 0, 5)))
        linseed.copy(f"in.pam -o {white}.png")
    assert np.array_equal(read("51.png"), read("255.png"))


@pytest.mark.parametrize(
    ("bits", "header_size", "masks"),
    [
        (16, 40, None),
        (16, 40, (0xF800, 0x7E0, 0x1F)),
        (16, 124, (0x7C00, 0x3E0, 0x1F, 0x8000)),
        (32, 124, (0x3FF00000, 0xFFC00, 0x3FF)),
    ],
)
def test_a_bmp_is_scaled_by_its_own_masks(linseed, bits, header_size, masks):
    numbers = np.random.default_rng(1).integers(0, 2**bits, (5, 8))
    header = struct.pack("<IiiHHI20x", header_size, 7, -5, 1, bits, 3 if masks else 0)
    header = (header + np.array(masks or (), "<u4").tobytes()).ljust(header_size, b"\0")
    body = (numbers if bits == 16 else numbers[:, :7]).astype(f"<u{bits // 8}").tobytes()
    start = 14 + len(header)
    Path("in.bmp").write_bytes(
        struct.pack("<2sI4xI", b"BM", start + len(body), start) + header + body
    )

    linseed.copy("in.bmp -o out.png")
    masks = np.array(masks or (0x7C00, 0x3E0, 0x1F))
    expected = (numbers[:, :7, None] & masks) * 255 / masks
    assert difference(read_like("out.png", noise(channels=len(masks))), expected).max() <= 0.5


@pytest.mark.parametrize("dtype", [np.float32, np.int16, np.int32])
def test_float_and_signed_samples_come_back_from_tiff(linseed, dtype):
    pixels = (noise(channels=1, dtype=np.uint16).astype(np.int32) - 32768).astype(dtype)
    linseed.copy(write_tiff("in.tif", pixels), "-o out.tif")
    assert np.array_equal(read("out.tif"), pixels)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_linear_floats_are_encoded_for_an_integer_format(linseed, channels):
    light = np.float32([-1, 0, 0.001, 0.18, 0.5, 1, 7])
    pixels = light.reshape(1, -1, 1).repeat(channels, 2)
    expected = np.array([0, 0, 847, 30235, 48192, 65535, 65535])[None, :, None].repeat(channels, 2)
    if channels % 2 == 0:
        pixels[..., -1], expected[..., -1] = 0.25, 16384
    write_tiff("in.tif", (pixels, {338: 2} if channels % 2 == 0 else {}))
    assert linseed.notes("in.tif -o out.png") == {"depth", "range"}
    assert difference(read_like("out.png", expected.astype(np.uint16)), expected).max() <= 1


def test_channels_beyond_alpha_are_left_out_with_a_note(linseed):
    pixels = noise(channels=6)
    assert linseed.notes(write_tiff("in.tif", pixels), "-o out.png") == {"channels"}
    assert np.array_equal(read("out.png"), pixels[..., :4])


@pytest.mark.parametrize(("gamma", "middle"), [(1, 32768), (2.2, 47818)])
@pytest.mark.parametrize("channels", [1, 3])
def test_the_profile_says_whether_samples_are_linear(linseed, channels, gamma, middle):
    stripes = np.tile(np.uint16([0, 65535]), (40, 20))[..., None].repeat(channels, 2)
    profile = make_profile(gamma, gray=channels == 1)
    write_png("in.png", stripes, profile_chunk(profile))
    linseed("gaussian-blur --sigma 3 in.png -o out.png")
    assert abs(int(read_like("out.png", stripes)[20, 20, 0]) - middle) <= 128
    assert Image.open("out.png").info["icc_profile"] == profile


@pytest.mark.parametrize(
    ("extension", "channels"), [("gif", 3), ("ppm", 3), ("pgm", 1), ("webp", 1)]
)
def test_colors_become_srgb_where_their_profile_cannot_go(linseed, extension, channels):
    profile = make_profile(1.5, gray=channels == 1)
    write_png("in.png", np.full((16, 16, channels), 128, np.uint8), profile_chunk(profile))
    assert "srgb" in linseed.notes(f"in.png -o out.{extension}")
    assert np.abs(read(f"out.{extension}")[8, 8] - 161.0).max() <= 2


@pytest.mark.parametrize("source", ["in.jpg", "in.tif"])
@pytest.mark.parametrize("output", ["out.jpg", "out.png"])
def test_cmyk_keeps_its_hues(linseed, source, output):
    inks = np.uint8([[0, 0, 0, 0], [255, 0, 0, 0], [0, 255, 255, 0], [0, 0, 0, 255]])
    Image.fromarray(inks[None].repeat(16, 0).repeat(16, 1), "CMYK").save(source)
    assert linseed.notes(source, "-o", output) == {"cmyk-assumed"}
    paper, cyan, red, black = read(output)[8, 8::16].astype(int)
    assert paper.min() > 245 and black.max() < 60 and len(paper) == 3
    assert cyan[0] < 60 and cyan[1] > 140 and cyan[2] > 200
    assert red[0] > 200 and red[1:].max() < 70


def test_lab_becomes_srgb(linseed):
    spaces = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(Image.fromarray(smooth()), *spaces, outputMode="LAB")
    lab.save("in.tif")
    assert linseed.notes("in.tif -o out.png") == {"srgb"}
    assert difference(read("out.png"), smooth()).mean() < 1
    assert b"Lab " not in Image.open("out.png").info.get("icc_profile", b"")[:24]


def test_the_default_quality_suits_photographs(linseed):
    save("in.png")
    save("ninety.jpg", quality=90)
    save("fifty.jpg", quality=50)
    linseed.copy("in.png -o default.jpg")
    linseed.copy("in.png -o asked.jpg --quality 50")
    assert Image.open("default.jpg").quantization == Image.open("ninety.jpg").quantization
    assert Image.open("asked.jpg").quantization == Image.open("fifty.jpg").quantization
    assert JpegImagePlugin.get_sampling(Image.open("default.jpg")) == 0


def test_a_lossless_webp_stays_lossless(linseed):
    linseed.copy(save("in.webp", noise(), lossless=True), "-o out.webp")
    assert np.array_equal(read("out.webp"), noise())


COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


def save_frames(path, **options):
    first, *others = (Image.new("RGB", (24, 20), color) for color in COLORS)
    first.save(path, save_all=True, append_images=others, **options)
    return Path(path)


@pytest.mark.parametrize("flags", ["", "--strip"])
@pytest.mark.parametrize("output", ["gif", "webp", "tif"])
@pytest.mark.parametrize("source", ["gif", "webp", "tif"])
def test_frames_are_filtered_one_by_one(linseed, source, output, flags):
    timing = {} if source == "tif" else {"duration": [100, 200, 300], "loop": 3, "lossless": True}
    linseed(
        "gaussian-blur --sigma 5", save_frames(f"in.{source}", **timing), flags, f"-o out.{output}"
    )

    durations = []
    for frame, color in zip(
        ImageSequence.Iterator(Image.open(f"out.{output}")), COLORS, strict=True
    ):
        assert difference(np.array(frame.convert("RGB")), np.full((20, 24, 3), color)).max() <= 3
        durations.append(frame.info.get("duration"))
    if "tif" not in (source, output):
        assert durations == timing["duration"]
    if source == output != "tif":
        assert Image.open(f"out.{output}").info["loop"] == 3


@pytest.mark.parametrize("output", ["png", "jpg", "avif", "heic", "pnm"])
@pytest.mark.parametrize("source", ["gif", "webp", "tif"])
def test_frames_that_the_output_cannot_hold_are_refused(linseed, source, output):
    line = linseed.refuse("sobel", save_frames(f"in.{source}"), f"-o out.{output}")
    assert f"in.{source}" in line and "3 frames" in line


@pytest.mark.parametrize(
    "source, output", [("gif", "tif"), ("webp", "tif"), ("gif", "webp"), ("tif", "tif")]
)
def test_lost_timing_is_noted(linseed, source, output):
    first, second = (Image.fromarray(noise(seed=seed)) for seed in (1, 2))
    first.save(f"in.{source}", save_all=True, append_images=[second], duration=100)
    noted = "timing" in linseed.notes(f"in.{source} -o out.{output}")
    assert noted == (source != "tif" and output == "tif")


def test_an_animated_png_is_refused_by_name(linseed):
    assert "animated PNG of 3 frames" in linseed.refuse(
        "sobel", save_frames("in.png"), "-o out.gif"
    )


def test_pages_of_different_sizes_make_no_animation(linseed):
    write_tiff("in.tif", noise(), noise(20, 20))
    assert "2 pages differ" in linseed.refuse("sobel in.tif -o out.webp")
    write_tiff("turned.tif", noise(), (noise(), {274: 6}))
    assert "2 pages differ" in linseed.refuse("sobel turned.tif -o out.gif")


def test_a_tiffs_thumbnail_is_no_page(linseed):
    linseed.copy(write_tiff("in.tif", noise(), (noise(8, 8), {254: 1})), "-o out.png")
    assert np.array_equal(read("out.png"), noise())


@pytest.mark.parametrize("tags", [{50706: 1}, {254: 1, 330: 8}, {262: 32803}])
def test_a_raw_file_is_never_read_as_its_thumbnail(linseed, tags):
    save("in/a.jpg")
    write_tiff("in/a.nef", (noise(), tags))
    assert "camera raw" in linseed.refuse("sobel in/a.nef -o out.jpg")
    assert "1 in a format that is not read" in linseed("sobel in -o out").lines[-1]


def test_a_size_past_the_limit_is_refused_from_the_header(linseed):
    write_png("in.png", noise(), claimed_size=(100000, 100000))
    assert "limit of 4 gigapixels" in linseed.refuse("sobel in.png -o out.png")


def test_a_size_past_the_formats_limit_is_refused(linseed):
    write_png("in.png", noise(70000, 2))
    assert "JPEG's limit of 65500" in linseed.refuse("sobel in.png -o out.jpg")
    assert "WebP's limit of 16383" in linseed.refuse("sobel in.png -o out.webp")


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (12001, 35)])
@pytest.mark.parametrize("extension", ["png", "tif", "jpg", "webp", "gif", "ppm"])
def test_extreme_shapes_go_through(linseed, extension, size):
    pixels = np.full((size[1], size[0], 3), 77, np.uint8)
    linseed("gaussian-blur", save(f"in.{extension}", pixels), f"-o out.{extension}")
    assert difference(read(f"out.{extension}"), pixels).max() <= 2


@pytest.mark.parametrize("extension", ["png", "tif", "ppm"])
def test_a_dash_is_standard_input_and_output(linseed, extension):
    data = save(f"in.{extension}", noise()).read_bytes()
    same = Image.open(io.BytesIO(linseed.copy("- -o -", input=data).stdout))
    other = Image.open(io.BytesIO(linseed.copy("/dev/stdin -o - --format gif", input=data).stdout))
    assert np.array_equal(same, noise()) and same.format == Image.open(f"in.{extension}").format
    assert other.format == "GIF"
    assert linseed.copy("- -o -", input=data[:-2000], status=1).stdout == b""


def test_text_bits_need_no_spaces_between_them(linseed):
    Path("in.pbm").write_text("P1\n# made\n4 2\n0110\n1000\n")
    linseed.copy("in.pbm -o out.png")
    assert read_like("out.png", noise(channels=1))[..., 0].tolist() == [
        [255, 0, 0, 255],
        [0, 255, 255, 255],
    ]


def test_a_run_of_pictures_in_one_pnm_file_is_pages(linseed):
    pages = noise(), noise(seed=2)
    Path("two.ppm").write_bytes(b"".join(save("one.ppm", page).read_bytes() for page in pages))
    linseed.copy("two.ppm -o out.tif")
    assert np.array_equal(read_like("out.tif", noise()), np.vstack(pages))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [2, 3, 4])
def test_separate_planes_are_put_together(linseed, channels, dtype):
    pixels = noise(channels=channels, dtype=dtype)
    original = write_tiff("in.tif", (pixels, {284: 2})).read_bytes()
    linseed.copy("in.tif -o out.png")
    assert np.array_equal(read_like("out.png", pixels), pixels)
    assert Path("in.tif").read_bytes() == original


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize(
    ("stored", "straight"),
    [
        (np.uint8([100, 130]), np.uint8([196, 130])),
        (np.uint8([2, 3]), np.uint8([170, 3])),
        (np.uint16([1000, 1300]), np.uint16([50412, 1300])),
        (np.float32([0.002, 0.004]), np.uint16([48192, 262])),
    ],
)
def test_premultiplied_alpha_becomes_straight(linseed, channels, stored, straight):
    layout = [0] * (channels - 1) + [1]
    write_tiff("in.tif", (np.tile(stored[layout], (3, 3, 1)), {338: 1}))
    expected = np.tile(straight[layout], (3, 3, 1))
    linseed.copy("in.tif -o out.png")
    assert np.array_equal(read_like("out.png", expected), expected)


def test_cmyk_with_a_profile_is_converted_through_it(linseed):
    colors = smooth() // 4 + 96
    words = ["vips", "icc_transform", save("rgb.png", colors), "in.tif", "cmyk"]
    subprocess.run([*words, "--input-profile", "srgb"], check=True)
    assert linseed.notes("in.tif -o out.png") == {"cmyk"}
    assert difference(read("out.png"), colors).mean() < 8


def test_a_heif_collection_stays_one(linseed):
    pictures = [smooth(), smooth()[::-1]]
    sources = [save(f"{number}.png", pixels) for number, pixels in enumerate(pictures)]
    subprocess.run(["heif-enc", "-q", "90", *sources, "-o", "in.heic"], check=True)
    linseed.copy("in.heic -o out.avif")
    linseed.copy("out.avif -o out.tif")
    assert difference(read_like("out.tif", smooth()), np.vstack(pictures)).mean() < 3


@pytest.mark.parametrize("colors", [1, 3])
def test_a_saved_selection_in_a_tiff_is_not_alpha(linseed, colors):
    pixels = noise(channels=colors + 1)
    assert linseed.notes(write_tiff("in.tif", (pixels, {338: 0})), "-o out.png") == {"channels"}
    assert np.array_equal(read("out.png"), pixels[..., :colors])


@pytest.mark.parametrize(("extras", "kept"), [([0, 0], 1), ([2, 0], 2), ([0, 0, 0], 1)])
def test_a_gray_tiff_with_more_channels_stays_gray(linseed, extras, kept):
    pixels = noise(channels=1 + len(extras))
    write_tiff("in.tif", (pixels, {262: 1, 338: np.uint32(extras)}))
    assert linseed.notes("in.tif -o out.png") == {"channels"}
    assert np.array_equal(read("out.png"), pixels[..., :kept])


@pytest.mark.parametrize(("channels", "tags"), [(3, {262: 10}), (2, {262: 5})])
def test_tiff_colors_that_would_be_misread_are_refused(linseed, channels, tags):
    write_tiff("in.tif", (noise(channels=channels), tags))
    assert "neither gray, RGB nor CMYK" in linseed.refuse("sobel in.tif -o out.png")


@pytest.mark.parametrize(("kind", "package"), [("avif", "aomenc"), ("heic", "x265")])
def test_a_missing_encoder_is_named(linseed, build, monkeypatch, kind, package):
    sanitizer = os.environ.get("LINSEED_SANITIZER", "")
    monkeypatch.setenv("LD_PRELOAD", f"{sanitizer} {build}/tests/batch/files/libno-encoders.so")
    assert f"libheif-plugin-{package}" in linseed.refuse("sobel", save("in.png"), f"-o a.{kind}")


@pytest.mark.parametrize("canvas", [(800, 600), (70, 50), (3000, 40)])
def test_a_gif_keeps_its_canvas_which_is_clear_where_no_frame_lies(linseed, canvas):
    data = save_frames("in.gif", duration=[100, 200, 300]).read_bytes()
    Path("in.gif").write_bytes(data[:6] + struct.pack("<HH", *canvas) + data[10:])
    linseed.copy("in.gif --quality 100 -o out.webp")
    frames = [
        (np.array(f.convert("RGBA")), f.info["duration"])
        for f in ImageSequence.Iterator(Image.open("out.webp"))
    ]
    assert [(*f[5, 5], f[-1, -1, 3], f.shape[1::-1], time) for f, time in frames] == [
        (*color, 255, 0, canvas, 100 * number) for number, color in enumerate(COLORS, 1)
    ]


def test_jpeg_xl_is_lossless_at_100_and_stays_so(linseed):
    pixels = noise(channels=4, dtype=np.uint16)
    linseed.copy(write_png("in.png", pixels), "--quality 100 -o a.jxl")
    linseed.copy("a.jxl -o b.jxl")
    subprocess.run(["djxl", "b.jxl", "back.png"], check=True, capture_output=True)
    assert np.array_equal(read_like("back.png", pixels), pixels)


def test_an_animated_jpeg_xl_is_refused_by_name(linseed):
    subprocess.run(["cjxl", save_frames("in.gif"), "in.jxl"], check=True, capture_output=True)
    assert "animated JPEG XL" in linseed.refuse("sobel in.jxl -o out.gif")


@pytest.mark.parametrize(
    ("name", "kind"), [("a.jp2", "JPEG 2000"), ("a.tga", "TGA"), ("a.pcx", "PCX")]
)
def test_a_picture_that_is_not_read_is_named(linseed, name, kind):
    assert f"{kind} pictures cannot be read" in linseed.refuse("sobel", save(name), "-o out.png")
