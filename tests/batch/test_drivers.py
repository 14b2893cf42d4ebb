"""Which GPU drivers the command loads, and how it gets on with one that crashes."""

import pytest
from pictures import noise, save


@pytest.fixture
def driver(broken_opencl, monkeypatch):
    for name, value in broken_opencl.environment.items():
        monkeypatch.setenv(name, value)
    return broken_opencl


def opencl_problem(linseed):
    return linseed.json("devices")["devices"][-1]["problem"]


@pytest.mark.parametrize("end", ["abort", "exit", "fault"])
def test_a_driver_that_crashes_is_diagnosed(linseed, driver, monkeypatch, end):
    monkeypatch.setenv("BROKEN_OPENCL", end)
    problem = opencl_problem(linseed)
    assert "crashes" in problem and "LINSEED_DRIVERS=cuda" in problem
    assert problem.endswith("OpenCL" if end == "fault" else "(Out of cheese.)")
    assert "crashes" in linseed.refuse("sobel", save("in.png"), "-o out.png --device opencl")


def test_a_long_job_outlives_a_driver_that_crashes(linseed, driver):
    long_work = " then ".join(["oil-paint"] * 20)
    done = linseed(long_work, save("in.ppm", noise(2000, 1500)), "-o out.ppm --threads 1")
    assert driver.mark.exists()
    assert sum("processor does the work" in line for line in done.lines) == 1


@pytest.mark.parametrize(("device", "status"), [("auto", 0), ("cpu", 0), ("cuda", 1), ("gpu", 2)])
def test_a_driver_that_is_not_needed_is_not_loaded(linseed, driver, device, status):
    linseed("sobel", save("in.png"), "-o out.png --device", device, status=status)
    assert not driver.mark.exists()


@pytest.mark.parametrize(
    ("allowed", "loaded"),
    [("none", False), ("cuda", False), ("opencl", True), ("other, OpenCL", True)],
)
def test_the_environment_limits_the_drivers(linseed, driver, monkeypatch, allowed, loaded):
    monkeypatch.setenv("LINSEED_DRIVERS", allowed)
    assert ("leaves it out" not in opencl_problem(linseed)) == loaded == driver.mark.exists()
