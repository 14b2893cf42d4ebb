"""Color profiles for test pictures."""

import struct


def make_profile(gamma, gray=False, illuminant=(0.9642, 1, 0.8249)):
    """An ICC profile with Adobe RGB's primaries, or a gray one, and a plain power curve."""

    def xyz(*numbers):
        return b"XYZ \0\0\0\0" + b"".join(struct.pack(">i", round(n * 65536)) for n in numbers)

    white = xyz(*illuminant)
    curve = b"curv" + struct.pack(">IIHH", 0, 1, round(gamma * 256), 0)
    tags = {b"wtpt": white, b"kTRC": curve}
    if not gray:
        tags = {b"wtpt": white, b"rTRC": curve, b"gTRC": curve, b"bTRC": curve}
        tags[b"rXYZ"] = xyz(0.60974, 0.31111, 0.01947)
        tags[b"gXYZ"] = xyz(0.20528, 0.62567, 0.06087)
        tags[b"bXYZ"] = xyz(0.14919, 0.06322, 0.74457)
    tags[b"desc"] = b"desc\0\0\0\0\0\0\0\5Test\0".ljust(96, b"\0")
    # libpng takes a profile that compresses to under a hundred bytes for a broken one.
    tags[b"cprt"] = b"text\0\0\0\0" + bytes(range(32, 127)) + b"\0"
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    head = struct.pack(">III", 128 + len(table) + len(body), 0, 0x02100000)
    head += b"mntr" + (b"GRAY" if gray else b"RGB ") + b"XYZ " + bytes(12) + b"acsp" + bytes(28)
    return (head + white[8:]).ljust(128, b"\0") + table + body
