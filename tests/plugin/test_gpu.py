"""GIMP with the stand-in CUDA driver, working and failing."""

import os
from contextlib import closing

import pytest
from gimp_session import GimpError
from pictures import assert_same, picture

PIXELS = picture()
PASSED_ON = ("LD_LIBRARY_PATH", "POCL_WORK_GROUP_SPECIALIZATION", "XDG_CACHE_HOME")


@pytest.fixture
def gimp_with_card(start_gimp):
    environment = {name: os.environ[name] for name in PASSED_ON}
    return lambda settings: closing(start_gimp(STAND_IN_CUDA=settings, **environment))


def test_a_gpu_gives_the_processors_pixels(gimp_with_card, command):
    with gimp_with_card("") as gimp:
        _, layer = gimp.open(PIXELS)
        gimp.filter("recipe", layer, "sobel --device cuda")
        assert_same(gimp.read(layer, PIXELS), command("sobel", PIXELS))


def test_a_fault_of_a_named_gpu_is_told_and_changes_nothing(gimp_with_card, command):
    with gimp_with_card("fail=cuLaunchKernel,fatal=1") as gimp:
        _, layer = gimp.open(PIXELS)
        with pytest.raises(GimpError, match="cuLaunchKernel"):
            gimp.filter("recipe", layer, "sobel --device cuda")
        assert_same(gimp.read(layer, PIXELS), PIXELS)

        gimp.filter("recipe", layer, "sobel")
        assert_same(gimp.read(layer, PIXELS), command("sobel", PIXELS))


def test_under_auto_the_processor_finishes_after_a_fault_and_says_so_once(gimp_with_card, command):
    pixels = picture(width=2000, height=1500)
    long_work = " then ".join(["oil-paint"] * 50)
    with gimp_with_card("fail=cuDevicePrimaryCtxRetain") as gimp:
        _, layer = gimp.open(pixels)
        gimp.filter("recipe", layer, long_work)
        assert_same(gimp.read(layer, pixels), command(long_work, pixels))
        assert gimp.log.read_text().count("the processor does the work") == 1
