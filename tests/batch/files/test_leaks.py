"""No metadata carries the unfiltered picture into a result."""

import base64
import io
import json
import quopri
import struct
import textwrap
import urllib.parse
import zlib
from pathlib import Path

import pytest
from pictures import (
    add_jpeg_segment,
    jpeg_segment,
    make_resource,
    make_xmp,
    noise,
    png_chunk,
    save,
    tiff_directory,
    write_png,
    write_tiff,
)
from PIL import Image


def make_preview():
    Image.fromarray(noise(24, 24)).save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


PREVIEW = make_preview()
RAW = noise(24, 24, seed=2).tobytes()
BASE64 = base64.b64encode(PREVIEW).decode()
LINES = base64.encodebytes(PREVIEW).decode()
TRACES = [
    PREVIEW[-300:-260],
    RAW[900:940],
    BASE64[760:800].encode(),
    PREVIEW.hex()[1440:1480].encode(),
]
OWN = ' xmlns:own="urn:example:own"'


def xmp(attributes="", elements=""):
    return 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + make_xmp(attributes, elements)


def exif(main=(), photo=()):
    inner = tiff_directory(8, {36867: b"2020:01:02 03:04:05\0", **dict(photo)})
    outer = tiff_directory(8 + len(inner), {34665: 8, **dict(main)})
    return 0xE1, b"Exif\0\0II*\0" + struct.pack("<I", 8 + len(inner)) + inner + outer


def photoshop(number, data):
    return 0xED, b"Photoshop 3.0\0" + make_resource(number, data)


def iptc(number, data):
    return photoshop(0x0404, struct.pack(">BBBH", 0x1C, 2, number, len(data)) + data)


def apple_note(data):
    return b"Apple iOS\0\0\1MM" + struct.pack(">HHHIII", 1, 2, 7, len(data), 32, 0) + data


# Each segment, and whether its going is a loss to be noted.
SEGMENTS = {
    "XMP page": (xmp(elements=f"<xmp:PageInfo>{BASE64}</xmp:PageInfo>"), False),
    "XMP under another prefix": (
        xmp(elements=f'<a:image xmlns:a="http://ns.adobe.com/xap/1.0/g/img/">{BASE64}</a:image>'),
        False,
    ),
    "unknown XMP element": (xmp(OWN, f"<own:a><own:b><![CDATA[{LINES}]]></own:b></own:a>"), True),
    "unknown XMP attribute": (xmp(f'{OWN} own:a="{LINES}"'), True),
    "XMP comment": (xmp(elements=f"<!-- {PREVIEW.hex()} -->"), True),
    "IPTC preview": (iptc(202, PREVIEW), False),
    "unknown IPTC": (iptc(240, PREVIEW[1:]), True),
    "unknown resource": (photoshop(4000, RAW), True),
    "resources in EXIF": (exif({34377: make_resource(0x040C, PREVIEW)}), False),
    "XMP in EXIF": (exif({700: make_xmp(f'{OWN} own:a="{BASE64}"')}), True),
    "unknown tag": (exif({50000: RAW}), True),
    "user's comment": (exif(photo={37510: b"ASCII\0\0\0" + BASE64.encode()}), True),
    "disguised in a maker's note": (exif(photo={37500: apple_note(b"\2" + PREVIEW[1:])}), True),
    "raw in a maker's note": (exif(photo={37500: apple_note(RAW)}), True),
    "after a maker's note": (exif(photo={37500: apple_note(b"harmless") + RAW}), True),
    "comment": ((0xFE, PREVIEW), True),
    "unknown segment": ((0xE5, PREVIEW), True),
}


def assert_no_trace(path):
    assert not any(trace in Path(path).read_bytes() for trace in TRACES)


@pytest.mark.parametrize("carrier", SEGMENTS)
def test_a_jpegs_segment_leaves_no_trace(linseed, carrier):
    segment, is_loss = SEGMENTS[carrier]
    add_jpeg_segment(save("in.jpg"), *segment)
    assert any(trace in jpeg_segment(*segment) for trace in TRACES)
    assert linseed.notes("in.jpg -o out.jpg") == ({"metadata"} if is_loss else set())
    assert_no_trace("out.jpg")
    for neighbor in ("Größe".encode(), b"2020:01:02"):
        assert (neighbor in Path("out.jpg").read_bytes()) == (neighbor in segment[1])


@pytest.mark.parametrize(
    "chunk",
    [
        png_chunk(b"tEXt", b"mxfile\0%3Cimage%3D" + BASE64.replace("+", "%2B").encode()),
        png_chunk(b"zTXt", b"source\0\0" + zlib.compress(LINES.encode())),
        png_chunk(b"prVW", PREVIEW),
    ],
    ids=["text", "compressed", "private"],
)
def test_a_pngs_chunk_leaves_no_trace(linseed, chunk):
    prose = "A long caption, of words. " * 400 + "-" * 300
    write_png("in.png", noise(), chunk + png_chunk(b"tEXt", b"Title\0" + prose.encode()))
    assert linseed.notes("in.png -o out.png") == {"metadata"}
    assert Image.open("out.png").text == {"Title": prose}
    assert_no_trace("out.png")


