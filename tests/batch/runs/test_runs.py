"""Folders, lists and shards, and that nothing is lost."""

import base64
import json
import os
import pty
import re
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import files_in
from pictures import noise, read, save
from waiting import wait_for

TREE = ["a.png", "b.jpg", "trip/c.png", "trip/day 2/d.tif"]
# Slow enough that a run is always caught with files under way.
SLOW = "oil-paint --radius 127 --device serial"


def load_report(path="report.json"):
    return json.loads(Path(path).read_bytes())


@pytest.fixture
def tree(linseed):
    for name in TREE:
        save(f"in/{name}")
    Path("in/notes.txt").write_text("BM is how this starts")
    Path("in/._b.jpg").write_bytes(b"\0\5\x16\7 resource fork")
    Path("in/trip/clip.mov").write_bytes(b"\0\0\0\x14ftypqt  ")
    os.mkfifo("in/pipe.png")


def test_folders_keep_their_structure_and_other_files_are_counted(linseed, tree):
    *progress, summary = linseed("sobel in --recursive -o out/new").lines
    assert files_in("out/new") == TREE
    assert [line.split()[1] for line in progress] == ["[1/4]", "[2/4]", "[3/4]", "[4/4]"]
    assert "4 written" in summary and "4 passed over" in summary


def test_subfolders_need_recursive(linseed, tree):
    assert "1 subfolder left out" in linseed("sobel in -o out").lines[-1]
    assert files_in("out") == TREE[:2]


def test_links_are_followed_but_not_in_circles(linseed):
    save("elsewhere/a.png")
    os.mkdir("in")
    os.symlink("../elsewhere", "in/linked")
    os.symlink("../in", "elsewhere/back")
    linseed("sobel in --recursive -o out")
    assert files_in("out") == ["linked/a.png"]


@pytest.mark.parametrize("output", ["plain", "dotted.png/", "existing.png"])
def test_an_output_is_a_folder_by_its_form_or_by_being_one(linseed, output):
    os.mkdir("existing.png")
    linseed("sobel", save("a.png"), "-o", output)
    assert files_in(output) == ["a.png"]


def test_an_output_inside_the_input_is_not_read_back(linseed, tree):
    for _ in range(2):
        linseed("sobel in --recursive -o in/trip/../out --overwrite")
    assert files_in("in/out") == TREE


def test_a_dry_run_lists_the_work_and_writes_nothing(linseed, tree):
    done = linseed("sobel in --format webp --dry-run -o out")
    assert done.stdout == b"in/a.png -> out/a.webp\nin/b.jpg -> out/b.webp\n"
    assert os.listdir() == ["in"]


def test_an_existing_output_is_replaced_only_on_request(linseed):
    save("in.png", noise())
    Path("out.png").write_text("precious")
    assert "--overwrite" in linseed.refuse("sobel in.png -o out.png")
    assert "--overwrite" in linseed.refuse("sobel in.png -o in.png")
    assert "1 skipped" in linseed.refuse("sobel in.png -o out.png --skip-existing", status=0)
    linseed.copy("in.png -o out.png --overwrite")
    assert np.array_equal(read("out.png"), noise())


def test_overwriting_the_input_is_safe_and_keeps_its_mode(linseed):
    save("in/a.png", noise(300, 900)).chmod(0o644)
    linseed("gaussian-blur in/a.png -o expected.png", umask=0o027)
    os.chmod("in/a.png", 0o600)
    linseed("gaussian-blur in -o in --overwrite")
    assert np.array_equal(read("in/a.png"), read("expected.png"))
    assert [os.stat(p).st_mode & 0o777 for p in ("in/a.png", "expected.png")] == [0o600, 0o640]
    assert os.listdir("in") == ["a.png"]


def test_overwriting_a_link_leaves_what_it_points_to(linseed):
    original = save("in.png").read_bytes()
    os.symlink("in.png", "out.png")
    linseed("sobel in.png -o out.png --overwrite")
    assert Path("in.png").read_bytes() == original != Path("out.png").read_bytes()


@pytest.mark.parametrize("flags", ["", "--overwrite", "--skip-existing", "--shard 0/3"])
@pytest.mark.parametrize("names", [["a/x.png", "a/x.tif"], ["a/x.jpg", "b/x.jpg"]])
def test_two_inputs_for_one_output_are_refused_before_any_work(linseed, names, flags):
    inputs = [save(name) for name in ["a/first.png", *names]]
    line = linseed.refuse("sobel", *inputs, flags, "--format jpg -o out", status=2)
    assert all(name in line for name in [*names, "out/x.jpg"])


