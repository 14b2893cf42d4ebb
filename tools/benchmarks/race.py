"""Times contenders in turns, so that a busy machine slows them all. The fastest run counts."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .pictures import Pixels

Work = Callable[[], object]

TURN_SECONDS = 0.05
# A peer this many times slower than the best peer, after one round, runs no more.
HOPELESS = 2
# Shares of the height and width. The height goes first, since the width decides what stays in the
# caches, and it stops where a filter's margins would begin to count.
CROPS = ((1, 1), (2, 1), (4, 1), (8, 1), (8, 2), (8, 4), (8, 8), (8, 16), (8, 32))


@dataclass(frozen=True)
class Seconds:
    """Returned by work that times itself."""

    value: float


@dataclass(frozen=True)
class Contender:
    name: str
    # Makes buffers and returns the work to time, or None for a format that it does not take.
    prepare: Callable[[Pixels], Work | None]
    # Far less accurate than Linseed, so it is reported but is not the peer to beat.
    rough: bool = False


@dataclass
class Runner:
    name: str
    work: Work
    pixels: int = 1
    cropped: bool = False
    may_retire: bool = False
    fastest: float = math.inf

    @property
    def nanoseconds(self) -> float:
        return self.fastest * 1e9 / self.pixels

    def run(self) -> None:
        start = time.perf_counter()
        result = self.work()
        seconds = result.value if isinstance(result, Seconds) else time.perf_counter() - start
        self.fastest = min(self.fastest, seconds)

    def take_turn(self) -> None:
        end = time.perf_counter() + TURN_SECONDS
        while time.perf_counter() < end:
            self.run()


def crop(pixels: Pixels, shares: tuple[int, int]) -> Pixels:
    height, width = (max(pixels.shape[i] // shares[i], 1) for i in (0, 1))
    top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
    return np.ascontiguousarray(pixels[top : top + height, left : left + width])


def enter(contender: Contender, pixels: Pixels, shares: tuple[int, int] = (1, 1)) -> Runner | None:
    part = crop(pixels, shares)
    if (work := contender.prepare(part)) is None:
        return None
    return Runner(contender.name, work, part.shape[0] * part.shape[1], shares != (1, 1))


def enter_within(contender: Contender, pixels: Pixels, seconds: float) -> Runner | None:
    """On the largest crop that it should finish in that time."""
    if (trial := enter(contender, pixels, CROPS[-1])) is None:
        return None
    trial.take_turn()
    whole = trial.fastest * math.prod(CROPS[-1])
    shares = next((each for each in CROPS if whole / math.prod(each) <= seconds), CROPS[-1])
    return trial if shares == CROPS[-1] else enter(contender, pixels, shares)


def race(runners: Sequence[Runner], seconds: float, least_rounds: int = 3) -> None:
    end = time.perf_counter() + seconds
    rounds = 0
    while rounds < least_rounds or time.perf_counter() < end:
        for runner in runners:
            runner.take_turn()
        best = min((runner.nanoseconds for runner in runners if runner.may_retire), default=0)
        runners = [r for r in runners if not r.may_retire or r.nanoseconds < HOPELESS * best]
        rounds += 1
