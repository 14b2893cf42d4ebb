"""A locale changes the messages, and neither pixels nor numbers."""

import json
import os
import re
import unicodedata
from pathlib import Path

import pytest
from pictures import noise, save

RECIPE = "gaussian-blur --sigma 1.5 then sobel --gain 0.75 then oil-paint --radius 7.5%"


@pytest.fixture
def german(linseed, german_locale):
    save("in.png", noise())
    return lambda *words, **options: linseed(*words, env=os.environ | german_locale, **options)


def test_the_commands_and_the_librarys_messages_are_german(german, in_german):
    text = " ".join(german("oil-paint --help").stdout.decode().split())
    assert in_german("Print the version") in text
    assert in_german("How far a dab of paint reaches") in text


def test_the_pixels_are_the_same(linseed, german):
    linseed(RECIPE, "in.png -o plain.png")
    german(RECIPE, "in.png -o german.png")
    assert Path("german.png").read_bytes() == Path("plain.png").read_bytes()


@pytest.mark.parametrize("number", ["1,5", "0,5%", ",5", "2,5px"])
def test_a_decimal_comma_is_explained(german, in_german, number):
    message = in_german('--%s takes numbers with a decimal point and no comma, not "%s"')
    (line,) = german("gaussian-blur --sigma", number, "in.png -o out.png", status=2).lines
    assert line == "linseed: " + message % ("sigma", number)


def test_a_report_has_the_same_recipe_and_plain_numbers(german):
    report = json.loads(german(RECIPE, "in.png -o out.png --report -").stdout)
    assert report["recipe"] == RECIPE


@pytest.mark.parametrize(
    "words", ["bench sobel --gain 0.5 --sizes 64x64 --runs 1 --device cpu", "sobel . -o ../out"]
)
def test_printed_figures_have_a_decimal_point(german, words):
    done = german(words)
    text = (done.stdout + done.stderr).decode()
    assert re.search(r"\d\.\d", text)
    assert not re.search(r"\d,\d", text)


def test_help_keeps_its_columns_in_wide_letters(linseed):
    presets = Path(os.environ["XDG_CONFIG_HOME"], "linseed/presets")
    presets.mkdir(parents=True)
    (presets / "油彩.linseed").write_text("油絵の具、" * 30)
    lines = linseed("run --help").stdout.decode().splitlines()

    def columns(text):
        return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)

    (first,) = (line for line in lines if line.startswith("  油彩"))
    assert columns(re.match(r" +油彩 +", first)[0]) == 26
    assert max(columns(line) for line in lines if "具" in line) <= 100
    assert not any(line.strip().startswith("、") for line in lines)
    assert "".join(map(str.strip, lines)).count("油絵の具、") == 30
