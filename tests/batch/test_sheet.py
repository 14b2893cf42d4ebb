"""Contact sheets."""

import os
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read, save, write_png
from PIL import Image
from scipy import ndimage


@pytest.fixture
def picture(linseed):
    return save("in.png", noise(40, 30) // 2)


def cells(path, height=30, width=40):
    """The pictures of that size in reading order, each of which has a label below it."""
    sheet = read(path)
    areas = ndimage.find_objects(ndimage.label((sheet < 255).any(axis=2))[0])
    found = [(y, x) for y, x in areas if (y.stop - y.start, x.stop - x.start) == (height, width)]
    assert all(sheet[y.stop + 4 : y.stop + 34, x].min() < 128 for y, x in found)
    return [sheet[area] for area in found]


def filtered(linseed, *recipes):
    for recipe in recipes:
        linseed(recipe, "in.png -o one.png --overwrite")
        yield read("one.png")


def test_a_sheet_shows_the_original_and_the_recipes_named(linseed, picture):
    recipes = ["backdrop", "oil-paint --radius 3 then box-blur", "soft-brush --levels 3"]
    linseed("sheet", *recipes[:2], "in.png", recipes[2], "-o sheet.png")
    assert np.array_equal(cells("sheet.png"), [read("in.png"), *filtered(linseed, *recipes)])


def test_with_no_names_it_shows_every_preset_and_names_a_broken_one(linseed, picture):
    presets = Path(os.environ["XDG_CONFIG_HOME"], "linseed/presets")
    presets.mkdir(parents=True)
    (presets / "zz.linseed").write_text("box-blur --radius 9")
    (presets / "broken.linseed").write_text("box-blur --radius wide")

    (line,) = linseed("sheet in.png -o sheet.png", status=1).lines
    assert "broken.linseed" in line
    shown = cells("sheet.png")
    for result in filtered(linseed, "backdrop", "fine-brush", "zz"):
        assert any(np.array_equal(result, cell) for cell in shown)


def test_a_setting_is_varied_in_the_last_step_that_has_it(linseed, picture):
    linseed("sheet in.png box-blur then oil-paint then noise --vary radius=2,10% -o sheet.png")
    recipes = [f"box-blur then oil-paint --radius {radius} then noise" for radius in (2, "10%")]
    assert np.array_equal(cells("sheet.png"), list(filtered(linseed, *recipes)))

    linseed("sheet in.png --vary radius=2,4 -o all.png")
    assert np.array_equal(cells("all.png")[:1], list(filtered(linseed, "oil-paint --radius 2")))
    assert len(cells("all.png")) >= 6


def test_any_picture_is_shown_upright_and_small(linseed):
    exif = Image.Exif()
    exif[274] = 6
    save("turned.jpg", np.full((800, 1600, 3), 90, np.uint8), exif=exif)
    write_png("deep.png", np.full((30, 40, 1), 90 * 257, np.uint16))
    linseed("sheet turned.jpg backdrop -o turned.png")
    linseed("sheet deep.png backdrop -o deep.tif")
    for shown in (cells("turned.png", 512, 256), cells("deep.tif")):
        assert len(shown) == 2 and np.abs(np.array(shown) - 90.0).max() <= 1


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("-o s.png", "input"),
        ("in.png", "-o"),
        ("in.png pencel -o s.png", "pencel"),
        ("in.png -o folder", "one file"),
        ("in.png -o in.png --overwrite", "replace"),
        ("in.png -o s.png --vary radius", "radius=4,8,16"),
        ("in.png -o s.png --vary girth=1", "girth"),
        ("in.png -o s.png sobel --vary radius=1", "sobel"),
        ("in.png -o s.png oil-paint --vary radius=1,x", '"x"'),
    ],
)
def test_wrong_usage_gets_one_line(linseed, picture, words, named):
    assert named in linseed.refuse("sheet", words, status=2)
