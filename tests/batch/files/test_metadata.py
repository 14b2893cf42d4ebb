"""What travels with the pixels, and what must not."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from icc import make_profile
from pictures import (
    add_jpeg_segment,
    difference,
    exiftool,
    magick,
    make_resource,
    make_xmp,
    noise,
    png_chunk,
    read,
    read_like,
    read_rgba,
    save,
    smooth,
    tiff_directory,
    write_png,
    write_tiff,
)
from PIL import Image, ImageOps, IptcImagePlugin

ORIENTATION, MAKE, EXIF, GPS, TAKEN, LATITUDE = 274, 271, 34665, 34853, 36867, 2
XMP = b"http://ns.adobe.com/xap/1.0/\0"
TAGGED = ["jpg", "png", "tif", "webp", "avif", "heic"]
SHARP = b"\xff\xd8\xff\xdb the unfiltered picture \xff\xd9"
CAPTION = b"\x1c\x02\x78\x00\x07Harbour"


def make_exif(orientation=1):
    exif = Image.Exif()
    exif[ORIENTATION], exif[MAKE] = orientation, "Obscura"
    exif[EXIF] = {TAKEN: "2020:01:02 03:04:05"}
    exif[GPS] = {LATITUDE: (48.0, 51.0, 30.5)}
    return exif.tobytes()


def make_photo(path="in.jpg"):
    photo = save(path, exif=make_exif(), icc_profile=make_profile(2.2), dpi=(300, 300))
    add_jpeg_segment(photo, 0xE1, XMP + make_xmp())
    return photo


def holds_profile(path):
    if path.suffix in (".avif", ".heic"):
        return b"colrrICC" + make_profile(2.2) in path.read_bytes().replace(
            b"colrprof", b"colrrICC"
        )
    return Image.open(path).info["icc_profile"] == make_profile(2.2)


def display(path):
    return np.array(ImageOps.exif_transpose(Image.open(path)))


@pytest.mark.parametrize("extension", TAGGED)
def test_profile_exif_and_xmp_survive_each_format_that_holds_them(linseed, extension):
    assert linseed.notes(make_photo(), f"-o out.{extension}") == set()
    linseed.copy(f"out.{extension} -o back.jpg")

    assert holds_profile(Path(f"out.{extension}"))
    for path in ["back.jpg"] + ([] if extension in ("avif", "heic") else [f"out.{extension}"]):
        image = Image.open(path)
        exif = image.getexif()
        assert image.info["icc_profile"] == make_profile(2.2)
        assert exif[MAKE] == "Obscura"
        assert exif.get_ifd(EXIF)[TAKEN] == "2020:01:02 03:04:05"
        assert exif.get_ifd(GPS)[LATITUDE] == (48, 51, 30.5)
        assert make_xmp() in Path(path).read_bytes()


def test_a_png_has_one_exif_chunk_and_it_comes_before_the_pixels(linseed):
    pixels = noise(400, 300)
    linseed.copy(save("in.png", pixels, exif=make_exif()), "-o out.png")
    data = Path("out.png").read_bytes()
    assert data.count(b"eXIf") == 1
    assert data.index(b"eXIf") < data.index(b"IDAT")
    Image.open("out.png").verify()
    assert np.array_equal(Image.open("out.png"), pixels)


def test_resolution_is_kept(linseed):
    linseed.copy(save("in.png", dpi=(300, 300)), "-o out.tif")
    linseed.copy("out.tif -o out.jpg")
    assert Image.open("out.jpg").info["dpi"] == pytest.approx((300, 300), abs=0.1)


@pytest.mark.parametrize("extension", TAGGED)
def test_strip_keeps_only_the_profile(linseed, extension):
    linseed.copy(make_photo(), f"--strip -o out.{extension}")
    data = Path(f"out.{extension}").read_bytes()
    assert holds_profile(Path(f"out.{extension}"))
    assert not any(word in data for word in (b"Obscura", b"2020:01", b"xmpmeta"))
    assert extension != "jpg" or b"Exif" not in data


def test_a_large_profile_survives_stripping(linseed):
    profile = make_profile(2.2) + bytes(range(256)) * 600
    linseed.copy(save("in.jpg", icc_profile=profile), "--strip -o out.jpg")
    assert Image.open("out.jpg").info["icc_profile"] == profile


def test_what_a_format_cannot_hold_is_noted(linseed):
    assert linseed.notes(make_photo(), "-o out.ppm") == {"srgb", "metadata"}
    assert linseed.notes("in.jpg --strip -o stripped.ppm") == {"srgb"}


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("output", ["out.tif", "out.png", "--strip out.tif", "out.ppm"])
def test_x_and_y_mean_what_the_viewer_sees(linseed, orientation, output):
    # In 16 bits, since the 8-bit blur rounds along rows otherwise than along columns.
    save("in.png", noise(40, 20, 1, np.uint16), exif=make_exif(orientation))
    save("upright.png", display("in.png").astype(np.uint16)[..., None])
    recipe = "gaussian-blur --sigma 2 --sigma-y 0 then sobel --direction y"
    *flags, name = output.split()
    linseed(recipe, "in.png", *flags, "-o", name)
    linseed(recipe, "upright.png -o expected.png")

    magick(name, "-auto-orient", "shown.ppm")
    assert np.array_equal(read_rgba("shown.ppm"), read_rgba("expected.png"))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_displays_as_its_input_did(linseed, orientation):
    shown = display(save("in.jpg", smooth(40, 20), exif=make_exif(orientation), quality=95))
    linseed.copy("in.jpg -o kept.jpg")
    linseed.copy("in.jpg -o stripped.jpg --strip")
    assert difference(display("kept.jpg"), shown).mean() < 2
    assert difference(read("stripped.jpg"), shown).mean() < 2


@pytest.mark.parametrize("extension", ["png", "webp", "avif", "heic"])
def test_turned_pixels_carry_no_tag_that_would_turn_them_again(linseed, extension):
    photo = save("in.jpg", exif=make_exif(6), quality=95)
    add_jpeg_segment(photo, 0xE1, XMP + make_xmp(' tiff:Orientation="6"'))
    linseed.copy(photo, f"-o out.{extension}")
    linseed.copy(f"out.{extension} -o back.jpg")
    assert b"tiff:Orientation" not in Path(f"out.{extension}").read_bytes()
    assert difference(read_like(f"out.{extension}", smooth()), display(photo)).mean() < 3
    assert difference(display("back.jpg"), display(photo)).mean() < 3


def test_turned_pages_stay_in_order(linseed):
    pages = [noise(30, 21, seed=seed) for seed in range(3)]
    write_tiff("in.tif", *((page, {ORIENTATION: 6}) for page in pages))
    linseed.copy("in.tif --strip -o out.tif")
    assert np.array_equal(
        read_like("out.tif", pages[0]), np.vstack([np.rot90(p, -1) for p in pages])
    )


def make_exif_with_previews():
    block = bytearray(b"II*\0\x08\0\0\0")
    block += tiff_directory(8, {MAKE: b"Obscura\0", EXIF: 100}, following=200)
    block = block.ljust(100, b"\0") + tiff_directory(100, {37500: b"notes " + SHARP})
    block = block.ljust(200, b"\0") + tiff_directory(200, {513: 300, 514: len(SHARP)})
    return b"Exif\0\0" + bytes(block.ljust(300, b"\0")) + SHARP


@pytest.mark.parametrize("extension", TAGGED)
def test_no_thumbnail_or_gain_map_carries_the_unfiltered_picture(linseed, extension):
    photo = save("in.jpg", exif=make_exif_with_previews())
    xmp = make_xmp(
        ' xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"'
        ' xmlns:g="http://ns.google.com/photos/1.0/image/" g:Data="unfiltered"',
        "<xmp:Thumbnails><rdf:li>unfiltered</rdf:li></xmp:Thumbnails>"
        '<Directory xmlns="http://ns.google.com/photos/1.0/container/">unfiltered</Directory>',
    )
    add_jpeg_segment(photo, 0xE1, XMP + xmp)
    add_jpeg_segment(photo, 0xED, b"Photoshop 3.0\0" + make_resource(0x040C, SHARP))
    add_jpeg_segment(photo, 0xE2, b"MPF\0II*\0")
    photo.write_bytes(photo.read_bytes() + SHARP)

    assert "extra-images" in linseed.notes(photo, f"-o out.{extension}")
    data = Path(f"out.{extension}").read_bytes()
    assert b"unfiltered" not in data and b"MPF" not in data
    assert b"hdrgm" not in data
    assert b"Obscura" in data and "<dc:rights>Größe<".encode() in data


def test_blocks_kept_as_png_text_are_dropped_and_other_text_is_kept(linseed):
    hidden = b"Raw profile type APP12\0\0" + zlib.compress(SHARP.hex().encode())
    write_png(
        "in.png", noise(), png_chunk(b"zTXt", hidden) + png_chunk(b"tEXt", b"Creation Time\0Noon")
    )
    assert linseed.notes("in.png -o out.png") == {"metadata"}
    assert Image.open("out.png").text == {"Creation Time": "Noon"}
    linseed.copy("in.png -o stripped.png --strip")
    assert Image.open("stripped.png").text == {}


def raw_profile(name, block):
    text = f"\n{name}\n{len(block):8}\n" + block.hex("\n", -36) + "\n"
    return png_chunk(
        b"zTXt", f"Raw profile type {name}\0\0".encode() + zlib.compress(text.encode())
    )


@pytest.mark.parametrize("before", [b"IDAT", b"IEND"])
@pytest.mark.parametrize("raw", [False, True])
def test_a_pngs_metadata_is_found_wherever_editors_put_it(linseed, before, raw):
    chunks = png_chunk(b"tEXt", b"Title\0Harbour") + png_chunk(b"tEXt", b"exif:Orientation\x006")
    if raw:
        chunks += raw_profile("exif", make_exif(6)) + raw_profile("xmp", make_xmp())
    else:
        chunks += png_chunk(b"eXIf", make_exif(6)[6:])
        chunks += png_chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(make_xmp()))
    data = write_png("in.png", noise()).read_bytes()
    at = data.index(before) - 4
    Path("in.png").write_bytes(data[:at] + chunks + data[at:])

    assert linseed.notes("in.png -o out.png") == set()
    image = Image.open("out.png")
    assert image.text == {"Title": "Harbour", "XML:com.adobe.xmp": make_xmp().decode()}
    assert image.getexif()[MAKE] == "Obscura"
    assert np.array_equal(display("out.png"), np.rot90(noise(), -1))


def test_text_is_found_after_many_chunks_of_pixels(linseed):
    data = zlib.compress(bytes(3001 * 3000), 0)
    header = struct.pack(">IIBBBBB", 3000, 3000, 8, 0, 0, 0, 0)
    chunks = [png_chunk(b"IDAT", data[at : at + 8192]) for at in range(0, len(data), 8192)]
    chunks = [png_chunk(b"IHDR", header), *chunks, png_chunk(b"tEXt", b"Title\0Night")]
    Path("in.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks) + png_chunk(b"IEND"))
    linseed.copy("in.png -o out.png")
    assert Image.open("out.png").text == {"Title": "Night"}


def test_a_pngs_text_is_kept_or_noted(linseed):
    write_png("in.png", noise(), png_chunk(b"tEXt", b"Title\0Harbour"))
    assert linseed.notes("in.png -o out.png") == set()
    for extension in ("jpg", "tif", "webp"):
        assert linseed.notes(f"in.png -o out.{extension}") == {"metadata"}
    assert linseed.notes("in.png --strip -o stripped.jpg") == set()


def test_a_jpegs_comment_is_kept_or_noted(linseed):
    add_jpeg_segment(make_photo(), 0xFE, b"Grandmother, 1952")
    assert linseed.notes("in.jpg -o out.jpg") == set()
    image = Image.open("out.jpg")
    assert image.app["COM"] == b"Grandmother, 1952" and image.applist[0][0] != "COM"
    assert image.getexif()[MAKE] == "Obscura"
    assert difference(read("out.jpg"), read("in.jpg")).mean() < 2
    assert linseed.notes("in.jpg -o out.webp") == {"metadata"}
    linseed.copy("in.jpg --strip -o stripped.jpg")
    assert b"Grandmother" not in Path("stripped.jpg").read_bytes()


def test_iptc_goes_from_jpeg_to_tiff_and_back(linseed):
    resources = make_resource(0x040C, SHARP) + make_resource(0x0404, CAPTION)
    add_jpeg_segment(save("in.jpg"), 0xED, b"Photoshop 3.0\0" + resources)
    for source, output in [("in.jpg", "a.jpg"), ("in.jpg", "b.tif"), ("b.tif", "c.jpg")]:
        assert linseed.notes(source, "-o", output) == set()
        assert IptcImagePlugin.getiptcinfo(Image.open(output)) == {(2, 120): b"Harbour"}
    assert linseed.notes("in.jpg -o d.webp") == {"metadata"}


def test_exif_in_a_tiff_leaves_its_pages_whole(linseed):
    pages = [noise(seed=seed) for seed in range(3)]
    write_tiff("in.tif", (pages[0], {MAKE: b"Obscura\0"}), *pages[1:])
    linseed.copy("in.tif -o out.tif")
    assert b"Obscura" in Path("out.tif").read_bytes()
    assert np.array_equal(read_like("out.tif", pages[0]), np.vstack(pages))


def test_a_jpeg_keeps_both_of_its_resolutions_and_others_get_the_true_one(linseed):
    exif = Image.Exif()
    exif[282] = exif[283] = 72
    save("in.jpg", dpi=(300, 300), exif=exif.tobytes())
    for extension in ("jpg", "png", "webp"):
        linseed.copy(f"in.jpg -o out.{extension}")
    jpeg, png, webp = exiftool("out.jpg", "out.png", "out.webp")
    assert (jpeg["JFIF:XResolution"], jpeg["IFD0:XResolution"]) == (300, 72)
    assert (png["PNG-pHYs:PixelsPerUnitX"], webp["IFD0:XResolution"]) == (11811, 300)


@pytest.mark.parametrize(
    ("marker", "segment"),
    [
        (0xE1, XMP + make_xmp(' tiff:XResolution="480/2" tiff:YResolution="240"')),
        (0xED, b"Photoshop 3.0\0" + make_resource(0x03ED, struct.pack(">I4x", 240 << 16) * 2)),
    ],
    ids=["XMP", "Photoshop"],
)
def test_a_resolution_is_found_where_only_an_editor_put_it(linseed, marker, segment):
    add_jpeg_segment(save("in.jpg"), marker, segment)
    linseed.copy("in.jpg -o out.tif")
    assert Image.open("out.tif").info["dpi"] == (240, 240)


def test_a_gifs_pixel_shape_is_kept(linseed):
    data = save("in.gif").read_bytes()
    Path("in.gif").write_bytes(data[:12] + bytes([2 * 64 - 15]) + data[13:])
    linseed.copy("in.gif -o out.png")
    linseed.copy("out.png -o out.gif")
    assert Image.open("out.png").info["aspect"] == (1, 2)
    assert Path("out.gif").read_bytes()[12] == 2 * 64 - 15


def make_exif_with_note(make_note):
    """make_note() is told the note's offset."""
    block = b"II*\0\x08\0\0\0" + tiff_directory(8, {MAKE: b"Canon\0", EXIF: 100})
    return b"Exif\0\0" + block.ljust(100, b"\0") + tiff_directory(100, {37500: make_note(118)})


