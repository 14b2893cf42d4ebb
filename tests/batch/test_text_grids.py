"""Text charts, in and out."""

import os
import pty
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read_like, save, write_png
from PIL import Image
from scipy import ndimage

CHART = "0 1 1 1 1\n1 1 1 1 1\n1 1 1 1 0\n"
RECIPE = "distance --border ignore"
RESULT = "0 1 2 2.2361 2\n1 1.4142 2.2361 1.4142 1\n2 2.2361 2 1 0\n"
SAME = {
    "windows": "\ufeff" + CHART.replace("\n", "\r\n") + "\x1a",
    "old mac": CHART.replace("\n", "\r"),
    "old mac, ended by another editor": CHART.replace("\n", "\r", 2),
    "every line end": "0 1 1 1 1\r1 1 1 1 1\r\r\n1 1 1 1 0\n",
    "long lines": CHART.replace(" ", " " * 600).replace("\n", "\r", 1),
    "aligned with tabs": "0\t\t1\t1\t1\t1\n1.0000000\t1\t1\t1\t1\n\t1\t\t1\t1\t1\t0\n",
    "tabs and empty sides": "\t5\t3\t\t\t\t\n"
    + "".join("\t" + row.replace(" ", "\t") + "\t\r\n" for row in CHART.splitlines()),
    "no last line end": CHART.strip(),
    "aligned": "\n  " + CHART.replace(" ", " \t\u00a0").replace("\n", "  \n\n"),
    "commas": CHART.replace(" ", ","),
    "commas and spaces": CHART.replace(" ", ", "),
    "semicolons": "sep=;\n" + CHART.replace(" ", ";").replace("\n", ";\n") + ";;;;;\n",
    "a separator for each row": "0 1 1 1 1\n1,1,1,1,1\n1;1;1;1;0\n",
    "an empty first column": ",,,,,\n,0,1,1,1,1\n,1,1,1,1,1\n,1,1,1,1,0\n",
    "decimal commas": CHART.replace(" ", ";").replace("0", "0,00").replace("1", "0,25"),
    "decimal commas and tabs": CHART.replace(" ", "\t").replace("1", "1.000,5"),
    "quoted": CHART.replace(" ", ",").replace("0", '"0"').replace("1", '"0,5"'),
    "any numbers": "# a comment\n-3 .5 1e-60 +7 255\n1. 2 3 4 5 # two\n1 1 1 1 0.0E+05\n",
    "rows and columns": "3 5\n" + CHART,
    "width and height": "5,3,,,\n" + CHART.replace(" ", ","),
    "sizes and range": "3 5 0 1\n" + CHART,
}
FAULTS = {
    "0 1 1\n\n0 1\n": "line 3, column 3: the row has 2 numbers, but line 1 has 3",
    "0 1\n0 1\n0 1 1 1\n": "line 3, column 3: the row has 4 numbers, but line 1 has 2",
    "1 1\n0 1 1\n": "line 2, column 3: the row has 3 numbers, but line 1 has 2",
    "0 1 1\r\n0 one 1\r\n": "line 2, column 2: 'one' is not a number",
    "mask\n0 1\n": "line 1, column 1: 'mask' is not a number",
    "0,1.2.3\n": "line 1, column 2: '1.2.3' is not a number",
    "0 1e\n": "line 1, column 2: '1e' is not a number",
    "0 - 1\n": "line 1, column 2: '-' is not a number",
    "0,1\n1,#N/A\n": "line 2, column 2: '#N/A' is not a number",
    ",20,30\n1,2,3\n": "line 1, column 1: the cell is empty",
    "\t20\t30\n1\t2\t3\n": "line 1, column 1: the cell is empty",
    "0,,1\n": "line 1, column 2: the cell is empty",
    "1,1,\n,1,1\n": "line 2, column 1: the cell is empty",
    "1\t1\t\n\t1\t1\n": "line 2, column 1: the cell is empty",
    "1\t\t0\t1\r\n1\t1\t\t0\r\n": "line 1, column 2: the cell is empty",
    "1\t1\t1\n1\t\t1\n": "line 2, column 2: the cell is empty",
    "0 1\r0 1\r\n0 x\n": "line 3, column 2: 'x' is not a number",
    "4 5\n" + CHART: "line 1, column 1: the size is given as 4 by 5, but the numbers below are 5",
    "1 " * 1000001: "line 1, column 1: a text chart has at most 1000000 numbers a side",
    "3,3,3\n3,3,3\n0,1,1\n0,1,1\n": "line 1, column 1: the row could be the size or numbers",
    "7\t1,234\n": "line 1, column 2: '1,234' could have decimals or thousands",
    "7;1.234\n": "line 1, column 2: '1.234' could have decimals or thousands",
    "1;12,34.5\n": "line 1, column 2: '12,34.5' is not a number",
    "1 1e40\n": "line 1, column 2: '1e40' is not a number",
    " \n": "the text chart has no numbers",
    "": "the text chart has no numbers",
}


