"""What cannot be done is refused with the reason, and leaves the image as it was."""

import pytest
from gimp_session import GimpError
from pictures import assert_same, picture

PIXELS = picture()


# GIMP 3 checks ranges and choices itself, and the second wording is its own.
@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("oil-paint", (500.0, 20, "pixels", ""), "radius|out of range"),
        ("oil-paint", (0.0, 20, "pixels", ""), "radius"),
        ("oil-paint", (101.0, 20, "percent", ""), "radius"),
        ("oil-paint", (4.0, 1, "pixels", ""), "levels|out of range"),
        ("oil-paint", (4.0, 20, "inches", ""), "inches|argument 5"),
        ("oil-paint", (4.0, 20, "pixels", "--colour red"), "colour"),
        ("oil-paint", (4.0, 20, "pixels", "--levels '3"), "quote"),
        ("oil-paint", (4.0, 20, "pixels", "--device abacus"), "abacus"),
        ("oil-paint", (4.0, 20, "pixels", "--device"), "--device"),
        ("gaussian-blur", (2.0, -0.5, "linear", "pixels", ""), "sigma-y"),
        ("gaussian-blur", (2.0, -1.0, "dim", "pixels", ""), "dim|argument 5"),
        ("recipe", ("",), "filter"),
        ("recipe", ("sobel then varnish",), "varnish"),
    ],
)
def test_a_wrong_argument_is_named(gimp, name, arguments, reason):
    _, layer = gimp.open(PIXELS)
    with pytest.raises(GimpError, match=reason):
        gimp.filter(name, layer, *arguments)
    assert_same(gimp.read(layer, PIXELS), PIXELS)


def test_an_indexed_image_is_told_to_become_rgb(gimp):
    image, layer = gimp.open(PIXELS)
    gimp.call("gimp-image-convert-indexed", image, 0, 0, 16, False, False, "")
    before = gimp.read(layer, PIXELS)
    with pytest.raises(GimpError, match="indexed.*RGB"):
        gimp.filter("recipe", layer, "sobel")
    assert_same(gimp.read(layer, PIXELS), before)


def test_a_group_is_told_to_be_merged(gimp):
    image, layer = gimp.open(PIXELS)
    with pytest.raises(GimpError, match="layer group"):
        gimp.filter("recipe", gimp.put_in_group(image, layer), "sobel")
    assert_same(gimp.read(layer, PIXELS), PIXELS)


def test_pixels_locked_by_their_group_stay(gimp):
    image, layer = gimp.open(PIXELS)
    gimp.call("gimp-item-set-lock-content", gimp.put_in_group(image, layer), True)
    with pytest.raises(GimpError, match="Photo.*locked"):
        gimp.filter("recipe", layer, "sobel")
    assert_same(gimp.read(layer, PIXELS), PIXELS)