def test_a_makers_note_with_offsets_still_reads_right_or_is_noted(linseed):
    def make_note(offset):
        return struct.pack("<HHHIII", 1, 9, 2, 8, offset + 18, 0) + b"Obscura\0"

    save("in.jpg", exif=make_exif_with_note(make_note))
    save("astray.jpg", exif=make_exif_with_note(lambda offset: make_note(20)))
    for extension in ("jpg", "png", "heic"):
        assert linseed.notes(f"in.jpg -o out.{extension}") == set()
    assert [tags["Canon:OwnerName"] for tags in exiftool(*Path().glob("out.*"))] == ["Obscura"] * 3
    assert linseed.notes("in.jpg -o a.tif") == linseed.notes("astray.jpg -o b.jpg") == {"metadata"}


def test_a_makers_note_that_stands_alone_goes_anywhere(linseed):
    note = b"Apple iOS\0\0\1MM" + struct.pack(">HHHIII", 1, 11, 2, 8, 32, 0) + b"1234567\0"
    save("in.jpg", exif=make_exif_with_note(lambda offset: note))
    for extension in ("jpg", "tif"):
        assert linseed.notes(f"in.jpg -o out.{extension}") == set()
        assert note in Path(f"out.{extension}").read_bytes()


def test_a_comment_in_utf16_follows_the_byte_order(linseed):
    exif = Image.Exif()
    exif[EXIF] = {37510: b"UNICODE\0" + "Größe".encode("utf-16-be")}
    assert exif.tobytes()[6:8] == b"MM"
    linseed.copy(save("in.jpg", exif=exif.tobytes()), "-o out.tif")
    assert "Größe".encode("utf-16-le") in Path("out.tif").read_bytes()


