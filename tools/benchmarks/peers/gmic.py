"""G'MIC's command, by its own clock. Reading the picture and making floats of it is not timed."""

import re
import subprocess
import tempfile

import numpy as np

from ..pictures import Pixels
from ..race import Contender, Seconds, Work


def gmic(*words: str) -> str:
    try:
        return subprocess.check_output(["gmic", "-v", "-", *words], text=True)
    except FileNotFoundError:
        raise SystemExit("gmic is not installed; run tools/setup benchmark") from None


def version() -> str:
    return ".".join(re.findall(r"\d", gmic("echo_stdout", "$_version")))


def command(*words: str) -> Contender:
    def prepare(pixels: Pixels) -> Work:
        height, width, channels = pixels.shape
        file = tempfile.NamedTemporaryFile(suffix=".cimg")  # noqa: SIM115 (lives as long as run)
        file.write(f"1 float little_endian\n{width} {height} 1 {channels}\n".encode())
        file.write(np.ascontiguousarray(pixels.transpose(2, 0, 1), "<f4").data)
        file.flush()

        def run() -> Seconds:
            return Seconds(float(gmic(file.name, "t=$|", *words, "echo_stdout", "{$|-$t}")))

        return run

    return Contender("G'MIC", prepare)
