"""Which focus map goes with which input."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read, save

BLUR = "gaussian-blur --sigma 4"


def save_map(path, side, **options):
    """The subject is the left or the right half."""
    half = np.repeat(np.uint8([[[255], [0]]] * 8), 16, axis=1)
    return save(path, half if side == "left" else half[:, ::-1].copy(), **options)


def sharp_side(path):
    pixels = read(path)
    kept = [
        np.array_equal(pixels[:, part], noise()[:, part]) for part in (slice(8), slice(-8, None))
    ]
    return {(True, False): "left", (False, True): "right"}.get(tuple(kept))


@pytest.fixture
def photos(linseed):
    for name in ("a.png", "b.png", "trip/a.png"):
        save(f"in/{name}", noise())


def test_one_map_serves_all_inputs_and_is_no_input_itself(linseed, photos):
    linseed(BLUR, "in --recursive -o out --focus-map", save_map("in/map.png", "right"))
    assert [sharp_side(path) for path in Path("out").rglob("*.png")] == ["right"] * 3


def test_a_folder_has_maps_named_as_the_inputs(linseed, photos):
    save_map("in/maps/a.mask", "left", format="PNG")
    Path("in/maps/a.xmp").write_text("a sidecar")
    save_map("in/maps/b.png.tif", "right")
    save_map("in/maps/b.tif", "left")
    save_map("in/maps/trip/a.png", "right")
    assert "3 written" in linseed(BLUR, "in --recursive -o out --focus-map in/maps").lines[-1]
    sides = [sharp_side(f"out/{name}.png") for name in ("a", "b", "trip/a")]
    assert sides == ["left", "right", "right"]


def test_an_input_with_no_map_or_two_fails_alone(linseed, photos):
    for name in ("a.png", "b.tif", "b.pgm"):
        save_map(f"maps/{name}", "left")
    two, none = linseed(BLUR, "in --recursive -o out --focus-map maps --quiet", status=1).lines
    assert "b.tif" in two and "b.pgm" in two and "maps/trip/a.png" in none
    assert os.listdir("out") == ["a.png"]


def test_a_changed_map_redoes_its_picture(linseed, photos):
    for name in "ab":
        save_map(f"maps/{name}.png", "left")
    words = BLUR, "in -o out --focus-map maps --resume --report -"
    linseed(*words)
    save_map("maps/b.png", "right")
    files = json.loads(linseed(*words).stdout)["files"]
    assert [file["outcome"] for file in files] == ["skipped", "written"]
    assert sharp_side("out/b.png") == "right"


def test_a_map_that_cannot_serve_is_refused_before_any_work(linseed, photos):
    for name in "ab":
        save_map(f"maps/{name}.png", "left")
    assert "none.png: No such file" in linseed.refuse(BLUR, "in -o out --focus-map none.png")
    assert "replace" in linseed.refuse(BLUR, "in -o maps --overwrite --focus-map maps", status=2)
    assert "own" in linseed.refuse(BLUR, "in -o out --focus-map in", status=2)
