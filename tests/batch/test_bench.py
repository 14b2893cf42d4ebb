"""linseed bench on the processor, and its reports. test_gpus.py has what needs a driver."""

import csv
import io
import json
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from pictures import noise, save
from PIL import Image

QUICK = "--device serial --device cpu --runs 2"
# As the first release wrote it.
OLD_REPORT = {
    "format": 1,
    "version": "0.1.0",
    "threads": 8,
    "results": [
        {"recipe": "sobel", "device": device, "description": description, "runs": 5}
        | {"width": side, "height": side, "median_ms": ms, "min_ms": ms / 2, "max_ms": ms * 2}
        for device, description, side, ms in [
            ("cpu", "8 threads", 100, 1.0),
            ("cuda:0", "A card", 100, 10.0),
            ("cpu", "8 threads", 1000, 100.0),
            ("cuda:0", "A card", 1000, 10.0),
        ]
    ],
}


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def read_csv(done):
    return list(csv.DictReader(io.StringIO(done.stdout.decode())))


def write_report(content):
    path = Path("report.json")
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def altered(**members):
    return OLD_REPORT | {"results": [OLD_REPORT["results"][0] | members]}


def test_bench_times_each_size_on_each_device(linseed):
    words = "bench gaussian-blur --sigma 2 then sobel --runs 3 --sizes 64x48,10000"
    results = linseed.json(words, "--device serial --device cpu")["results"]
    assert [(r["device"], r["width"], r["height"]) for r in results] == [
        ("serial", 64, 48),
        ("cpu", 64, 48),
        ("serial", 100, 100),
        ("cpu", 100, 100),
    ]
    for result in results:
        assert result["recipe"] == "gaussian-blur --sigma 2 then sobel" and result["runs"] == 3
        assert 0 < result["min_ms"] <= result["median_ms"] <= result["max_ms"]
        assert "kernel_ms" not in result


def test_bench_takes_a_file_at_its_own_size_or_others(linseed):
    save("in.png", noise(48, 32))
    table = (
        linseed("bench sobel in.png --runs 1 --device serial --device cpu")
        .stdout.decode()
        .splitlines()
    )
    assert [line.split()[:2] for line in table[3:5]] == [["48x32", "serial"], ["48x32", "cpu"]]
    results = linseed.json("bench sobel in.png --device auto --sizes 500x3,7x7")["results"]
    assert [(r["device"], r["width"]) for r in results] == [("cpu", 500), ("cpu", 7)]
    assert "missing.png" in linseed.refuse("bench sobel missing.png")


def test_every_result_names_its_machine_and_its_agreement(linseed):
    serial, cpu = linseed.json("bench oil-paint --sizes 80x60 --threads 3", QUICK)["results"]
    assert (serial["compared_with"], cpu["compared_with"]) == ("cpu", "serial")
    assert cpu["speed_up"] == pytest.approx(serial["median_ms"] / cpu["median_ms"])
    for result in serial, cpu:
        assert (result["compared"], result["differing"]) == (80 * 60 * 3, 0)
        assert (result["threads"], result["kind"], result["estimate"]) == (3, "processor", False)
        assert result["version"] and result["description"]
        assert result["megapixels_per_second"] == pytest.approx(4.8 / result["median_ms"])


def test_slow_work_is_marked_as_an_estimate_everywhere(linseed):
    words = "bench oil-paint --radius 9 --sizes 2000x2000 --device serial --longest 0.01 --runs 1"
    report = write_report(linseed(words, "--json").stdout)
    (result,) = json.loads(report.read_text())["results"]
    assert result["estimate"] and result["crop_width"] * result["crop_height"] < 1000000
    assert linseed("bench --plot a.svg --from", report).stdout.split(b"\n")[3].count(b"~") == 2
    assert "estimate" in svg_texts("a.svg")
    assert read_csv(linseed("bench --csv --from", report))[0]["estimate"] == "true"


def test_statistics_and_a_single_row_can_be_timed(linseed):
    results = linseed.json("bench stats --sizes 100000x1", QUICK)["results"]
    assert [(r["recipe"], r["width"], r["height"], r["differing"]) for r in results] == [
        ("stats", 100000, 1, 0)
    ] * 2