def test_xmp_in_utf16_becomes_utf8(linseed):
    write_tiff("in.tif", (noise(), {700: make_xmp().decode().encode("utf-16")}))
    assert linseed.notes("in.tif -o out.jpg") == set()
    assert exiftool("out.jpg")[0]["XMP-dc:Rights"] == "Größe"


@pytest.mark.parametrize("packet", [b"<\0a\0>\0\0\xdc\0\xdc" * 9, b"<!DOCTYPE a><a/>", b"no XML"])
def test_xmp_that_cannot_be_read_gets_its_note_and_no_other_message(linseed, packet):
    (line,) = linseed.copy(write_tiff("in.tif", (noise(), {700: packet})), "-o out.png").lines
    assert "some metadata was left out" in line


def test_exif_too_large_for_a_jpeg_loses_only_its_largest_value(linseed):
    write_tiff("in.tif", (noise(), {270: b"A long story. " * 5000, MAKE: b"Obscura\0"}))
    assert linseed.notes("in.tif -o out.jpg") == {"metadata"}
    assert b"Obscura" in Path("out.jpg").read_bytes()


@pytest.mark.parametrize("marker", [0xE0, 0xEC])
def test_a_cameras_own_segment_is_noted(linseed, marker):
    add_jpeg_segment(save("in.jpg"), marker, b"[picture info] TimeDate=909698819 Shutter=72071")
    assert linseed.notes("in.jpg -o out.jpg") == {"metadata"}


