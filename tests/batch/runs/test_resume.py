"""--resume, with records in extended attributes and, where there are none, in a hidden folder."""

import json
import os
import random
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from command import files_in
from pictures import noise, save

NAMES = ["a.png", "b.jpg", "trip/c.ppm"]
KILLED_RUNS = int(os.environ.get("LINSEED_KILLED_RUNS", "24"))


@pytest.fixture(params=["attributes", "folder"])
def store(request, linseed, monkeypatch):
    if request.param == "folder":
        request.getfixturevalue("faults")
        monkeypatch.setenv("NO_ATTRIBUTES", "1")
    return request.param


@pytest.fixture
def photos(store):
    for seed, name in enumerate(NAMES):
        save(f"in/{name}", noise(seed=seed))


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_in(folder)}


def outcomes(linseed, *words, status=0):
    """The first letter of each file's outcome."""
    done = linseed(*words, "--recursive --report -", status=status)
    return "".join(file["outcome"][0] for file in json.loads(done.stdout)["files"])


def change_a_byte(path):
    """Keeps the size, the inode and the times."""
    before = os.stat(path)
    with open(path, "r+b") as file:
        file.seek(-1, os.SEEK_END)
        last = file.read(1)[0]
        file.seek(-1, os.SEEK_END)
        file.write(bytes([last ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_what_is_missing_or_from_another_input_is_done(linseed, photos, store):
    assert outcomes(linseed, "sobel in -o out") == "www"
    assert os.path.exists("out/.linseed-records") == (store == "folder")
    os.unlink("out/a.png")
    os.utime("in/b.jpg", (1, 1))
    change_a_byte("in/trip/c.ppm")
    assert outcomes(linseed, "sobel in -o out --resume --dry-run") == "psp"
    assert outcomes(linseed, "sobel in -o out --resume") == "wsw"

    os.rename("in", "moved")
    shutil.copytree("out", "copy")
    assert outcomes(linseed, "sobel moved -o copy --resume") == "sss"


def test_what_changes_the_result_redoes_it_and_nothing_else_does(linseed, photos):
    linseed("sobel --quality 80 --strip in --recursive -o out")
    same = "sobel --strip --quality=80 --jobs 1 --device serial --overwrite --quiet"
    assert outcomes(linseed, same, "--direction both in -o out --resume") == "sss"
    for other in ["sobel --quality 80", "sobel", "sobel --keep-times", "sobel --gain 2", "noise"]:
        assert outcomes(linseed, other, "in -o out --resume") == "www"
    linseed("noise in --recursive -o fresh")
    assert contents("out") == contents("fresh")


def test_a_file_that_is_not_our_own_stays_without_overwrite(linseed, photos):
    linseed("sobel in --recursive -o out")
    Path("out/a.png").write_text("retouched")
    change_a_byte("out/trip/c.ppm")
    before = contents("out")

    assert outcomes(linseed, "sobel in -o out --resume", status=1) == "fsf"
    assert outcomes(linseed, "noise in -o out --resume --skip-existing") == "sws"
    assert [contents("out")[name] == before[name] for name in NAMES] == [True, False, True]
    assert outcomes(linseed, "noise in -o out --resume --overwrite") == "wsw"


def test_a_result_in_place_is_not_filtered_again(linseed, photos):
    original = Path("in/a.png").read_bytes()
    assert outcomes(linseed, "noise in -o in --resume", status=1) == "fff"
    linseed("noise in --recursive -o in --overwrite")
    once = contents("in")

    assert outcomes(linseed, "noise in -o in --resume --overwrite") == "sss"
    line = linseed.refuse("sobel in/a.png -o in --resume --overwrite")
    assert "already filtered in place" in line
    assert "not a recorded result" in linseed.refuse("noise", save("new/a.png"), "-o in --resume")

    Path("in/a.png").write_bytes(original)
    assert outcomes(linseed, "noise in -o in --resume --overwrite") == "wss"
    assert contents("in") == once


def test_a_result_in_place_that_was_edited_is_not_filtered_again(linseed, photos):
    linseed("noise in --recursive -o in --overwrite")
    with open("in/b.jpg", "ab") as file:
        file.write(b"rated")
    edited = contents("in")
    assert outcomes(linseed, "noise in -o in --resume --overwrite", status=1) == "sfs"
    assert outcomes(linseed, "noise in -o in --resume --skip-existing") == "sss"
    assert contents("in") == edited


def test_a_result_beside_its_input_is_not_filtered_in_place(linseed, store):
    save("in/a.jpg")
    linseed("noise in -o in --format png --resume --overwrite")
    once = Path("in/a.png").read_bytes()
    assert outcomes(linseed, "sobel in -o in --resume --overwrite", status=1) == "wf"
    os.unlink("in/a.jpg")
    assert outcomes(linseed, "noise in -o in --format png --resume --overwrite") == "s"
    assert contents("in") == {"a.png": once}


def test_another_runs_results_can_be_filtered_in_place_once(linseed, photos):
    linseed("noise in --recursive -o out")
    assert outcomes(linseed, "noise out -o out --resume", status=1) == "fff"
    assert outcomes(linseed, "noise out -o out --resume --overwrite") == "www"
    assert outcomes(linseed, "noise out -o out --resume --overwrite") == "sss"


@pytest.mark.parametrize("flag", ["--format webp", "--name {n}-{name}"])
def test_results_beside_their_inputs_are_no_inputs(linseed, photos, flag):
    assert outcomes(linseed, "sobel in -o in --resume", flag) == "www"
    assert outcomes(linseed, "sobel in -o in --resume", flag) == "sss"
    assert outcomes(linseed, "noise in -o in --resume", flag) == "www"
    assert len(files_in("in")) == 6


def test_an_original_is_not_taken_for_an_earlier_result(linseed):
    save("in/a.png")
    save("in/a.tif")
    line = linseed.refuse("sobel in -o in --format png --resume --overwrite", status=2)
    assert "both" in line


def test_a_record_holds_only_digests(linseed, photos, store):
    linseed("gaussian-blur in -o out")
    if store == "folder":
        record = next(Path("out/.linseed-records").iterdir()).read_bytes()
    else:
        record = os.getxattr("out/a.png", "user.linseed")
    assert [int(word, 16) < 2**64 for word in record.split()] == [True] * 4


def test_shards_at_once_in_place_filter_each_file_once(linseed, store):
    for number in range(24):
        save(f"in/2024/{number}.png", noise(8, 8, seed=number))
    linseed("noise in --recursive -o expected")
    os.symlink("2024", "in/latest")

    for _ in range(2):
        words = "noise in --recursive -o in --overwrite --resume --quiet --shard"
        shards = [linseed.start(words, f"{shard}/4") for shard in range(4)]
        assert [shard.wait() for shard in shards] == [0] * 4
        assert contents("in/2024") == contents("expected/2024")


def test_runs_killed_at_random_and_resumed_equal_an_undisturbed_one(linseed, store):
    for number in range(12):
        save(f"source/{number}.{('png', 'jpg', 'ppm')[number % 3]}", noise(96, 96, seed=number))
    linseed("noise source -o expected")
    expected, chance = contents("expected"), random.Random(store)
    interrupted = 0

    for trial in range(KILLED_RUNS // 2):
        shutil.copytree("source", f"in{trial}")
        out, flag = [(f"out{trial}", ""), (f"in{trial}", "--overwrite")][trial % 2]
        words = f"noise in{trial} -o {out} {flag} --report report.json"

        for resume in (chance.choice(["", "--resume"]), "--resume"):
            Path("report.json").unlink(missing_ok=True)
            before = contents(out)
            run = linseed.start_stoppable(words, resume, start_new_session=True)
            # Counting finished files spreads the moments over the run, however busy the machine.
            for _ in range(chance.randrange(5)):
                run.stderr.readline()
            time.sleep(chance.random() * 0.004)
            number = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
            chance.choice([os.kill, os.killpg])(run.pid, number)
            run.communicate()
            interrupted += contents(out) != expected

            if number != signal.SIGKILL:
                after = contents(out)
                changed = {name for name in expected if after.get(name) != before.get(name)}
                files = json.loads(Path("report.json").read_bytes())["files"] if changed else []
                written = {Path(f["output"]).name for f in files if f["outcome"] == "written"}
                assert written == changed

        subprocess.run(linseed.words([words, "--resume --quiet"]), check=True)
        assert contents(out) == expected, trial
    print(f"{interrupted} of {KILLED_RUNS} signals came before the end")
    assert interrupted > 0


def set_access_list(path, kind, guest, others):
    """The owner may do all, the group may read, and one more user has the guest's permissions."""
    entries = [(1, 7, -1), (2, guest, 65534), (4, 4, -1), (16, 5, -1), (32, others, -1)]
    value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, f"system.posix_acl_{kind}", value)
    except OSError:
        pytest.skip("needs a file system with access lists")


def test_access_lists_let_nobody_read_who_could_not(linseed):
    for name, mode in {"group": 0o640, "public": 0o644, "denied": 0o644}.items():
        save(f"in/{name}.png").chmod(mode)
    set_access_list("in/denied.png", "access", 0, 4)
    denied = os.getxattr("in/denied.png", "system.posix_acl_access")
    os.mkdir("out")
    for folder in ("in", "out"):
        set_access_list(folder, "default", 5, 0)

    linseed("sobel in -o out")
    modes = {name: os.stat(f"out/{name}").st_mode & 0o077 for name in files_in("out")}
    assert modes == {"group.png": 0, "public.png": 0o040, "denied.png": 0}

    linseed("sobel in -o in --overwrite")
    assert os.stat("in/group.png").st_mode & 0o777 == 0o640
    assert "system.posix_acl_access" not in os.listxattr("in/group.png")
    assert os.getxattr("in/denied.png", "system.posix_acl_access") == denied


def test_a_file_managers_tags_stay_in_place_but_not_its_preview(linseed):
    os.setxattr(save("a.png"), "user.xdg.tags", b"holiday")
    assert linseed.notes("a.png -o a.png --overwrite") == set()
    os.setxattr("a.png", "user.preview", save("small.png", noise(8, 8)).read_bytes())
    assert linseed.notes("a.png -o a.png --overwrite") == {"metadata"}
    assert os.getxattr("a.png", "user.xdg.tags") == b"holiday"
    assert "user.preview" not in os.listxattr("a.png")
