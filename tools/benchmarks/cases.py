"""What is timed, beside whom, and how far ahead it should be. A new filter needs a Case here.

A peer is listed where it came within a few times of the fastest, in some format.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .linseed import Engine
from .peers import arrays, gegl, gmic, magick, opencv, vips
from .pictures import Pixels, shrunk, specks
from .race import Contender, Work


@dataclass(frozen=True)
class Case:
    recipe: str
    peers: list[Contender]
    # How many times as fast as the first peer it should be on the photo. Every other peer, and
    # every other picture, asks only that it be ahead.
    target: float = 1
    # Whether it also stands in the tables of formats, threads, sizes and instruction sets.
    typical: bool = False
    # Makes the input from the picture, in any format: a mask, say, or a smaller one.
    source: Callable[[Pixels], Pixels] = lambda pixels: pixels
    note: str = ""
    # For work that is no recipe. It runs if the build has the function linseed_<needs>.
    work: Callable[[Engine, Pixels], Work] | None = None
    needs: str = ""

    @property
    def name(self) -> str:
        return f"`{self.recipe}`" + (f", {self.note}" if self.note else "")

    def ours(self, engine: Engine, pixels: Pixels) -> Work:
        return self.work(engine, pixels) if self.work else engine.filter(self.recipe, pixels)


def oil_paint(radius: int, target: float, typical: bool = False) -> Case:
    # OpenCV takes only 8-bit gray and RGB, which leaves the rest to the others.
    peers = [opencv.oil_painting(radius, 13)] + ([magick.paint(radius)] if radius <= 8 else [])
    return Case(f"oil-paint --radius {radius}", peers, target, typical)


def encoded_blur(sigma: float, target: float, typical: bool = False) -> Case:
    peers = [*blur_peers(sigma), vips.gaussblur(sigma), vips.default_gaussblur(sigma)]
    return Case(f"gaussian-blur --light encoded --sigma {sigma}", peers, target, typical)


def linear_blur(sigma: float, target: float, typical: bool = False) -> Case:
    return Case(f"gaussian-blur --sigma {sigma}", blur_peers(sigma), target, typical)


def blur_peers(sigma: float) -> list[Contender]:
    """Recursive filters, whose cost is flat, catch up with OpenCV's at a large sigma."""
    recursive = [
        gmic.command("blur", str(sigma)),
        gegl.operation("gegl:gaussian-blur", "std-dev-x", float(sigma), "std-dev-y", float(sigma)),
    ]
    return [opencv.gaussian_blur(sigma), *(recursive if sigma >= 20 else [])]


def painterly(recipe: str, radius: int, target: float, typical: bool = False) -> Case:
    peer = gegl.operation("gegl:oilify", "mask-radius", radius)
    return Case(recipe, [peer], target, typical, shrunk(4), "a quarter as wide")


def median(radius: int, target: float, typical: bool = False) -> Case:
    return Case(f"median --radius {radius}", [opencv.median_blur(radius)], target, typical)


def selective_blur(radius: float) -> Contender:
    return gegl.operation("gegl:gaussian-blur-selective", "blur-radius", float(radius))


def unsharp_mask(sigma: float, amount: float) -> Contender:
    return gegl.operation("gegl:unsharp-mask", "std-dev", float(sigma), "scale", float(amount))


# Filters whose cost should be flat in the radius, and stay near it in 16 bits.
FLAT_IN_RADIUS = ["surface-blur", "median"]

CASES = [
    oil_paint(4, 45),
    oil_paint(8, 60, typical=True),
    oil_paint(32, 150),
    Case("oil-paint --radius 8 --levels 256", [opencv.oil_painting(8, 1)], 30),
    encoded_blur(1.5, 2, typical=True),
    encoded_blur(5, 3),
    encoded_blur(20, 20),
    encoded_blur(50, 100),
    linear_blur(1.5, 1, typical=True),
    linear_blur(5, 1.5, typical=True),
    linear_blur(20, 1.5, typical=True),
    linear_blur(50, 1.5),
    Case("sobel", [opencv.sobel(), vips.sobel()], 6, typical=True),
    painterly("oilify --radius 8", 8, 20, typical=True),
    painterly("oilify --radius 16", 16, 35),
    painterly("brush-strokes", 8, 3, typical=True),
    Case("distance", [opencv.distance_transform()], 1.5, typical=True),
    Case("distance", [opencv.distance_transform()], 1.5, source=specks(1e-2), note="1% specks"),
    Case("distance", [opencv.distance_transform()], 1.5, source=specks(1e-6), note="a few specks"),
    Case("pixel-sort --full", [arrays.stable_sort(1)], 3, typical=True),
    Case("pixel-sort --full --direction y", [arrays.stable_sort(0)], 3),
    Case("surface-blur --radius 20", [selective_blur(20)], 150, typical=True),
    median(1, 1),
    median(2, 1, typical=True),
    median(8, 2, typical=True),
    median(30, 2),
    Case("sharpen", [vips.sharpen(1)], 5, typical=True),
    Case("sharpen", [unsharp_mask(1, 0.8)], 5, note="beside GEGL"),
    Case("noise", [opencv.noise(0.1)], 3, typical=True),
    Case("stats", [opencv.statistics()], 1.5, True, work=Engine.stats, needs="stats_measure"),
]
