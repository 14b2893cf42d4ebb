"""The parts of the check that run Linseed itself. Each yields records for the report."""

from __future__ import annotations

import ctypes
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .library import PHASES, Failure, Library, Picture

Records = Iterator[dict[str, Any]]
SIZES = [2.0, 8.0, 20.0]


@dataclass
class Request:
    library: Library
    device: str
    width: int
    height: int
    runs: int

    @property
    def ordinal(self) -> int:
        return int(self.device.partition(":")[2] or 0)

    @contextmanager
    def bench(self, device: str) -> Iterator[tuple[ctypes.c_void_p, Picture, Picture]]:
        """An engine, a photo and room for the result, which are pinned if the device is a GPU."""
        with (
            self.library.engine(device) as engine,
            self.library.photo(engine, self.width, self.height) as source,
            self.library.blank(engine, self.width, self.height) as result,
        ):
            yield engine, source, result


def devices(request: Request) -> Records:
    library = request.library
    for device in library.each("device_at"):
        fields = ("name", "description", "problem")
        yield {field: library.text(f"device_get_{field}", device) for field in fields} | {
            "gpu": bool(library.get(ctypes.c_int, "device_is_gpu", device)),
            "version": library.text("version"),
        }


def selftest(request: Request) -> Records:
    """Every filter and pixel format against serial."""
    library = request.library
    with library.engine(request.device) as engine:
        for described in library.each("filter_at"):
            record: dict[str, Any] = {"filter": library.text("filter_get_name", described)}
            try:
                yield record | {"cases": library.call(ctypes.c_uint, "selftest", engine, described)}
            except Failure as failure:
                yield record | {"failure": str(failure)}
        yield {"filter": "stats", "cases": library.call(ctypes.c_uint, "selftest_stats", engine)}


def exercise(request: Request) -> Records:
    """Little work that reaches every kernel, for a sanitizer to watch."""
    library = request.library
    recipes = [*library.recipes(lambda most: [2, 20]), "gaussian-blur --light encoded"]
    recipes.append("box-blur --radius 100")
    with library.engine(request.device) as engine:
        for channels, sample in ((4, 0), (3, 0), (1, 0), (2, 1), (4, 2)):
            with (
                library.made("image_new_generated", "unref", 301, 67, channels, sample, 0) as image,
                library.blank(engine, 301, 67, channels << sample) as result,
            ):
                for recipe in recipes:
                    with library.job(engine, recipe, image) as job:
                        library.render(job, result)
                with library.made("stats_measure", "free", engine, image, None, None, None):
                    pass
            yield {"channels": channels, "bytes_per_sample": 1 << sample, "recipes": len(recipes)}


def time_recipe(
    request: Request, engine: ctypes.c_void_p, recipe: str, source: Picture, result: Picture
) -> dict[str, float]:
    return time_runs(request, lambda: request.library.filter(engine, recipe, source, result))


def time_runs(request: Request, run_once: Callable[[], list[float]]) -> dict[str, float]:
    """Medians. The total is taken here, so that it includes making the job."""
    runs = []
    for _ in range(request.runs + 1):
        start = time.perf_counter()
        phases = run_once()
        runs.append([(time.perf_counter() - start) * 1000, *phases[1:]])
    return {name: statistics.median(run[i] for run in runs[1:]) for i, name in enumerate(PHASES)}


def timings(request: Request) -> Records:
    """Pictures this large are also the only test of copies and kernels really running at once."""
    library = request.library
    with (
        request.bench("cpu") as (cpu, source, result),
        request.bench(request.device) as (gpu, pinned_source, pinned_result),
        library.blank(cpu, request.width, request.height) as expected,
    ):
        for recipe in library.recipes(lambda most: SIZES):
            record = {
                "recipe": recipe,
                "cpu_ms": library.filter(cpu, recipe, source, expected)[0],
                "ordinary": time_recipe(request, gpu, recipe, source, result),
                "pinned": time_recipe(request, gpu, recipe, pinned_source, pinned_result),
            }
            if not (result.equals(expected) and pinned_result.equals(expected)):
                record["failure"] = f"{recipe}: the pixels differ from the processor's"
            yield record

        phases, figures = library.stats(cpu, source)
        record = {
            "recipe": "stats",
            "cpu_ms": phases[0],
            "ordinary": time_runs(request, lambda: library.stats(gpu, source)[0]),
            "pinned": time_runs(request, lambda: library.stats(gpu, pinned_source)[0]),
        }
        if library.stats(gpu, pinned_source)[1] != figures:
            record["failure"] = "stats: the figures differ from the processor's"
        yield record


def cold_start(request: Request) -> Records:
    """In a process that has not touched the driver, with the first filter's defaults."""
    library = request.library
    recipe = next(library.recipes(lambda most: []))
    with request.bench("cpu") as (_, source, result):
        start = time.perf_counter()
        with library.engine(request.device) as engine:
            opened = time.perf_counter()
            library.filter(engine, recipe, source, result)
            done = time.perf_counter()
    yield {"recipe": recipe, "open_ms": (opened - start) * 1000, "total_ms": (done - start) * 1000}


def time_cancel(library: Library, job: ctypes.c_void_p, result: Picture) -> float:
    asked: list[float] = []

    def ask() -> None:
        asked.append(time.perf_counter())
        library.get(None, "job_cancel", job)

    timer = threading.Timer(0.3, ask)
    timer.start()
    try:
        while True:
            library.render(job, result)
    except Failure:
        if not asked:
            raise
        return (time.perf_counter() - asked[0]) * 1000
    finally:
        timer.join()


def cancel(request: Request) -> Records:
    """How long a cancel takes to act, at the defaults and on each filter's largest size."""
    library = request.library
    with (
        request.bench("cpu") as (_, source, result),
        library.engine(request.device) as engine,
        library.image(source) as image,
    ):
        for recipe in library.recipes(lambda most: [most]):
            with library.job(engine, recipe, image) as job:
                yield {"recipe": recipe, "cancel_ms": time_cancel(library, job, result)}
