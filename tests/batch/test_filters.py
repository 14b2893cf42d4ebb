"""The command gives the pixels that the filters' formulas define."""

import numpy as np
import pytest
from pictures import difference, noise, read, read_like, save, smooth, write_png
from PIL import Image

EXACT, CLOSE, LEVEL = "exact", "close", "within a level"
CASES = [
    ("oil-paint", {"radius": 3}, EXACT),
    ("oil-paint", {"radius": 9, "levels": 256}, EXACT),
    ("gaussian-blur", {}, CLOSE),
    ("gaussian-blur", {"sigma": 12, "sigma_y": 0.8, "light": "encoded"}, CLOSE),
    ("gaussian-blur", {"sigma": 25}, CLOSE),
    ("box-blur", {}, CLOSE),
    ("box-blur", {"radius": 110, "light": "encoded"}, CLOSE),
    ("sobel", {}, CLOSE),
    ("sobel", {"direction": "y", "gain": 0.4, "gray": True, "invert": True}, CLOSE),
    ("sobel", {"light": "linear", "gain": 0.1768}, CLOSE),
    ("median", {}, EXACT),
    ("median", {"radius": 11}, EXACT),
    ("surface-blur", {"radius": 2}, LEVEL),
    ("surface-blur", {"radius": 9, "threshold": 7.5}, LEVEL),
    ("sharpen", {"sigma": 2, "amount": 1.5, "threshold": 3}, LEVEL),
]


def spell(name, settings):
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in settings.items()
    ]
    return " ".join([name, *flags])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(("name", "settings", "accuracy"), CASES)
def test_serial_follows_the_formulas(linseed, reference, name, settings, accuracy, channels, dtype):
    pixels = smooth(61, 47, channels, dtype) // 4 * 3 + noise(61, 47, channels, dtype) // 4
    has_alpha = channels % 2 == 0
    if has_alpha:
        pixels[:20, :15, -1] = 0
    write_png("in.png", pixels)

    linseed(spell(name, settings), "--device serial in.png -o out.png")

    expected = getattr(reference, name.replace("-", "_"))(pixels, **settings)
    error = difference(read_like("out.png", pixels), expected)
    if accuracy == EXACT or (name, settings, has_alpha) == ("sobel", {}, False):
        assert error.max() == 0
    if has_alpha:
        error[..., :-1] *= expected[..., -1:] / np.iinfo(dtype).max
    assert error.max() <= (1 if dtype == np.uint8 else 257 if accuracy == LEVEL else 257 / 2)


@pytest.mark.parametrize(
    "recipe", ["oil-paint", "gaussian-blur", "sobel", "gaussian-blur --sigma 2 then sobel"]
)
def test_photos_go_through(linseed, corpus, reference, recipe):
    linseed(recipe, corpus / "photos", "--format pnm -o out")

    for photo in (corpus / "photos").iterdir():
        source, result = read(photo), read(f"out/{photo.stem}.pnm")
        # The foot of the picture, which the last band holds, far enough from the crop's own edges.
        corner = source[-200:, -200:]
        if recipe == "oil-paint":
            expected = reference.oil_paint(corner, int(min(source.shape[:2]) * 0.005 + 0.5))
        elif recipe == "gaussian-blur":
            expected = reference.gaussian_blur(corner)
        elif recipe == "sobel":
            expected = reference.sobel(corner)
        else:
            expected = reference.sobel(reference.gaussian_blur(corner, 2))
        # Sobel's taps add up to 8 in each direction, and so magnify the blur's one level.
        allowed = {"oil-paint": 0, "sobel": 0, "gaussian-blur": 1}.get(recipe, 12)
        assert result.shape == source.shape
        assert difference(result[-150:, -150:], expected[-150:, -150:]).max() <= allowed, photo


def test_then_equals_one_run_after_another(linseed):
    save("in.png", noise(130, 300))
    linseed("gaussian-blur --sigma 2 then sobel --gain 2 in.png -o chained.png")
    linseed("gaussian-blur --sigma 2 in.png -o half.png")
    linseed("sobel --gain 2 half.png -o stepwise.png")
    assert np.array_equal(read("chained.png"), read("stepwise.png"))


@pytest.mark.parametrize("limits", ["--device cpu --threads 3", "--memory 1M", "--device auto"])
def test_pixels_do_not_depend_on_device_or_limits(linseed, limits):
    save("in.png", noise(300, 1500))
    recipe = "oil-paint --radius 2 then gaussian-blur --sigma 3 in.png"
    linseed(recipe, "--device serial -o serial.png")
    assert linseed(recipe, limits, "-o other.png").lines == []
    assert np.array_equal(read("serial.png"), read("other.png"))


def test_transparent_green_leaves_no_fringe_on_red(linseed):
    pixels = np.zeros((20, 40, 4), np.uint8)
    pixels[:, :20], pixels[:, 20:] = (255, 0, 0, 255), (0, 152, 0, 0)
    save("in.png", pixels)
    linseed("gaussian-blur --sigma 2 in.png -o out.png")
    result = read("out.png")
    assert 0 < result[10, 21, 3] < 255
    assert (result[result[..., 3] > 0][:, :3] == (255, 0, 0)).all()


def test_a_float_file_without_a_profile_is_linear(linseed):
    stripes = np.tile(np.float32([0, 1]), (40, 20))
    Image.fromarray(stripes).save("in.tif")
    linseed("gaussian-blur --sigma 3 in.tif -o out.tif")
    linseed("gaussian-blur --sigma 3 in.tif -o out.pgm")
    assert read("out.tif")[20, 20, 0] == pytest.approx(0.5, abs=1e-3)
    assert read_like("out.pgm", noise(channels=1))[20, 20, 0] in (187, 188)