def test_the_tables_columns_line_up(linseed):
    heading, *rows = linseed("bench sobel --sizes 9x9,300x200", QUICK).stdout.splitlines()[2:7]
    assert {row.index(b"same as") for row in rows} == {heading.index(b"result")}
    assert {row.index(b"%") for row in rows} == {heading.index(b"spread") + 5}


def test_json_reads_back_whole_and_csv_says_the_same(linseed):
    report = write_report(linseed("bench sobel --sizes 1000,9000 --json", QUICK).stdout)
    saved = json.loads(report.read_text())
    again = linseed.json("bench --from", report)
    assert again["results"] == [pytest.approx(result) for result in saved["results"]]
    rows = read_csv(linseed("bench --csv --from", report))
    for row, result in zip(rows, saved["results"], strict=True):
        assert {key for key, cell in row.items() if cell} == set(result)
        assert (row["device"], int(row["width"])) == (result["device"], result["width"])
        assert float(row["median_ms"]) == pytest.approx(result["median_ms"])


def test_a_round_number_with_an_exponent_is_json(linseed):
    name = '\\" 1e-08.0 \\'
    report = write_report(altered(min_ms=1e-8, image=name))
    (result,) = linseed.json("bench --from", report)["results"]
    assert (result["min_ms"], result["image"]) == (1e-8, name)


