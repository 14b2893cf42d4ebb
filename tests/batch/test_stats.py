"""linseed stats, against numpy."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, save, write_png
from PIL import Image

NAMES = {1: ["gray"], 2: ["gray", "alpha"], 3: ["red", "green", "blue"]}
NAMES[4] = [*NAMES[3], "alpha"]


def assert_describes(channel, samples, end):
    wide = samples.astype(np.float64)
    assert (channel["minimum"], channel["maximum"]) == (wide.min(), wide.max())
    assert channel["count"] == samples.size
    assert channel["sum"] == pytest.approx(wide.sum(), rel=1e-14)
    assert channel["mean"] == pytest.approx(wide.mean(), rel=1e-13)
    assert channel["deviation"] == pytest.approx(wide.std(), rel=1e-12)
    assert channel["histogram"] == list(np.histogram(wide.clip(0, end), 256, (0, end))[0])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_figure_is_numpys(linseed, channels, dtype):
    pixels = noise(331, 257, channels, dtype) // 3 + 7
    write_png(Path("in.png"), pixels)
    (file,) = linseed.json("stats in.png")["files"]

    assert (file["input"], file["width"], file["height"]) == ("in.png", 331, 257)
    assert (file["sample"], file["light"]) == (f"u{8 * pixels.itemsize}", "encoded")
    assert [channel["name"] for channel in file["channels"]] == NAMES[channels]
    for index, channel in enumerate(file["channels"]):
        assert isinstance(channel["sum"], int)
        assert_describes(channel, pixels[..., index], np.iinfo(dtype).max + 1)


def test_floats_count_unless_they_are_nan_or_infinite(linseed):
    pixels = np.random.default_rng(1).normal(0.5, 0.4, (90, 70)).astype(np.float32)
    pixels[3, 4:6] = np.nan, -np.inf
    Image.fromarray(pixels).save("in.tif")
    Image.fromarray(pixels * np.nan).save("none.tif")
    file, none = linseed.json("stats in.tif none.tif")["files"]

    assert (file["pixels"], file["light"]) == (6300, "linear")
    assert_describes(file["channels"][0], pixels[np.isfinite(pixels)], 1)
    assert (none["channels"][0]["count"], none["channels"][0]["mean"]) == (0, None)
    assert "2 NaN or infinite samples" in linseed("stats in.tif").stdout.decode()


def test_the_table_is_aligned(linseed):
    save("in.png", np.array([[[0, 10, 255], [200, 10, 255]]], np.uint8))
    assert linseed("stats in.png").stdout.decode().splitlines() == [
        "in.png: 2 pixels; samples from 0 to 255",
        "channel  minimum  maximum     mean  deviation  sum  histogram",
        "red            0      200  100.000    100.000  200  █···········█···",
        "green         10       10   10.000      0.000   20  █···············",
        "blue         255      255  255.000      0.000  510  ···············█",
    ]


def test_all_frames_count_together(linseed):
    frames = [Image.new("L", (5, 4), shade) for shade in (10, 30)]
    frames[0].save("in.tif", save_all=True, append_images=frames[1:])
    (file,) = linseed.json("stats in.tif")["files"]
    assert (file["frames"], file["pixels"], file["channels"][0]["mean"]) == (2, 40, 20)


def test_folders_lists_and_standard_input_are_read(linseed):
    for name in ("in/a.png", "in/b.jpg", "in/deeper/c.png"):
        save(name)
    Path("in/notes.md").write_text("no picture")
    Path("list").write_text("in/b.jpg\n")

    def inputs(words, **options):
        printed = json.loads(linseed("stats --json", words, **options).stdout)
        return [file["input"] for file in printed["files"] if "channels" in file]

    assert inputs("in") == ["in/a.png", "in/b.jpg"]
    assert inputs("in --recursive") == ["in/a.png", "in/b.jpg", "in/deeper/c.png"]
    assert inputs("- --files-from list", input=Path("in/a.png").read_bytes()) == ["-", "in/b.jpg"]
    assert len(linseed("stats in").lines) == 2


def test_a_bad_file_is_named_and_the_rest_are_measured(linseed):
    whole = save("good.png", noise(300, 300)).read_bytes()
    Path("cut.png").write_bytes(whole[: len(whole) // 2])
    done = linseed("stats --json cut.png absent.png good.png", status=1)

    assert ["error" in file for file in json.loads(done.stdout)["files"]] == [True, True, False]
    assert [line.split(": ")[1] for line in done.lines] == ["cut.png", "absent.png"]
    assert sorted(os.listdir()) == ["cut.png", "good.png"]


@pytest.mark.parametrize("words", ["", "in.png -o out", "in.png --quality 9", "in.png --gray"])
def test_wrong_usage_gets_status_2(linseed, words):
    save("in.png")
    linseed.refuse("stats", words, status=2)