def test_a_result_never_replaces_another_input(linseed):
    save("top/sub/x.png")
    save("top/sub/sub/x.png")
    line = linseed.refuse("sobel top/sub --recursive -o top --overwrite", status=2)
    assert "would replace the input top/sub/x.png" in line


@pytest.mark.parametrize("named", ["top/sub/x.png", "first.png"])
def test_no_result_replaces_a_link_that_another_input_is_read_through(linseed, named):
    save("new/sub/x.png")
    os.makedirs("top/sub")
    os.symlink(save("original.png").resolve(), "top/sub/x.png")
    os.symlink("top/sub/x.png", "first.png")
    line = linseed.refuse("sobel new", named, "--recursive -o top --overwrite", status=2)
    assert f"the result of new/sub/x.png would replace the input {named}" in line


def test_in_place_a_link_to_another_input_stays_a_link(linseed):
    linseed("noise", save("in/b.png"), "-o once.png")
    os.symlink("b.png", "in/a.png")
    os.symlink("a.png", "in/c.png")
    assert "1 written" in linseed("noise in -o in --overwrite").lines[-1]
    assert Path("in/c.png").read_bytes() == Path("once.png").read_bytes()
    assert Path("in/a.png").is_symlink() and Path("in/c.png").is_symlink()


def test_a_file_is_not_replaced_while_it_is_read_through_a_link(linseed):
    os.symlink(save("in/a.png"), "b.png")
    line = linseed.refuse("sobel in b.png -o in --overwrite", status=2)
    assert "would replace the input b.png" in line


def test_hard_links_and_an_inputs_own_link_may_be_replaced(linseed):
    os.link(save("in/a.png"), "in/b.png")
    os.symlink(save("original.png").resolve(), "in/c.png")
    assert "3 written" in linseed("sobel in -o in --overwrite").lines[-1]


def test_a_file_named_twice_is_filtered_once(linseed):
    assert "1 written" in linseed("sobel", save("a.png"), "./a.png -o out").lines[-1]


def test_a_folder_with_two_names_is_filtered_in_place_once(linseed):
    linseed("noise", save("in/2024/a.png"), "-o once.png")
    os.symlink("2024", "in/latest")
    assert "1 written" in linseed("noise in --recursive -o in --overwrite").lines[-1]
    assert Path("in/2024/a.png").read_bytes() == Path("once.png").read_bytes()


def test_two_names_for_one_output_never_cost_a_result(linseed):
    save("in/a/x.png")
    save("in/b/x.png", noise())
    os.mkdir("out")
    os.symlink("a", "out/b")
    words = "sobel in --recursive -o out --overwrite --jobs 1"
    assert "another name" in linseed(words, status=1).lines[1]
    assert read("out/a/x.png").shape == read("in/a/x.png").shape
    assert "both" in linseed.refuse(words, status=2)


def test_hidden_folders_wastebaskets_and_previews_are_left_out_unless_named(linseed):
    folders = ["@eaDir/a.png", "#recycle", ".Trash-1000", "x/.AppleDouble", "$Recycle.Bin"]
    for folder in [*folders, "#1 hits", "@home"]:
        save(f"in/{folder}/a.png", noise(4, 4))
    save("in/.trashed-17-a.png")
    assert "5 hidden" in linseed("sobel in --recursive -o out").lines[-1]
    assert files_in("out") == ["#1 hits/a.png", "@home/a.png"]
    assert "1 written" in linseed("sobel in/#recycle -o found").lines[-1]


def test_a_picture_in_a_format_that_is_not_read_is_named(linseed):
    save("in/a.png")
    save("in/b.tga")
    Path("in/notes.txt").write_text("No picture")
    (line,) = linseed("sobel in -o out --quiet --report report.json").lines
    assert "in/b.tga" in line and "TGA" in line and line in linseed("stats in").lines
    report = load_report()
    assert report["unread"] == [{"input": "in/b.tga", "kind": "TGA"}] and report["passed_over"] == 1