def test_the_published_chart(linseed, corpus):
    charts = corpus.parent / "charts"
    linseed("distance --metric chamfer --decimals 0", charts / "diamonds.txt", "-o out.txt")

    expected = (charts / "diamonds-chamfer.txt").read_text().split()
    assert len(expected) == 1302
    assert Path("out.txt").read_text().split() == expected


def test_every_way_of_saving_a_chart_gives_the_same(linseed):
    Path("in").mkdir()
    for name, text in SAME.items():
        Path(f"in/{name}.txt").write_bytes(text.encode())
    Path("in/unicode text.txt").write_bytes(CHART.replace(" ", "\t").encode("utf-16"))

    linseed(RECIPE, "in -o out")

    results = {path.stem: path.read_text() for path in Path("out").iterdir()}
    assert results == dict.fromkeys([*SAME, "unicode text"], RESULT)


@pytest.mark.parametrize("text", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_by_line_and_column(linseed, text):
    Path("in.txt").write_bytes(text.encode())
    assert f"in.txt: {FAULTS[text]}" in linseed.refuse("distance in.txt -o out.txt")


@pytest.mark.parametrize("text", ["1\n1\n", "1 1\n1 1\n", "2 1\n1 1\n1 1\n", "1 1\n"])
def test_a_short_first_row_need_not_be_sizes(linseed, text):
    assert linseed.copy("- -o -", input=text.encode()).stdout.decode() == text


@pytest.mark.parametrize("text", ["3 3 3\n3 3 3\n0 1 1\n0 1 1\n", "2 1\n5 6\n"])
def test_the_way_out_of_an_ambiguous_first_row_works(linseed, text):
    line = linseed.refuse("distance - -o -", input=text.encode())
    sized = re.search("'(.*)' above", line)[1] + "\n" + text
    assert linseed.copy("- -o -", input=sized.encode()).stdout.decode() == text


@pytest.mark.parametrize(
    "text",
    [
        "1234 -0.5 1234567.5\n",
        "1.234e3,-.5,12345675E-1\n",
        '"1,234",\u22120.5,"1,234,567.50"\n',
        "1.234;-0,5;1.234.567,5\n",
        "1,234\t-0.5\t1234567.5\n",
        "1 234;-0,500;1\u00a0234\u00a0567,5\n",
        "1\u202f234\t-0,5\t1'234'567.5\n",
    ],
)
def test_numbers_keep_their_values(linseed, text):
    assert linseed.copy("- -o -", input=text.encode()).stdout == b"1234 -0.5 1234567.5\n"


def test_statistics_and_filters_get_the_values(linseed):
    Path("in.csv").write_text("10,20,30\n40,50,60\n70,80,90\n")
    assert linseed.json("stats in.csv")["files"][0]["channels"][0]["mean"] == 50
    assert linseed("box-blur --radius 1 in.csv -o -").stdout.split()[1].split(b",")[1] == b"50"


@pytest.mark.parametrize("decimals", [0, 1, 4, 5, 8])
def test_decimals_are_rounded_half_up(linseed, decimals):
    usual = [0, 0.5, 2.5, 0.25, 9.99999, 9999.5, 12345.678, 10000]
    numbers = np.array([[*usual, -1.75, -1.5, -1e-9, 3e9]], "f")
    Image.fromarray(numbers).save("in.tif")

    linseed.copy(f"in.tif --decimals {decimals} -o out.txt")

    scale = 10**decimals
    rounded = [np.floor(float(n) * scale + 0.5) / scale for n in numbers[0]]
    assert Path("out.txt").read_text() == " ".join(f"{n:.{decimals}f}" for n in rounded) + "\n"
    assert "0 to 8" in linseed.refuse("distance in.tif --decimals 9 -o other.txt", status=2)


def test_a_copy_keeps_every_value_and_distances_have_four_decimals(linseed):
    text = b"0.00001 0.00002 -0.123456 12.00005\n"
    assert linseed.copy("- -o -", input=text).stdout == text

    chance = np.random.default_rng(1)
    numbers = (chance.normal(size=(40, 50)) * 10.0 ** chance.integers(-30, 30, (40, 50))).astype(
        "f"
    )
    Image.fromarray(numbers).save("in.tif")
    linseed.copy("in.tif -o out.txt")
    assert np.array_equal(np.loadtxt("out.txt", "f"), numbers)

    done = linseed("distance --border ignore - -o -", input=b"0 1 1\n1 1 1\n")
    assert done.stdout == b"0 1 2\n1 1.4142 2.2361\n"


def test_no_number_has_needless_zeros(linseed):
    numbers = [[0.5, 20, -0.5, -20, -1e-6, 3e9, np.inf, np.nan]]
    Image.fromarray(np.array(numbers, "f")).save("in.tif")
    linseed.copy("in.tif -o out.txt")
    assert Path("out.txt").read_text() == "0.5 20 -0.5 -20 -0.000001 3000000000 inf nan\n"


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_the_extension_chooses_the_separator(linseed, extension, separator):
    Path("in.txt").write_text(CHART)
    linseed(RECIPE, f"in.txt -o out.{extension}")
    assert Path(f"out.{extension}").read_text() == RESULT.replace(" ", separator)


def test_a_large_chart_agrees_with_scipy(linseed):
    inside = np.random.default_rng(1).random((700, 900)) > 0.0001
    np.savetxt("in.txt", inside, "%d")

    linseed(RECIPE, "in.txt -o out.txt")

    assert np.abs(np.loadtxt("out.txt") - ndimage.distance_transform_edt(inside)).max() < 7e-5


@pytest.mark.parametrize(("separator", "decimals"), [(" ", 0), (",", 2)])
def test_long_rows_of_zeros_and_ones_keep_their_places(linseed, separator, decimals):
    cells = np.random.default_rng(2).choice([0, 1, 10], (40, 203), p=[0.49, 0.49, 0.02])
    cells[::3, 20:150] = 0
    np.savetxt("in.txt", cells, "%d", separator)
    np.savetxt("expected.txt", cells, f"%.{decimals}f")

    linseed.copy(f"in.txt --decimals {decimals} -o out.txt")

    assert Path("out.txt").read_text() == Path("expected.txt").read_text()


def test_a_chart_becomes_a_picture(linseed):
    Path("in.txt").write_text(CHART)
    distances = np.loadtxt(RESULT.splitlines())[..., None]

    linseed(RECIPE, "in.txt -o pixels.png")
    linseed(RECIPE, "in.txt -o floats.tif")
    linseed(RECIPE, "in.txt --scale fit -o fit.pgm")

    like = distances.astype(np.uint16)
    assert (read_like("pixels.png", like) == np.rint(distances)).all()
    assert np.abs(read_like("fit.pgm", like) / 65535 - distances / 5**0.5).max() < 1e-4
    with Image.open("floats.tif") as floats:
        assert np.abs(np.array(floats) - distances[..., 0]).max() < 1e-4


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_picture_becomes_a_chart_with_the_same_pixels_inside(linseed, channels, dtype):
    pixels = noise(200, 150, channels, dtype)
    write_png("in.png", pixels)

    linseed("distance --threshold 0.1 in.png -o out.txt")
    linseed("distance --threshold 0.1 --scale pixels in.png -o out.png")

    chart = np.loadtxt("out.txt")
    assert (np.rint(chart) == read_like("out.png", pixels)[..., 0]).all()
    assert 1.4142 in chart


def test_a_folder_offers_its_charts_only_to_distance(linseed):
    save("in/photo.png")
    Path("in/chart.txt").write_text(CHART)
    Path("in/notes.txt").write_text("Taken in May")
    Path("in/count.log").write_text("12")

    linseed("distance in -o measured")
    linseed("sobel in -o drawn")

    assert sorted(os.listdir("measured")) == ["chart.txt", "photo.png"]
    assert os.listdir("drawn") == ["photo.png"]


@pytest.mark.parametrize("command", ["distance -o out.png", "stats", "bench distance"])
def test_a_files_name_says_whether_it_is_a_chart(linseed, command):
    Path("in.png").write_text("404")
    Path("in.txt").write_text("mask\n0 1\n")
    assert "not a JPEG" in linseed.refuse(command, "in.png")
    assert "line 1, column 1" in linseed.refuse(command, "in.txt")


def test_a_chart_may_go_to_a_terminal(linseed):
    Path("in.txt").write_text(CHART)
    screen, terminal = pty.openpty()

    assert linseed.start(RECIPE, "in.txt -o -", stdout=terminal).wait() == 0

    assert os.read(screen, 1000).decode().split() == RESULT.split()
    os.close(screen)
    os.close(terminal)


def test_a_chart_that_does_not_fit_leaves_no_file(linseed):
    np.savetxt("in.txt", np.ones((600, 600)), "%d")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300000, 300000))

    assert "File too large" in linseed.refuse("distance in.txt -o out.txt", preexec_fn=limit)
