"""A focus map is any picture, and lies on its input as both are seen."""

import numpy as np
import pytest
from pictures import difference, noise, read, read_like, save, write_png, write_tiff
from viewer import TURNS

BLUR = "gaussian-blur --sigma 3"
UNDO = {6: 8, 8: 6}


def make_map():
    """White on the top left."""
    subject = np.zeros((32, 48, 1), np.uint8)
    subject[:16, :24] = 255
    return subject


def assert_only_the_subject_is_sharp(pixels):
    change = difference(pixels, noise(96, 64))
    assert change[:24, :36].max() <= 1
    assert change[44:].mean() > 30 and change[:, 60:].mean() > 30


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_map_and_its_picture_are_each_turned_as_they_are_seen(linseed, orientation):
    other = orientation * 3 % 8 + 1
    for name, pixels, turn in [
        ("in.tif", noise(96, 64), orientation),
        ("map.tif", make_map(), other),
    ]:
        write_tiff(name, (TURNS[UNDO.get(turn, turn)](pixels).copy(), {274: turn}))
    linseed(BLUR, "in.tif --focus-map map.tif -o turned.png")
    linseed(BLUR, "in.tif --focus-map map.tif -o tagged.tif")
    assert_only_the_subject_is_sharp(read("turned.png"))
    assert_only_the_subject_is_sharp(TURNS[orientation](read_like("tagged.tif", noise())))


def test_a_map_may_have_color_depth_and_alpha(linseed):
    write_png("deep.png", make_map().repeat(3, 2).astype(np.uint16) * 257)
    write_png("cutout.png", np.dstack([np.full((32, 48, 3), 255, np.uint8), make_map()]))
    write_tiff("float.tif", np.float32(make_map() / 255))
    save("lossy.jpg", make_map(), quality=100)
    for name in ("deep.png", "cutout.png", "float.tif", "lossy.jpg"):
        linseed(BLUR, save("in.png", noise(96, 64)), "--focus-map", name, "--overwrite -o out.png")
        assert_only_the_subject_is_sharp(read("out.png"))


def test_a_damaged_map_is_named(linseed):
    path = write_png("map.png", noise())
    path.write_bytes(path.read_bytes()[:2000])
    line = linseed.refuse(BLUR, save("in.png"), "--focus-map map.png -o out.png")
    assert "map.png" in line and "ends early" in line