def test_a_comment_is_found_after_fill_bytes(linseed):
    add_jpeg_segment(photo := save("in.jpg"), 0xFE, b"Harbour")
    photo.write_bytes(b"\xff\xd8\xff\xff" + photo.read_bytes()[2:])
    linseed.copy("in.jpg -o out.jpg")
    assert Image.open("out.jpg").app["COM"] == b"Harbour"


def test_iptc_goes_through_png(linseed):
    add_jpeg_segment(save("in.jpg"), 0xED, b"Photoshop 3.0\0" + make_resource(0x0404, CAPTION))
    assert linseed.notes("in.jpg -o out.png") == linseed.notes("out.png -o back.jpg") == set()
    assert [t["IPTC:Caption-Abstract"] for t in exiftool("out.png", "back.jpg")] == ["Harbour"] * 2


def test_exif_as_png_texts_stays_where_it_is_the_only_copy(linseed):
    write_png("in.png", noise(), png_chunk(b"tEXt", b"exif:Artist\0Ann"))
    assert linseed.notes("in.png -o out.png") == set()
    assert Image.open("out.png").text == {"exif:Artist": "Ann"}
    assert linseed.notes("in.png -o out.jpg") == {"metadata"}


def test_a_pnms_comment_goes_with_a_note(linseed):
    Path("plain.pgm").write_bytes(b"P5\n1 1\n255\n#")
    Path("signed.pgm").write_bytes(b"P5\n# Ann\n1 1\n255\n#")
    assert linseed.notes("plain.pgm -o out/") == set()
    assert linseed.notes("signed.pgm -o out/") == {"metadata"}
