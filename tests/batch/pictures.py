"""Makes and reads pictures without libvips. Arrays are height x width x channels."""

import json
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
    # ImageMagick 6 reads HEIF as YCbCr, and would apply a PNG's gamma.
    space = (
        ["-colorspace"]
        if Path(path).suffix in (".avif", ".heic", ".heif")
        else ["-set", "colorspace"]
    )
    words = [*operations, *space, "sRGB", "-append", "-alpha", "set", "-depth", "16"]
    pam = magick(path, *words, "-strip", "-type", "TrueColorAlpha", "pam:-")
    header, samples = pam.split(b"ENDHDR\n", 1)
    fields = dict(line.split()[:2] for line in header.splitlines() if line[:1] in b"HWD" and line)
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


def noise_jpeg(path, width=320, height=240, **options):
    return save(path, noise(width, height), **{"quality": 90, **options})


def jpeg_segment(marker, data):
    return bytes([0xFF, marker]) + struct.pack(">H", len(data) + 2) + data


def add_jpeg_segment(path, marker, data):
    path.write_bytes(b"\xff\xd8" + jpeg_segment(marker, data) + path.read_bytes()[2:])


def tiff_directory(offset, tags, following=0):
    """A little-endian directory for this offset. A value is a number, bytes or an array."""
    entries, values = b"", b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, int):
            entries += struct.pack("<HHII", tag, 4, 1, value)
        else:
            place = offset + 6 + 12 * len(tags) + len(values)
            entries += struct.pack(
                "<HHII", tag, 7 if type(value) is bytes else 4, len(value), place
            )
            values += bytes(value.data if isinstance(value, np.ndarray) else value)
    return struct.pack("<H", len(tags)) + entries + struct.pack("<I", following) + values


def write_tiff(path, *pages):
    """Each page is an array of any type, or a pair of one and further tags."""
    file = bytearray(b"II*\0\0\0\0\0")
    link = 4
    for page in pages:
        pixels, extra = page if isinstance(page, tuple) else (page, {})
        height, width, channels = pixels.shape
        tags = {256: width, 257: height, 258: 8 * pixels.itemsize, 262: 1 + (channels >= 3)}
        tags |= {273: len(file), 277: channels, 278: height, 279: pixels.nbytes}
        tags |= {339: {"u": 1, "i": 2, "f": 3}[pixels.dtype.kind], **extra}
        if tags.get(284) == 2:
            pixels, size = pixels.transpose(2, 0, 1), pixels.nbytes // channels
            tags[273] = np.uint32(len(file) + size * np.arange(channels))
            tags[279] = np.uint32([size] * channels)
        file += pixels.tobytes() + bytes(pixels.nbytes % 2)
        file[link : link + 4] = struct.pack("<I", len(file))
        link = len(file) + 2 + 12 * len(tags)
        file += tiff_directory(len(file), tags)
    Path(path).write_bytes(file)
    return Path(path)


def profile_chunk(profile):
    return png_chunk(b"iCCP", b"made\0\0" + zlib.compress(profile))


def make_xmp(attributes="", elements=""):
    return (
        '<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"'
        ' xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"'
        f' xmp:Rating="4"{attributes}>{elements}<dc:rights>Größe</dc:rights></rdf:Description>'
        '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def exiftool(*paths):
    """Each file's tags as GROUP:NAME, with numbers as numbers and blocks as "base64:..."."""
    words = ["exiftool", "-q", "-j", "-n", "-b", "-u", "-a", "-G1", "-all", "-ICC_Profile", *paths]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)


def make_resource(number, data):
    """One of Photoshop's."""
    return b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data + bytes(len(data) % 2)


def heif_enc(*arguments):
    subprocess.run(["heif-enc", "-q", "95", *map(str, arguments)], check=True, capture_output=True)
