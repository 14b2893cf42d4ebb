"""Times the linseed command beside its peers on 24-megapixel JPEGs, and on video frames.

    python3 tools/benchmarks/batch_peers.py PHOTO

All write JPEG at quality 85 with 4:2:0 chroma, on the same cores. Each peer is driven in several
ways and its fastest counts. The runs alternate, so that a busy machine slows all alike.
The races against other programs' filters take minutes, and are run only by name, with --only.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
EACH_FILE = f"ls in | xargs -P {CORES} -I @"
BLUR = "vips gaussblur in/@ 'out/@[Q=85]' 5"
# One process for each core, so that libvips starts only once in each.
SHARES = f"ls in | xargs -P {CORES} -n $(( ($(ls in | wc -l) + {CORES - 1}) / {CORES} ))"
MOGRIFY = "mogrify -path out -paint 8 -quality 85 -sampling-factor 2x2"
FRAMES = 60
LINSEED = "./linseed {} --device cpu --quality 85 --quiet in -o out"
CODECS = {
    "djpeg piped into cjpeg": "ls in | xargs -I @ sh -c 'djpeg in/@ | cjpeg -quality 85 >out/@'"
}
THUMBNAIL = 'vipsthumbnail -s 2048 -o "$PWD/out/%s.jpg[Q=85]"'
DRIVER = """
#include <vips/vips.h>
int main (int argc, char **argv) {
  if (VIPS_INIT (argv[0])) return 1;
  vips_cache_set_max (0);
  for (int i = 1; i < argc; i++) {
    VipsImage *out, *in = vips_image_new_from_file (g_strconcat ("in/", argv[i], NULL), "access",
                                                    VIPS_ACCESS_SEQUENTIAL, NULL);
    if (!in || vips_gaussblur (in, &out, 5, "precision", PRECISION, NULL)
        || vips_jpegsave (out, g_strconcat ("out/", argv[i], NULL), "Q", 85, NULL)) return 1;
    g_object_unref (out);
    g_object_unref (in);
  }
}
"""


@dataclass
class Race:
    recipe: str
    files: int
    target: float  # the most that linseed's time may be, as a multiple of the best peer's
    peers: dict[str, str]
    by_processor: bool = False


RACES = {
    "file": Race("oil-paint", 1, 1.1, CODECS),
    "folder": Race("gaussian-blur", 4 * CORES, 1.2, CODECS, by_processor=True),
    "resize": Race(
        "oil-paint --resize 2048",
        4 * CORES,
        1.2,
        {
            "vipsthumbnail": f"{THUMBNAIL} in/*",
            "the same, a process on each core": f"{SHARES.replace('ls in', 'ls in/*')}"
            f" env VIPS_CONCURRENCY=1 {THUMBNAIL}",
        },
    ),
    "blur": Race(
        "gaussian-blur --sigma 5 --light encoded",
        4 * CORES,
        1,
        {
            "vips, one file at a time": f"ls in | xargs -I @ {BLUR}",
            "vips, a file on each core": f"{EACH_FILE} {BLUR}",
            "the same, one thread each": f"{EACH_FILE} env VIPS_CONCURRENCY=1 {BLUR}",
            "libvips from C, a process on each core": f"{SHARES} env VIPS_CONCURRENCY=1 ./INTEGER",
            "the same, with its approximate blur": f"{SHARES} env VIPS_CONCURRENCY=1 ./APPROXIMATE",
        },
    ),
    "paint": Race(
        "oil-paint --radius 8",
        CORES,
        1 / 20,
        {
            "mogrify": f"{MOGRIFY} in/*",
            "mogrify, a file on each core": f"{EACH_FILE} env OMP_NUM_THREADS=1 {MOGRIFY} in/@",
        },
    ),
}


def shell(command: str) -> None:
    subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True)


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def measure(command: str, files: int) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    shell("rm -rf out; mkdir out")
    start, used = time.perf_counter(), processor_seconds()
    shell(command)
    seconds = time.perf_counter() - start, processor_seconds() - used
    if len(os.listdir("out")) != files:
        sys.exit(f"{command}: outputs are missing")
    return seconds


def judge(ratio: float, target: float, measure_name: str) -> bool:
    verdict = "met" if ratio <= target else "MISSED"
    print(
        f"  linseed takes {ratio:.2f} times the {measure_name}; target {target}: {verdict}",
        flush=True,
    )
    return ratio <= target


def run_frames(rounds: int) -> bool:
    """Piped frames, beside the engine's own time for the same frame in memory."""
    shell("vips thumbnail source frame.ppm 1920 --height 1080 --size force")
    Path("frames").write_bytes(FRAMES * Path("frame.ppm").read_bytes())
    bench = ["./linseed", "bench", "oil-paint", "frame.ppm", "--device=cpu", "--runs=20", "--json"]
    piped: list[float] = []
    alone: list[float] = []
    for _ in range(rounds):
        command = "cat frames | ./linseed oil-paint --device cpu --quiet - -o - | cat >/dev/null"
        piped.append(measure(command, 0)[0])
        (result,) = json.loads(subprocess.check_output(bench))["results"]
        alone.append(FRAMES * result["median_ms"] / 1000)

    print(f"oil-paint: {FRAMES} 1080p frames, {CORES} cores, median seconds of {rounds} rounds")
    for name, times in (("linseed, between pipes", piped), ("the engine alone", alone)):
        print(f"  {name:40} {statistics.median(times):7.2f} ({min(times):.2f} to {max(times):.2f})")
    return judge(statistics.median(piped) / statistics.median(alone), 1.5, "time")


def run(race: Race, rounds: int) -> bool:
    shell("rm -rf in; mkdir in")
    for number in range(race.files):
        os.link("photo.jpg", f"in/{number}.jpg")

    commands = {"linseed": LINSEED.format(race.recipe)}
    commands |= race.peers
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            times[name].append(measure(command, race.files))

    print(f"{race.recipe}: {race.files} files, {CORES} cores, median seconds of {rounds} rounds")
    medians: dict[str, float] = {}
    for name, pairs in times.items():
        clock, processor = zip(*pairs, strict=True)
        medians[name] = statistics.median(processor if race.by_processor else clock)
        print(
            f"  {name:40} {statistics.median(clock):7.2f} ({min(clock):.2f} to {max(clock):.2f}),"
            f" processor {statistics.median(processor):.2f}"
        )
    ratio = medians["linseed"] / min(medians[name] for name in race.peers)
    return judge(ratio, race.target, "processor time" if race.by_processor else "time")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("photo", type=Path, help="is scaled to 6000 x 4000")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=[*RACES, "frames"])
    options = parser.parse_args()
    photo, linseed = options.photo.resolve(), (options.build / "batch" / "linseed").resolve()

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.symlink(linseed, "linseed")
        os.symlink(photo, "source")
        Path("driver.c").write_text(DRIVER)
        for kind in ("INTEGER", "APPROXIMATE") if options.only == "blur" else ():
            flags = f"-DPRECISION=VIPS_PRECISION_{kind} $(pkg-config --cflags --libs vips)"
            shell(f"cc driver.c -o {kind} {flags}")
        shell("vips thumbnail source 'photo.jpg[Q=92]' 6000 --height 4000 --size force")
        chosen = [options.only] if options.only else ["file", "folder", "resize", "frames"]
        met = [
            run_frames(options.rounds) if name == "frames" else run(RACES[name], options.rounds)
            for name in chosen
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
