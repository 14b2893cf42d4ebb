#!/usr/bin/env python3
"""Writes a C table of LsProgram that holds the given files, each under the stem of its name.

usage: embed.py TABLE OUTPUT FILE...
"""

import sys
from pathlib import Path


def array(name: str, data: bytes) -> str:
    # Whole words align the data as CUDA wants it, and compile eight times as fast as bytes.
    padded = data + bytes(8 - len(data) % 8)
    words = (int.from_bytes(padded[i : i + 8], "little") for i in range(0, len(padded), 8))
    return f"static const guint64 {name}[] = {{\n" + "".join(f"{w:#x},\n" for w in words) + "};\n"


def main(table: str, output: str, *files: str) -> None:
    contents = [(Path(file).stem, Path(file).read_bytes()) for file in files]
    Path(output).write_text(
        '#include "devices/gpu/api.h"\n'
        + "G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);\n"
        + "".join(array(f"data{i}", data) for i, (_, data) in enumerate(contents))
        + f"const LsProgram {table}[] = {{\n"
        + "".join(
            f'{{ "{name}", data{i}, {len(data)} }},\n' for i, (name, data) in enumerate(contents)
        )
        + "{ NULL } };\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