@pytest.mark.parametrize(
    ("source", "old", "expected"),
    [
        (0o600, None, 0o600),
        (0o640, None, 0o640),
        (0o444, None, 0o644),
        (0o777, None, 0o644),
        (0o600, 0o644, 0o600),
        (0o644, 0o640, 0o640),
        (0o644, 0o444, 0o444),
    ],
)
def test_no_more_may_read_an_output_than_its_input_or_the_old_file(linseed, source, old, expected):
    save("in.png").chmod(source)
    if old:
        save("out.png").chmod(old)
    linseed("sobel in.png -o out.png --overwrite", umask=0o022)
    assert os.stat("out.png").st_mode & 0o777 == expected


def test_standard_input_is_as_private_as_the_file_behind_it(linseed):
    save("in.png").chmod(0o600)
    with open("in.png") as file:
        linseed("sobel - -o a.png", stdin=file, umask=0o022)
    linseed("sobel - -o b.png", input=Path("in.png").read_bytes(), umask=0o022)
    assert [os.stat(name).st_mode & 0o777 for name in ("a.png", "b.png")] == [0o600, 0o644]


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file to any group")
def test_a_groups_right_to_read_does_not_pass_to_another_group(linseed):
    save("in.png").chmod(0o640)
    os.chown("in.png", 0, 4321)
    linseed("sobel in.png -o out.png", umask=0o022)
    linseed("sobel in.png -o in.png --overwrite")
    assert [os.stat(name).st_mode & 0o777 for name in ("out.png", "in.png")] == [0o600, 0o640]


def test_a_run_into_its_own_folder_resumes(linseed):
    linseed("sobel", save("in/a.tif"), "-o in --format png")
    save("in/b.tif")
    linseed.refuse("sobel in -o in --format png --overwrite", status=2)
    summary = linseed("sobel in -o in --format png --skip-existing").lines[-1]
    assert "1 written" in summary and "1 skipped" in summary


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp", "avif", "gif", "ppm"])
@pytest.mark.parametrize("missing", [1, 3000])
def test_a_full_disk_leaves_the_original_and_no_stub(linseed, extension, missing):
    name = f"in.{extension}"
    linseed.copy(save("source.jpg", noise(96, 96)), "-o", name)
    linseed.copy(name, f"-o whole.{extension}")
    room = os.path.getsize(f"whole.{extension}") - missing

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    for output in (f"new.{extension}", name):
        line = linseed.refuse(
            "gaussian-blur --sigma 0", name, "--overwrite -o", output, preexec_fn=limit
        )
        assert line.endswith(f"cannot write {output}: File too large")


def test_an_output_that_cannot_be_made_is_named(linseed):
    save("in.png")
    os.mkfifo("pipe.png")
    assert "in.png/out.png: Not a directory" in linseed.refuse("sobel in.png -o in.png/out.png")
    assert "not a plain file" in linseed.refuse("sobel in.png -o pipe.png --overwrite")


def start_slow_run(linseed, *flags):
    save("in/a.png", noise(4, 4))
    save("in/b.png", noise(1000, 1000))
    save("in/c.png", noise(4, 4))
    process = linseed.start_stoppable(SLOW, "in -o out --jobs 1", *flags)
    process.stderr.readline()
    wait_for(lambda: len(files_in("out")) == 2)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_cleans_up_and_reports(linseed, number):
    process = start_slow_run(linseed, "--report report.json")
    process.send_signal(number)
    assert b"2 not done" in process.communicate()[1]
    assert process.returncode == -number
    assert files_in("out") == ["a.png"]
    assert [file["outcome"] for file in load_report()["files"]] == ["written", "pending", "pending"]


def test_a_killed_run_leaves_no_final_name_and_resumes(linseed):
    process = start_slow_run(linseed)
    process.kill()
    process.communicate()
    leftover, finished = files_in("out")
    assert leftover.startswith(".") and finished == "a.png"
    assert "1 written" in linseed("sobel out -o elsewhere").lines[-1]

    before = os.stat("out/a.png")
    linseed.copy("in -o out --skip-existing")
    assert files_in("out") == ["a.png", "b.png", "c.png"]
    assert os.stat("out/a.png").st_ino == before.st_ino
    assert np.array_equal(read("out/b.png"), read("in/b.png"))


def test_an_output_that_appears_during_the_run_is_not_replaced(linseed):
    save("in.png", noise(90, 90))
    process = linseed.start(SLOW, "in.png -o out/a.png", stderr=subprocess.PIPE)
    wait_for(lambda: files_in("out"))
    with open("out/a.png", "x") as file:
        file.write("precious")
    assert b"exists" in process.communicate()[1]
    assert Path("out/a.png").read_text() == "precious" and files_in("out") == ["a.png"]


