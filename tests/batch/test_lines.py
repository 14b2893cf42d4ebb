"""distance and pixel-sort give what reference.py, numpy and scipy do."""

import json

import numpy as np
import pytest
from pictures import noise, read, read_like, read_rgba, save, smooth, write_png
from PIL import Image
from scipy import ndimage

METRICS = ["euclidean", "chamfer", "manhattan", "chebyshev"]
ORIENTATION = 0x0112


def brightness(pixels):
    return (pixels[..., :3].astype(int) @ [77, 150, 29] + 128) >> 8


@pytest.mark.parametrize("border", ["background", "ignore"])
@pytest.mark.parametrize("metric", METRICS)
def test_distance_follows_the_reference(linseed, reference, metric, border):
    pixels = smooth(70, 45, 4, np.uint16) // 16 * 15 + noise(70, 45, 4, np.uint16) // 16
    write_png("in.png", pixels)
    inside = brightness(pixels) * pixels[..., 3] > 0.25 * 65535**2
    expected = reference.distance(inside, metric, border)
    recipe = f"distance --metric {metric} --border {border} --threshold 0.25 in.png"

    linseed(recipe, "-o fit.png")
    linseed(recipe, "--scale pixels --device serial -o pixels.png")

    assert expected.max() > 10
    fit, counted = read_like("fit.png", pixels), read_like("pixels.png", pixels)
    assert (counted[..., :3] == np.floor(expected + 0.5)[..., None]).all()
    assert np.abs(fit[..., :3] - expected[..., None] / expected.max() * 65535).max() < 0.52
    assert (fit[..., 3] == 65535).all()


@pytest.mark.parametrize("background", [0.5, 0.01, 0.00001])
def test_distance_agrees_with_scipy_on_large_random_masks(linseed, background):
    inside = np.random.default_rng(1).random((1300, 1900)) > background
    Image.fromarray(inside.astype(np.float32)).save("in.tif")

    linseed("distance --border ignore --scale pixels in.tif -o out.tif")

    with Image.open("out.tif") as result:
        assert (np.array(result) == ndimage.distance_transform_edt(inside).astype("f")).all()


def test_a_pixel_at_the_threshold_is_background(linseed):
    write_png("in.png", np.array([[[153], [154]]], np.uint8))
    linseed("distance --threshold 0.6 in.png -o out.png")
    assert read("out.png").ravel().tolist() == [0, 255]


def test_clipped_distances_are_noted(linseed):
    for side, notes in (500, []), (520, ["clipped"]):
        write_png(f"{side}.png", np.full((side, side, 1), 255, np.uint8))
        done = linseed(f"distance --scale pixels {side}.png -o out --report -")

        assert json.loads(done.stdout)["files"][0]["notes"] == notes
        assert any("--scale fit" in line for line in done.lines) == bool(notes)
        assert read(f"out/{side}.png").max() == min(side // 2, 255)


@pytest.mark.parametrize(("channels", "dtype"), [(1, np.uint8), (4, np.uint8), (3, np.uint16)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"passes": 7, "direction": "y"},
        {"passes": 30, "low": 0.2, "high": 0.6},
        {"passes": 141, "direction": "y", "low": 0.1},
    ],
)
def test_pixel_sort_follows_the_reference(linseed, reference, settings, channels, dtype):
    pixels = noise(131, 150, channels, dtype)
    pixels[:20, :15, 3:] = 0
    write_png("in.png", pixels)
    flags = " ".join(f"--{name} {value}" for name, value in settings.items())

    linseed("pixel-sort", flags, "--device serial in.png -o some.png")
    linseed("pixel-sort", flags, "--full in.png -o full.png")

    assert (read_like("some.png", pixels) == reference.pixel_sort(pixels, **settings)).all()
    expected = reference.pixel_sort(pixels, **settings | {"passes": 150})
    assert (read_like("full.png", pixels) == expected).all()


def test_a_long_row_sorts_as_numpy_does(linseed):
    pixels = noise(100000, 1)
    save("in.png", pixels)
    expected = pixels[:, np.argsort(brightness(pixels)[0], kind="stable")]

    linseed("pixel-sort --full in.png -o full.png")
    linseed("pixel-sort --passes 100000 in.png -o swapped.png")

    assert (read("full.png") == expected).all()
    assert (read("swapped.png") == expected).all()


def test_reverse_is_the_sort_in_a_mirror(linseed):
    pixels = noise(38, 5)
    save("in.png", pixels)
    save("mirrored.png", pixels[:, ::-1])

    linseed("pixel-sort --passes 5 --reverse in.png -o out")
    linseed("pixel-sort --passes 5 mirrored.png -o out")

    assert (read("out/in.png") == read("out/mirrored.png")[:, ::-1]).all()


@pytest.mark.parametrize("flags", ["", "--direction y", "--direction y --reverse"])
def test_pixels_sort_as_the_viewer_sees_them(linseed, flags):
    """TIFF keeps the tag, so the recipe is turned; for PNG the pixels are."""
    names = [f"{orientation}.tif" for orientation in range(1, 9)]
    for name in names:
        save(name, noise(21, 14), tiffinfo={ORIENTATION: int(name[0])})

    linseed("pixel-sort --passes 5", flags, *names, "-o kept")
    linseed("pixel-sort --passes 5", flags, *names, "--format png -o turned")

    for name in names:
        assert (
            read_rgba(f"kept/{name}", "-auto-orient") == read_rgba(f"turned/{name[0]}.png")
        ).all()
