"""Memory follows neither the size of a picture nor the number of files."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from pictures import noise, save

pytestmark = pytest.mark.skipif(
    "LINSEED_SANITIZER" in os.environ, reason="the sanitizer holds on to freed memory"
)

# A process inherits the peak of the one that starts it, so a small one stands between.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss)
sys.exit(status != 0)
"""


def peak_megabytes(linseed, *arguments, **options):
    words = [sys.executable, "-S", "-c", MEASURE, *linseed.words(arguments)]
    return int(subprocess.check_output(words, **options)) * 1024 / 1e6


def test_blurring_144_megapixels_peaks_under_200_megabytes(linseed):
    subprocess.run(["vips", "replicate", save("tile.png"), "in.jpg", "125", "188"], check=True)
    assert peak_megabytes(linseed, "gaussian-blur --sigma 20 --device cpu in.jpg -o out.jpg") < 200
    assert b"12000x12032" in subprocess.check_output(["vipsheader", "out.jpg"])


def test_5000_files_take_the_memory_and_descriptors_of_500(linseed):
    def allow_few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    kinds = [save(f"one.{extension}", noise(16, 16)) for extension in ("jpg", "png", "tif", "webp")]
    peaks = []
    for count in (500, 5000):
        os.mkdir(f"in{count}")
        for number in range(count):
            kind = kinds[number % len(kinds)]
            os.link(kind, f"in{count}/{number}{kind.suffix}")
        words = f"gaussian-blur in{count} -o out{count} --jobs 2 --quiet --report report.json"
        peaks.append(peak_megabytes(linseed, words, preexec_fn=allow_few_descriptors))
        assert len(os.listdir(f"out{count}")) == count

    # What may grow is the list of names and outcomes, at under a kilobyte a file.
    assert peaks[1] - peaks[0] < 4.5


def test_a_long_stream_takes_the_memory_of_a_short_one(linseed):
    frame = save("frame.ppm", noise(320, 240)).read_bytes()
    peaks = []
    for count in (30, 300):
        Path("in").write_bytes(frame * count)
        words = ["sh", "-c", '"$0" sobel - -o - --jobs 2 <in >out', linseed.path]
        peaks.append(int(subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *words])))
        assert os.path.getsize("out") >= count * 320 * 240 * 3

    # In kilobytes; the further frames hold 62,000.
    assert peaks[1] - peaks[0] < 10000