NAMES = [
    "Größe/写真 (1) 🎨.png",
    "a[1].png",
    "x.png[1].png",
    "-a.png",
    "a%d 100%s%n.png",
    "a,b.png",
    "quote\"'\\.png",
    "line\nend\x1f.png",
    "\x1b[31mred\x9b\u202e.png",
    os.fsdecode(b"latin-\xe9.png"),
    "n" * 251 + ".png",
]


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_any_name_works_and_stays_text(linseed, locale):
    for name in NAMES:
        save(f"in/{name}", noise(8, 8), format="PNG")
    environment = {**os.environ, "LC_ALL": locale}
    done = linseed("sobel in --recursive -o out --report report.json", env=environment)
    assert files_in("out") == sorted(NAMES)

    printed = done.stderr.decode()
    assert len(done.lines) == len(NAMES) + 1 and not re.search("[\x1b\x1f\x9b\u202e]", printed)
    assert "写真 (1) 🎨" in printed and "latin-\\xe9" in printed
    reported = [
        os.fsdecode(base64.b64decode(file["input_base64"]))
        if "input_base64" in file
        else file["input"]
        for file in load_report()["files"]
    ]
    assert sorted(reported) == sorted(f"in/{name}" for name in NAMES)


def test_the_report_gives_each_files_outcome_device_and_times(linseed, tree):
    Path("in/c.png").touch()
    save("out/b.jpg")
    for _ in range(2):
        Path("out/a.png").unlink(missing_ok=True)
        linseed(
            "sobel --gain 2 in -o out --skip-existing --device cpu --report report.json", status=1
        )
    report = load_report()
    written, skipped, failed = report["files"]
    counts = [report[key] for key in ("format", "written", "skipped", "failed", "passed_over")]
    assert counts == [1, 1, 1, 1, 3] and report["recipe"] == "sobel --gain 2"
    keys = ("input", "output", "outcome", "device", "width", "height", "frames")
    assert [written[key] for key in keys] == ["in/a.png", "out/a.png", "written", "cpu", 96, 64, 1]
    assert 0 < written["read_ms"] + written["filter_ms"] < written["total_ms"]
    assert skipped["outcome"] == "skipped"
    assert (failed["outcome"], failed["error"]) == ("failed", "the file is empty")


@pytest.mark.parametrize("name, shared", [("/dev/stdout", 1), ("log", 1), ("/dev/stderr", 0)])
def test_a_report_joins_the_messages_in_a_log(linseed, name, shared):
    save("in.png")
    with open("log", "w") as log:
        print("earlier words", file=log, flush=True)
        words = f"sobel in.png -o out.png --report {name}"
        assert linseed.start(words, stdout=log if shared else None, stderr=log).wait() == 0
    text = Path("log").read_text()
    assert text.startswith("earlier words")
    assert json.JSONDecoder().raw_decode(text, text.index("{"))[0]["written"] == 1


def test_standard_output_takes_the_image_or_the_report_by_any_name(linseed):
    save("in.png")
    assert "both" in linseed.refuse("sobel in.png -o - --report /dev/stdout", status=2)
    discarded = linseed.start("sobel in.png -o - --report /dev/null", stdout=subprocess.DEVNULL)
    assert discarded.wait() == 0


def test_a_report_replaces_only_an_earlier_report(linseed):
    save("in.png")
    Path("notes.txt").write_text("precious")
    assert "notes.txt" in linseed.refuse("sobel in.png -o out --report notes.txt", status=2)
    assert "Not a directory" in linseed.refuse("sobel in.png -o out --report in.png/report.json")


@pytest.mark.parametrize("name", ["pipe", "link"])
def test_a_report_goes_into_a_pipe(linseed, name):
    os.mkfifo("pipe")
    os.symlink("pipe", "link")
    pipe = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    linseed("sobel", save("in.png"), "-o out.png --report", name)
    assert json.loads(os.read(pipe, 10000))["written"] == 1
    os.close(pipe)
    assert Path("link").is_symlink() and Path("pipe").is_fifo()