def test_reports_merge_in_order_of_size(linseed):
    for size in (9000, 100, 1000):
        Path(f"{size}.json").write_bytes(
            linseed(f"bench sobel --json --sizes {size}", QUICK).stdout
        )
    merged = linseed.json("bench --from 9000.json 100.json 1000.json --plot sizes.svg")
    assert [result["width"] for result in merged["results"]] == [10, 10, 32, 32, 95, 95]
    assert [line["device"] for line in merged["growth"]] == ["serial", "cpu"]
    assert {"Image size (pixels, logarithmic)", "serial", "cpu"} <= set(svg_texts("sizes.svg"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_of_the_first_release_gives_slopes_and_the_crossover(linseed, encoding):
    report = write_report(json.dumps(OLD_REPORT).encode(encoding))
    merged = linseed.json("bench --plot a.svg --from", report)
    cpu, gpu = merged["growth"]
    assert (cpu["slope"], gpu["slope"]) == pytest.approx((1, 0))
    assert (gpu["overtakes_cpu"], gpu["crossover_pixels"]) == ("at", 100000)
    assert merged["results"][0]["threads"] == 8
    assert {"slope 1.00", "overtakes cpu at 0.100 MP"} <= set(svg_texts("a.svg"))


def test_a_plots_notes_explain_only_what_it_shows(linseed):
    def notes(*results):
        report = write_report(OLD_REPORT | {"results": results})
        table = linseed("bench --plot a.svg --from", report).stdout.decode()
        topics = ("Spread", "Speed-up", "overlap", "slope of", "Kernel time", "8 threads")
        plot = " ".join(svg_texts("a.svg"))
        assert "Spread" in table and "overlap" in table
        return {topic for topic in topics if topic in plot}

    phases = {"upload_ms": 1, "kernel_ms": 1, "download_ms": 1}
    cpu, gpu, large_cpu, large_gpu = OLD_REPORT["results"]
    assert notes(cpu, gpu | phases) == {"Speed-up", "overlap", "8 threads"}
    assert notes(cpu, gpu | phases, large_cpu, large_gpu) == {"8 threads"}
    assert notes(cpu, gpu | phases | {"block": 64}, large_cpu) == {"Kernel time"}


def test_reports_from_different_machines_are_kept_apart(linseed):
    Path("other.json").write_text(json.dumps(OLD_REPORT | {"threads": 2}))
    merged = linseed.json("bench --from other.json", write_report(OLD_REPORT))
    labels = [line["label"] for line in merged["growth"]]
    assert labels == ["cpu [A]", "cuda:0 [A]", "cpu [B]", "cuda:0 [B]"]


WHOLE = json.dumps(OLD_REPORT).encode()
DAMAGE = {
    "is empty": b"",
    "ends early": WHOLE[:-20],
    "a file of its own": WHOLE + b"\n" + WHOLE,
    "nested too deeply": b'{"a":' + b"[" * 100000,
    "is damaged": WHOLE.replace(b'"runs":', b'"runs"'),
    "not text": b"\x89PNG\0\0",
    "save one with --json": b"recipe,device\nsobel,cpu\n",
    "larger than 16 MiB": b" " * (17 << 20),
    "needs a newer Linseed": OLD_REPORT | {"format": 2},
    '"format" is not 1': {"results": []},
    'no list "results"': {"format": 1, "files": []},
    "holds no results": {"format": 1, "results": []},
    "no more than 2000": OLD_REPORT | {"results": OLD_REPORT["results"] * 501},
    "not an object": OLD_REPORT | {"results": [3]},
    '"median_ms" is missing': altered(median_ms=None),
    '"median_ms" must be a number': altered(median_ms="1,5"),
    '"max_ms" must be a number': altered(max_ms=1e300),
    '"width" must be a whole': altered(width=-4),
    '"device" must be a short text': altered(device=["cpu"]),
    '"upload_ms" is missing': altered(kernel_ms=1),
    "does not lie between": altered(median_ms=50),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_report_is_refused_with_its_name_and_the_cause(linseed, cause):
    line = linseed.refuse("bench --plot a.svg --from", write_report(DAMAGE[cause]))
    assert line.startswith("linseed: report.json: ") and cause in line


@pytest.mark.parametrize("name", ["=1+1,\"<b>&'.png", "-2\x1b\n<x.png", "@写真.png"])
def test_a_files_name_stays_text_in_every_format(linseed, name):
    save(name, noise(20, 20))
    shown = name.replace("\x1b", " ").replace("\n", " ")
    report = write_report(
        linseed("bench sobel --json --plot a.svg", QUICK, "--", Path(name)).stdout
    )
    assert json.loads(report.read_text())["results"][0]["image"] == shown
    assert f"sobel, on “{shown}”" in svg_texts("a.svg")
    assert read_csv(linseed("bench --csv --from", report))[0]["image"] == "'" + shown


@pytest.mark.parametrize("name", ["a.png", "a.SVG"])
def test_a_plot_replaces_an_earlier_plot_and_nothing_else(linseed, name):
    words = ["bench --plot", name, "--from", write_report(OLD_REPORT)]
    linseed(*words)
    linseed(*words)
    if name.endswith("png"):
        Image.open(name).verify()
        assert len(Image.open(name).getcolors(1 << 16)) > 100
    Path(name).write_bytes(Path(save("photo.png")).read_bytes())
    assert "not an earlier plot" in linseed.refuse(*words, status=2)


def test_blocks_with_no_gpu_are_explained(linseed):
    (line,) = linseed("bench sobel --sizes 9x9 --blocks 64", QUICK).lines
    assert "only CUDA and OpenCL" in line


def test_work_that_a_device_cannot_do_is_listed_and_fails(linseed):
    done = linseed("bench gaussian-blur --sigma 9 --device cpu --memory 1K --json", status=1)
    report = json.loads(done.stdout)
    assert report["results"] == [] and "memory" in report["untimed"][0]["problem"]
    assert "cpu was not timed" in done.lines[0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sobel --blocks 0", "--blocks"),
        ("sobel --blocks 8x", "'8x'"),
        ("sobel --sizes 5,,6", "--sizes"),
        ("sobel --sizes 2sweep", "'2sweep'"),
        ("sobel --blocks 8,sweep0", "'sweep0'"),
        ("sobel --longest 0", "--longest"),
        ("sobel --longest 1,5", "'1,5'"),
        ("sobel --json --csv", "not both"),
        ("sobel --plot a.pdf", ".svg"),
        ("sobel --device abacus", "abacus"),
        ("sobel --from a.json", "no filter"),
        ("--from a.json --runs 3", "no --runs"),
        ("--from", "needs a value"),
        ("sobel then stats", "stats"),
        ("stats --radius 3", "--radius"),
    ],
)
def test_wrong_usage_is_explained(linseed, words, cause):
    assert cause in linseed.refuse("bench", words, status=2)
