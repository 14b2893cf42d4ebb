"""Statistics, from a script and from its dialog."""

import json

import numpy as np
import pytest
from gimp_session import SCRIPTED, GimpError
from pictures import picture
from waiting import wait_for

REPLACE_SELECTION = 2


def measure(gimp, drawable, options=""):
    image = gimp.call("gimp-item-get-image", drawable)
    return json.loads(
        gimp.call("plug-in-linseed-stats", SCRIPTED, image, gimp.drawables(drawable), options)
    )


def assert_describes(report, samples):
    """samples has a row for each pixel."""
    assert report["pixels"] == len(samples)
    for channel, column in zip(report["channels"], samples.T.astype(float), strict=True):
        assert (channel["minimum"], channel["maximum"]) == (column.min(), column.max())
        assert channel["mean"] == pytest.approx(column.mean(), rel=1e-12)
        assert channel["deviation"] == pytest.approx(column.std(), rel=1e-12)


@pytest.mark.parametrize("channels, dtype", [(3, "uint8"), (2, "uint16"), (4, "float32")])
def test_a_script_gets_the_figures_of_a_locked_layer(gimp, channels, dtype):
    pixels = picture(channels, dtype)
    image, layer = gimp.open(pixels)
    gimp.call("gimp-item-set-lock-content", layer, True)
    gimp.call("gimp-image-clean-all", image)
    report = measure(gimp, layer, "--device serial")

    assert (report["format"], report["device"], report["selection"]) == (1, "serial", False)
    assert_describes(report, pixels.reshape(-1, channels))
    assert not gimp.call("gimp-image-is-dirty", image)


def test_only_what_is_at_least_half_selected_counts(gimp):
    pixels, canvas = picture(), picture(width=400, height=400)
    image = gimp.new_image(canvas)
    layer = gimp.new_layer(image, pixels)
    gimp.call("gimp-layer-set-offsets", layer, -30, 50)
    gimp.call("gimp-image-select-ellipse", image, REPLACE_SELECTION, 20, 110, 150, 250)
    gimp.call("gimp-selection-feather", image, 20)
    share = gimp.read(gimp.call("gimp-image-get-selection", image), canvas)[50:253, :271, 0]

    report = measure(gimp, layer)
    assert report["selection"]
    assert_describes(report, pixels[:, 30:][share >= 128])

    gimp.call("gimp-image-select-rectangle", image, REPLACE_SELECTION, 350, 350, 20, 20)
    with pytest.raises(GimpError, match="selection"):
        measure(gimp, layer)


@pytest.mark.parametrize("options, word", [("--device nowhere", "nowhere"), ("--runs 3", "--runs")])
def test_a_wrong_option_is_named(gimp, options, word):
    with pytest.raises(GimpError, match=word):
        measure(gimp, gimp.open(picture())[1], options)


def test_the_dialog_draws_the_histogram_and_copies_the_figures(user):
    pixels = np.zeros((10, 10, 3), np.uint8) + np.uint8([30, 130, 230])
    dialog = user.open_dialog("stats", user.gimp.open(pixels)[1])

    def find_bars():
        """The column in which each primary is commonest, if it is tall in all."""
        seen = user.look(user.bounds(dialog)).astype(int)
        heights = [(2 * seen[..., c] - seen.sum(2) + seen[..., c] > 150).sum(0) for c in range(3)]
        return all(h.max() > 150 for h in heights) and [h.argmax() for h in heights]

    red, green, blue = wait_for(find_bars, "three bars")
    assert green - red > 150 and abs((blue - green) - (green - red)) <= 3

    user.press("alt+y")
    text = wait_for(lambda: user.run("xclip", "-out", "-selection", "clipboard"), "the figures")
    assert text.splitlines()[2] == "green\t130\t130\t130.000\t0.000\t13000"
    user.cancel()
