"""Times Linseed beside OpenCV and GEGL on one photo, and checks the ratios against their targets.

Both work from memory to memory, into buffers made beforehand, held to the same instruction set.
Their runs alternate, so that a busy machine slows both, and the fastest of each counts.
Start it with tools/benchmark, which brings OpenCV.
"""

import argparse
import ctypes
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Work = Callable[[], object]

WIDTH, HEIGHT = 3000, 2000
OPENCV_BEYOND_AVX2 = "AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-CNL,AVX512-CLX,AVX512-ICL"


class Linseed:
    def __init__(self, build: Path) -> None:
        self.library = ctypes.CDLL(str(build / "engine" / "liblinseed.so"))
        self.photos: list[Pixels] = []  # the library borrows their memory

    def call(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        """For the functions that take an error last, and return a handle or a gboolean."""
        function = getattr(self.library, f"linseed_{name}")
        function.restype = ctypes.c_void_p
        error = ctypes.POINTER(ctypes.c_char_p)()
        result = function(*arguments, ctypes.byref(error))
        if error:
            sys.exit(f"{name}: {error[1].decode()}")
        return ctypes.c_void_p(result)

    def work(self, recipe: str, photo: Pixels, result: Pixels, threads: int = 1) -> Work:
        self.photos.append(photo)
        height, width, channels = photo.shape
        stride = ctypes.c_size_t(photo.strides[0])
        engine = self.call("engine_new", b"cpu")
        steps = self.call("recipe_parse", recipe.encode())
        image = self.call(
            "image_new_from_memory", width, height, channels, 0, 0, photo.ctypes, stride
        )
        self.library.linseed_engine_set_threads(engine, threads)

        def run() -> None:
            job = self.call("job_new", engine, steps, image)
            self.call("job_render", job, 0, 0, width, height, result.ctypes, stride)
            self.library.linseed_job_free(job)

        return run


class Gegl:
    def __init__(self) -> None:
        os.environ["GEGL_THREADS"] = "1"
        self.library = ctypes.CDLL("libgegl-0.4.so.0")
        # Without this GEGL hides Oilify, and would time a copy in its place.
        self.call("g_object_set", self.call("gegl_config"), b"application-license", b"GPL3", None)
        self.library.gegl_init(None, None)
        if not self.library.gegl_has_operation(b"gegl:oilify"):
            sys.exit("this GEGL has no gegl:oilify")

    def call(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        function = getattr(self.library, name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def oilify(self, radius: int, photo: Pixels, result: Pixels) -> Work:
        area = (ctypes.c_int * 4)(0, 0, photo.shape[1], photo.shape[0])
        rgb = self.call("babl_format", b"R'G'B' u8")
        buffer = self.call("gegl_buffer_new", area, rgb)
        self.call("gegl_buffer_set", buffer, area, 0, rgb, photo.ctypes, 0)

        def run() -> None:
            graph = self.call("gegl_node_new")
            child = ("gegl_node_new_child", graph, b"operation")
            source = self.call(*child, b"gegl:buffer-source", b"buffer", buffer, None)
            node = self.call(*child, b"gegl:oilify", b"mask-radius", radius, None)
            self.call("gegl_node_link", source, node)
            self.call("gegl_node_blit", node, ctypes.c_double(1), area, rgb, result.ctypes, 0, 0)
            self.call("g_object_unref", graph)

        return run


def race(first: Work, second: Work, seconds: float) -> tuple[float, float]:
    """Nanoseconds for each. In each round a quick one repeats, to get a like share."""
    fastest = [float("inf")] * 2
    end = time.perf_counter() + seconds
    rounds = 0
    while rounds < 3 or time.perf_counter() < end:
        for i, work in enumerate((first, second)):
            turn_end = time.perf_counter() + 0.1
            while (start := time.perf_counter()) < turn_end:
                work()
                fastest[i] = min(fastest[i], time.perf_counter() - start)
        rounds += 1
    return fastest[0] * 1e9, fastest[1] * 1e9


@dataclass
class Row:
    name: str
    ours: Work
    other_name: str
    other: Work
    target: float
    kind: str = "faster"  # or "costs" (a factor at most), or "adds" (nanoseconds at most)

    pixels: tuple[int, int] = (WIDTH * HEIGHT, WIDTH * HEIGHT)

    def judge(self, ours: float, other: float) -> tuple[str, str, bool]:
        if self.kind == "faster":
            return f"{other / ours:.1f}x faster", f"{self.target:g}x", other / ours >= self.target
        if self.kind == "costs":
            return f"{ours / other:.2f}x the time", f"{self.target:g}x", ours / other <= self.target
        return f"adds {ours - other:.1f} ns", f"{self.target:g} ns", ours - other <= self.target


def list_rows(cv2: Any, linseed: Linseed, photo: Pixels) -> list[Row]:
    result = np.zeros_like(photo)
    across, down, length = (np.zeros(photo.shape, np.float32) for _ in range(3))

    def ours(recipe: str, threads: int = 1) -> Work:
        return linseed.work(recipe, photo, result, threads)

    def oil(ratio: int) -> Work:
        return lambda: cv2.xphoto.oilPainting(photo, 8, ratio, dst=result)

    def blur(sigma: float) -> Work:
        return lambda: cv2.GaussianBlur(photo, (0, 0), sigma, dst=result)

    def sobel() -> None:
        cv2.Sobel(photo, cv2.CV_32F, 1, 0, dst=across)
        cv2.Sobel(photo, cv2.CV_32F, 0, 1, dst=down)
        cv2.convertScaleAbs(cv2.magnitude(across, down, length), dst=result)

    peers: list[tuple[str, str, Work, float]] = [
        ("oil-paint --radius 8", "`oilPainting`, dynRatio 13", oil(13), 40),
        ("oil-paint --radius 8 --levels 256", "`oilPainting`, dynRatio 1", oil(1), 20),
        ("gaussian-blur --light encoded --sigma 1.5", "`GaussianBlur`", blur(1.5), 1.5),
        ("gaussian-blur --light encoded --sigma 5", "`GaussianBlur`", blur(5), 1.5),
        ("gaussian-blur --light encoded --sigma 20", "`GaussianBlur`", blur(20), 8),
        ("sobel", "two float `Sobel`, `magnitude`, to 8 bits", sobel, 4),
    ]
    rows = [Row(f"`{text}`", ours(text), name, work, goal) for text, name, work, goal in peers]

    # GEGL is slow enough that a quarter of the pixels must do.
    gegl, small = Gegl(), cv2.resize(photo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small_result, area = np.zeros_like(small), small.size // 3
    for radius, goal in ((8, 20), (16, 35)):
        text, peer = f"oilify --radius {radius}", gegl.oilify(radius, small, small_result)
        work = linseed.work(text, small, small_result)
        rows.append(Row(f"`{text}`", work, "`gegl:oilify`", peer, goal, pixels=(area, area)))
    peer, name = gegl.oilify(8, small, small_result), "`gegl:oilify`, radius 8"
    pixels = (WIDTH * HEIGHT, area)
    rows.append(Row("`brush-strokes`", ours("brush-strokes"), name, peer, 3, pixels=pixels))

    wide, narrow = "oil-paint --radius 32", "oil-paint --radius 4"
    rows.append(Row(f"`{wide}`", ours(wide), "radius 4", ours(narrow), 1.6, "costs"))
    for recipe in (f"gaussian-blur --sigma {sigma}" for sigma in (1.5, 3.5, 5, 20)):
        encoded = ours(f"{recipe} --light encoded")
        rows.append(Row(f"`{recipe}`", ours(recipe), "`--light encoded`", encoded, 4, "adds"))
    for recipe in ("oil-paint --radius 8", "gaussian-blur", "gaussian-blur --sigma 20", "sobel"):
        rows.append(Row(f"`{recipe}`, two threads", ours(recipe, 2), "one", ours(recipe), 1.7))
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="scaled to 6 megapixels")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--isa", choices=["avx2", "avx512"], default="avx2")
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    parser.add_argument("--seconds", type=float, default=3, help="the least time for each row")
    options = parser.parse_args()

    os.environ["LINSEED_ISA"] = options.isa
    if options.isa == "avx2":
        os.environ.update(OPENCV_CPU_DISABLE=OPENCV_BEYOND_AVX2, OPENCV_IPP="avx2")
    import cv2  # reads its environment as it loads

    cv2.setNumThreads(1)
    original = cv2.imread(str(options.photo), cv2.IMREAD_COLOR_RGB)
    if original is None:
        sys.exit(f"{options.photo}: not a picture that OpenCV reads")
    photo = np.asarray(cv2.resize(original, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))

    print(f"OpenCV {cv2.__version__}, {options.isa}, {WIDTH}x{HEIGHT} 8-bit RGB\n")
    print("| Work | ns a pixel | Beside | ns a pixel | Result | Target |\n" + "|---" * 6 + "|")
    missed = 0
    for row in list_rows(cv2, Linseed(options.build), photo):
        if options.only in row.name:
            ours, other = race(row.ours, row.other, options.seconds)
            ours, other = ours / row.pixels[0], other / row.pixels[1]
            result, target, met = row.judge(ours, other)
            cells = [row.name, f"{ours:.2f}", row.other_name, f"{other:.2f}", result, target]
            print("| " + " | ".join(cells) + (" |" if met else ", missed |"), flush=True)
            missed += not met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