LISTS = {
    "lines": "a b.png\nGröße.png".encode(),
    "windows": "\ufeffa b.png\r\n\r\nGröße.png\r\n \r\n".encode(),
    "powershell": "a b.png\r\nGröße.png\r\n".encode("utf-16"),
    "spaces": "  a b.png \nGröße.png\t\n".encode(),
    "quoted": '"a b.png"\r\n"Größe.png"\r\n'.encode(),
    "print0": "a b.png\0Größe.png\0".encode(),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_of_inputs_reads_the_same_however_it_was_saved(linseed, kind):
    for name in ("a b.png", "Größe.png", "named.png"):
        save(name)
    Path("list.txt").write_bytes(LISTS[kind])
    linseed("sobel named.png --files-from list.txt -o file")
    linseed("sobel --files-from - -o piped", input=LISTS[kind])
    assert files_in("piped") == ["Größe.png", "a b.png"]
    assert files_in("file") == ["Größe.png", "a b.png", "named.png"]


def test_a_missing_list_fails_and_an_empty_one_does_not(linseed):
    assert "list.txt: No such file" in linseed.refuse("sobel --files-from list.txt -o out")
    assert "0 written" in linseed.refuse("sobel --files-from - -o out", input=b"", status=0)


def test_shards_split_the_inputs_evenly_and_the_same_everywhere(linseed):
    names = [f"{letter}{number}.png" for letter in "aBé" for number in range(4)][:11]
    for name in names:
        save(f"in/{name}", noise(4, 4))
    backwards = [Path("in", name).resolve() for name in reversed(names)]

    for shard in range(3):
        linseed(f"sobel in -o part{shard} --shard {shard}/3")
        linseed("sobel", *backwards, f"-o other{shard} --shard {shard}/3", env={"LC_ALL": "C"})
        linseed(f"sobel in -o all --skip-existing --shard {shard}/3")
        assert files_in(f"part{shard}") == files_in(f"other{shard}")
    parts = [files_in(f"part{shard}") for shard in range(3)]
    assert sorted(sum(parts, [])) == files_in("all") == sorted(names)
    assert [len(part) for part in parts] == [4, 4, 3]


def test_several_devices_share_the_files(linseed):
    for number in range(4):
        save(f"in/{number}.png", noise(60, 60))
    linseed(SLOW, "--device cpu in -o out --report report.json")
    assert {file["device"] for file in load_report()["files"]} == {"serial", "cpu"}
    assert len({Path("out", name).read_bytes() for name in files_in("out")}) == 1


def test_a_file_too_large_for_its_share_of_memory_gets_all_of_it(linseed):
    for name in "ab":
        save(f"in/{name}.png", noise(2000, 300))
    words = "oil-paint --radius 100 in --threads 2 --jobs 2 -o out --quiet --memory"
    needed = next(
        m for m in (2**n for n in range(20, 30)) if linseed.start(words, str(m)).wait() == 0
    )
    line = linseed(
        f"oil-paint --radius 100 in/a.png --threads 2 -o alone.png --memory {needed // 2}", status=1
    )
    assert "memory" in line.lines[0]


@pytest.mark.parametrize(
    "slurm", [{"SLURM_MEM_PER_NODE": "6"}, {"SLURM_MEM_PER_CPU": "2", "SLURM_CPUS_ON_NODE": "3"}]
)
def test_the_memory_budget_is_half_of_what_there_is(linseed, slurm):
    words = "pixel-sort --full --direction y", save("in.png", noise(2000, 1000)), "-o out.jpg"
    line = linseed.refuse(*words, env=os.environ | slurm)
    assert "3.0 MiB" in line.replace("\xa0", " ") and "--memory" in line
    linseed(*words, "--memory 200M", env=os.environ | slurm)


def test_a_terminal_gets_a_bar_with_rate_and_time_left(linseed):
    save("in/a.png", noise(20, 20))
    save("in/b.png", noise(1000, 1000))
    terminal, other_end = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    process = linseed.start(SLOW, "in -o out", stderr=other_end, env=environment)
    shown = b""
    while b"1/2" not in shown or not shown.endswith(b"\x1b[K"):
        shown += os.read(terminal, 1000)
    process.terminate()
    process.wait()
    assert re.search(rb"\r\[[# ]{24}\] +\d+%  1/2  [\d.]+ MP/s  [\d:]+ left", shown)
    assert b"\n" not in shown
    assert linseed.start("sobel in/a.png -o -", stdout=other_end).wait() == 2
