"""The command line, and the commands that write no picture."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read, save


@pytest.fixture
def picture(linseed):
    return save("in.png", noise())


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("", "filter"),
        ("shrapen in.png -o out.png", "shrapen"),
        ("sobel then -o out.png", "filter"),
        ("sobel --radius 3 in.png -o out.png", "radius"),
        ("--gain 2 sobel in.png -o out.png", "--gain"),
        ("oil-paint --radius 128 in.png -o out.png", "127"),
        ("oil-paint --radius wide in.png -o out.png", "wide"),
        ("oil-paint in.png -o out.png --radius", "--radius"),
        ("sobel --direction up in.png -o out.png", "up"),
        ("sobel in.png -o out.png --overw", "overw"),
        ("sobel in.png -o out.png --overwrite=no", "--overwrite"),
        ("sobel in.png -o out.png --overwrite --skip-existing", "--skip-existing"),
        ("sobel in.png -o out.png --device abacus", "abacus"),
        ("sobel in.png -o out.png --threads 0", "--threads"),
        ("sobel in.png -o out.png --memory lots", "lots"),
        ("sobel in.png -o out.png --memory -1G", "-1G"),
        ("sobel in.png -o out.png --quality 101", "101"),
        ("sobel in.png -o out --shard 2/2", "2/2"),
        ("sobel in.png -o out.png --json", "--json"),
        ("sobel in.png -o out.png -o other.png", "twice"),
        ("sobel in.png -o --overwrite", "-o"),
        ("sobel in.png", "-o"),
        ("sobel -o out.png", "input"),
        ("sobel -in.png -o out.png", "--"),
        ("sobel in.png -o out.xyz", "xyz"),
        ("sobel in.png -o out.bmp", "bmp"),
        ("sobel in.png -o out --format xyz", "xyz"),
        ("sobel in.png -o out.png --format jpg", "contradicts"),
        ("sobel in.png in.png -o out.png", "several"),
        ("sobel . -o out.png", "folder"),
        ("sobel - - -o out", "once"),
        ("sobel in.png -o out --report in.png", "in.png"),
        ("sobel in.png -o out.png --focus-map in.png", "focus"),
        ("run", "preset"),
        ("run no-such-preset in.png -o out.png", "no-such-preset"),
        ("filters sobel", "sobel"),
        ("bench", "filter"),
        ("bench sobel --sizes 10x", "10x"),
        ("bench sobel --sizes 100000x100000", "gigapixels"),
        ("bench sobel -o out.png", "--output"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(linseed, picture, words, named):
    assert named in linseed.refuse(words, status=2)
    assert os.listdir() == ["in.png"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "empty"), (b"P3 is a pizza\n", "not a JPEG")],
)
def test_an_input_that_is_no_image_gets_one_line_and_status_1(linseed, content, cause):
    if content is not None:
        Path("in.jpg").write_bytes(content)
    line = linseed.refuse("sobel in.jpg -o out/")
    assert line.startswith("linseed: in.jpg: ") and cause in line
    assert not Path("out").exists()


@pytest.mark.parametrize("words", ["sobel in.png -o out.png", "bench sobel", "selftest"])
def test_a_gpu_that_is_not_there_gets_one_line_and_status_1(linseed, picture, words):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert "cuda" in linseed.refuse(words, "--device cuda", env=hidden).lower()


def test_work_past_the_memory_budget_is_refused(linseed):
    save("in.png", noise(2000, 300))
    assert "in.png" in linseed.refuse("oil-paint --radius 100 --memory 64K in.png -o out.png")


def test_flags_go_anywhere_and_settings_follow_their_filter(linseed, picture):
    linseed("gaussian-blur --light encoded then sobel --light linear in.png -o a.png")
    linseed(
        "--output=b.png gaussian-blur --threads 1 --light=encoded then sobel in.png --light linear"
    )
    linseed("gaussian-blur then sobel --light linear in.png -o c.png")
    assert np.array_equal(read("a.png"), read("b.png"))
    assert not np.array_equal(read("a.png"), read("c.png"))


def test_two_dashes_end_flags_and_then(linseed, picture):
    save("-a.png")
    picture.rename("then")
    linseed("sobel -o out -- -a.png then")
    assert sorted(os.listdir("out")) == ["-a.png", "then.png"]


def test_help_and_the_listing_cover_every_filter_and_setting(linseed):
    overview = linseed("--help").stdout.decode()
    listing = linseed("filters").stdout.decode()
    filters = linseed.json("filters")["filters"]
    assert len(filters) >= 3

    for described in filters:
        page = linseed(described["name"], "--help").stdout.decode()
        assert described["name"] in overview and described["help"] in page
        for setting in described["settings"]:
            flag = f"  --{setting['name']} "
            assert flag in page and flag in listing
            assert flag not in overview, "a flag and a setting share a name"


def test_the_listing_gives_types_ranges_and_defaults(linseed):
    settings = {
        (described["name"], setting["name"]): setting
        for described in linseed.json("filters")["filters"]
        for setting in described["settings"]
    }
    radius = settings["oil-paint", "radius"]
    keys = ["type", "minimum", "maximum", "default", "whole"]
    assert [radius[key] for key in keys] == ["size", 1, 127, "0.5%", True]
    assert settings["sobel", "direction"]["choices"] == ["both", "x", "y"]
    assert settings["gaussian-blur", "sigma-y"]["follows"] == "sigma"


def test_the_version_is_the_one_in_json(linseed):
    assert linseed("--version").stdout.decode() == f"linseed {linseed.json('devices')['version']}\n"


def test_devices_are_listed_with_the_reason_for_any_that_is_missing(linseed):
    devices = linseed.json("devices")["devices"]
    table = linseed("devices").stdout.decode().splitlines()
    assert [device["name"] for device in devices if device["available"]][:2] == ["serial", "cpu"]
    for device, line in zip(devices, table, strict=True):
        assert line.startswith(device["name"])
        assert device["description" if device["available"] else "problem"] in line


def test_selftest_passes_every_filter_on_the_processor(linseed):
    report = linseed.json("selftest --device cpu")
    names = [described["name"] for described in linseed.json("filters")["filters"]]
    assert report["passed"]
    assert [r["filter"] for r in report["results"] if r["passed"] and r["cases"] > 0] == names
    assert [(r["device"], r["passed"]) for r in report["statistics"]] == [("cpu", True)]


def test_selftest_takes_the_names_of_filters(linseed):
    report = linseed.json("selftest sobel --device cpu")
    assert [r["filter"] for r in report["results"] + report["statistics"]] == ["sobel"]
    assert "sobbel" in linseed.refuse("selftest sobbel", status=2)


def test_a_full_standard_output_is_a_failure(linseed):
    with open("/dev/full", "w") as full:
        assert linseed.start("filters", stdout=full).wait() == 1


def test_run_takes_a_recipe_file_or_a_preset(linseed, picture):
    text = "\ufeff# Soft edges\r\n\r\nGaussian-Blur --sigma 2\r\nTHEN sobel\r\n"
    presets = Path(os.environ["XDG_CONFIG_HOME"], "linseed", "presets")
    presets.mkdir(parents=True)
    for path in (presets / "mine.linseed", Path("edges.linseed"), Path("edges.txt")):
        path.write_text(text, encoding="utf-8")
    linseed("gaussian-blur --sigma 2 then sobel in.png -o spelled.png")

    for name in ("mine", "edges.linseed", "./edges.txt"):
        linseed("run", name, "in.png -o out.png --overwrite")
        assert np.array_equal(read("out.png"), read("spelled.png"))
    assert "gaussian-blur --sigma 2 then sobel" in linseed("run --help").stdout.decode()


def test_a_setting_after_a_preset_changes_its_last_filter(linseed, picture):
    linseed("run backdrop --sigma 0 in.png -o out.png")
    assert np.array_equal(read("out.png"), read("in.png"))


def test_a_preset_stands_wherever_a_filter_does(linseed, picture):
    presets = Path(os.environ["XDG_CONFIG_HOME"], "linseed", "presets")
    presets.mkdir(parents=True)
    for name, text in {
        "edges": "sobel",
        "sobel": "noise",
        "stats": "noise",
        "loop": "loop",
    }.items():
        (presets / f"{name}.linseed").write_text(text)

    words = "backdrop --sigma 1 then edges --gain 2 then sobel then stats in.png -o out --report -"
    recipe = "gaussian-blur --sigma 1 then sobel --gain 2 then sobel then noise"
    assert json.loads(linseed(words).stdout)["recipe"] == recipe
    assert b"pixels" in linseed("stats in.png").stdout
    assert "includes itself" in linseed.refuse("loop in.png -o other.png", status=2)


def test_a_bad_recipe_file_is_named(linseed, picture):
    Path("bad.linseed").write_text("sobel --gain much\n")
    line = linseed.refuse("run bad.linseed in.png -o out.png", status=2)
    assert "bad.linseed" in line and "much" in line
    assert "none.linseed" in linseed.refuse("run none.linseed in.png -o out.png")