PACKED = zlib.compress(BASE64.encode())[:600].decode("latin-1")
ENCODED = {
    "bytes in JSON": json.dumps({"encoded": PACKED}, ensure_ascii=False),
    "escaped bytes in JSON": json.dumps({"encoded": PACKED}),
    "base64 with entities": LINES.replace("\n", "&#10;"),
    "base64 in groups": " ".join(textwrap.wrap(BASE64, 8)),
    "base32 in groups": " ".join(textwrap.wrap(base64.b32encode(PREVIEW).decode(), 16)),
    "base85": base64.b85encode(PREVIEW).decode(),
    "ASCII85": base64.a85encode(PREVIEW, wrapcol=72).decode(),
    "spaced hexadecimal": PREVIEW.hex(" "),
    "numbers": str(list(RAW)),
    "quoted": quopri.encodestring(PREVIEW).decode(),
    "percent": urllib.parse.quote(PREVIEW),
}
NODES = [
    {"id": n, "type": "CLIPTextEncode", "pos": [n * 413 / 7, n * 389 / 3], "flags": {}, "mode": 0}
    for n in range(60)
]
LINKS = [[n + 100, n, 0, n + 17, 1, "LATENT"] for n in range(200)]
ORDINARY = {
    "keywords": "; ".join(f"Places|Zürich|IMG_{n:04}|b&w" for n in range(300)).encode(),
    "history": "".join(f"2024-05-31T10:{n:02}:07 Levels changed\n" for n in range(60)).encode(),
    "prompt": b"1girl, (best quality:1.2), 8k, <lora:add_detail_v2:0.75>, Seed: 3141592653, " * 40,
    "workflow": json.dumps({"nodes": NODES, "links": LINKS}).encode(),
    "escaped prompt": json.dumps({"text": "夕暮れの港に停泊する漁船" * 60}).encode(),
} | {
    f"{text[:2]} in {encoding}": (text * 150).encode(encoding)
    for text, encodings in {
        "カメラマンが2024年にフィルムで撮影。": ["utf-8", "shift_jis", "iso2022_jp"],
        "漁船停泊在港口 2024年5月31日。": ["gbk", "big5"],
        "Закат над гаванью, 31.05.2024. ": ["utf-8", "cp1251"],
        "เรือประมงจอดที่ท่าเรือ 2567 ": ["utf-8"],
        "Tôi đã ở đó vào năm 2024. ": ["utf-8"],
        "Rybářské lodě v přístavu, 31. 5. 2024. ": ["utf-8", "cp1250"],
    }.items()
    for encoding in encodings
}


@pytest.mark.parametrize("encoding", ENCODED)
def test_a_long_text_goes_unless_it_reads_as_words(linseed, encoding):
    text = ("A caption of many words. " * 200 + ENCODED[encoding]).encode()
    escaped = text.decode().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    packet = make_xmp(OWN, f"<own:a>{escaped}</own:a>")
    chunks = png_chunk(b"tEXt", b"Source\0" + text.decode().encode("latin-1"))
    write_png("in.png", noise(), chunks + png_chunk(b"tEXt", b"XML:com.adobe.xmp\0" + packet))
    assert linseed.notes("in.png -o out.png") == {"metadata"}
    assert b"A caption" not in Path("out.png").read_bytes()


def test_long_ordinary_texts_stay(linseed):
    chunks = {kind: png_chunk(b"tEXt", b"Comment\0" + text) for kind, text in ORDINARY.items()}
    write_png("in.png", noise(), b"".join(chunks.values()))
    notes, result = linseed.notes("in.png -o out.png"), Path("out.png").read_bytes()
    assert [kind for kind, chunk in chunks.items() if chunk not in result] == []
    assert notes == set()


def test_a_tiffs_layers_are_dropped_with_a_note(linseed):
    write_tiff("in.tif", (noise(), {37724: b"Adobe Photoshop Document Data Block\0" + RAW}))
    assert linseed.notes("in.tif -o out.tif") == {"layers"}
    assert_no_trace("out.tif")


@pytest.mark.parametrize("has_end", [True, False])
def test_a_phones_clip_is_dropped_with_a_note(linseed, has_end):
    data = save("in.jpg").read_bytes()
    Path("in.jpg").write_bytes(data[: None if has_end else -2] + b"\0\0\0\x18ftypmp42" + RAW)
    assert linseed.notes("in.jpg -o out.jpg") == {"extra-images"}
    assert_no_trace("out.jpg")
