"""--name, --exclude and --keep-times."""

import os
from pathlib import Path

import pytest
from command import files_in
from pictures import noise, save
from PIL import Image

NOON = 1700049600  # 15 November 2023, in UTC


@pytest.fixture
def photos(linseed, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    exif = Image.Exif()
    exif[274] = 6
    exif[0x8769] = {36867: "2019:07:04 23:59:00"}
    save("in/a {n}.JPG", noise(30, 20), exif=exif)
    os.utime(save("in/trip/b.v2.png", noise(8, 6)), (NOON, NOON))


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("sobel --name {name}-{preset}", ["a {n}-sobel.JPG", "trip/b.v2-sobel.png"]),
        ("run neon --name {preset}_{n:03} --format tif", ["neon_001.tif", "trip/neon_002.tif"]),
        ("sobel then noise --name {{{preset}}}", ["trip/{sobel+noise}.png", "{sobel+noise}.JPG"]),
        ("sobel --name {width}x{height:02}", ["20x30.JPG", "trip/8x06.png"]),
        ("sobel --name {date}/{n}", ["2019-07-04/1.JPG", "trip/2023-11-15/2.png"]),
    ],
)
def test_a_template_is_filled_in(linseed, photos, words, names):
    linseed(words, "in --recursive -o out")
    assert files_in("out") == names


@pytest.mark.parametrize(
    "template",
    ["{nmae}", "{name", "name}", "{}", "{n:x}", "{name:3}", "../{name}", "/{name}", "a/../../{n}"]
    + ["{name}/", "x" * 250 + "{name}", "same"],
)
def test_a_bad_template_is_refused_before_any_work(linseed, template):
    save("in/one.png")
    save("in/two.png")
    linseed.refuse("sobel in -o out --name", template, status=2)
    assert os.listdir() == ["in"]


def test_no_files_name_leads_out_of_the_folder(linseed):
    save("in/...png", format="PNG")
    assert "../1" in linseed.refuse("sobel in -o out --name {name}/{n}", status=2)
    assert "folder" in linseed.refuse("sobel in/...png -o out.png --name {n}", status=2)


def test_shards_agree_on_names_even_if_a_broken_file_is_replaced(linseed):
    for number in range(6):
        save(f"in/{number}.png", noise(20 - number))
    words = "sobel in ./in/2.png --name {width}-{n} --resume -o"
    linseed(words, "whole")
    os.truncate("in/1.png", 20)
    linseed(words, "parts --shard 0/2")
    save("in/1.png", noise(19))
    linseed(words, "parts --shard 1/2")
    assert files_in("parts") == files_in("whole") and len(files_in("whole")) == 6


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        (["*.jpg"], "a.png raw/c.png trip/raw/d.png"),
        (["raw"], "a.png trip/b.jpg"),
        (["raw/", "a.*"], "trip/b.jpg"),
        (["trip/raw/*"], "a.png raw/c.png trip/b.jpg"),
        (["./in/raw"], "a.png trip/b.jpg trip/raw/d.png"),
    ],
)
def test_excluded_files_and_folders_are_left_out(linseed, patterns, left):
    for name in ("a.png", "trip/b.jpg", "raw/c.png", "trip/raw/d.png"):
        save(f"in/{name}", noise(4, 4))
    linseed("sobel in --recursive -o out", *(f"--exclude {pattern}" for pattern in patterns))
    assert files_in("out") == left.split()


def test_named_files_can_be_excluded_too(linseed):
    linseed("sobel", save("a.png"), save("b.png"), "--exclude b* -o out")
    assert files_in("out") == ["a.png"]


@pytest.mark.parametrize("output", ["out", "in"])
def test_times_are_kept_only_on_request(linseed, output):
    os.utime(save("in/a.png"), ns=(1, NOON * 10**9 + 123000))
    linseed("sobel in --keep-times --overwrite -o", output)
    assert Path(output, "a.png").stat().st_mtime_ns == NOON * 10**9 + 123000
    linseed("sobel in -o other")
    assert Path("other/a.png").stat().st_mtime > NOON + 1
