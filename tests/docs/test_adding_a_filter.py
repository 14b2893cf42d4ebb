"""docs/adding-a-filter.md works as written, in a copy of the sources."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/adding-a-filter.md").read_text()
FILES = dict(re.findall(r"(?ms)^`(\S+)`:\n\n```c\n(.*?)```", PAGE))
(LIST_ENTRY,) = re.findall(r"(?s)```meson\n(.*?)```", PAGE)
(COMMANDS,) = re.findall(r"(?s)```sh\n(.*?)```", PAGE)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def test_the_example_is_under_100_lines():
    assert len(FILES) == 3
    assert sum(text.count("\n") for text in [*FILES.values(), LIST_ENTRY]) < 100


def test_the_example_builds_and_agrees_on_every_device(build, tmp_path, monkeypatch):
    tree = tmp_path / "linseed"
    shutil.copytree(ROOT, tree, ignore=lambda at, names: skipped(Path(at), names))
    for name, text in FILES.items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).write_text(text)
    listing = tree / "kernels/meson.build"
    listing.write_text(listing.read_text().replace("filters = [\n", f"filters = [\n{LIST_ENTRY}"))
    Image.frombytes("L", (3, 3), bytes([110, 0, 0, 0, 50, 0, 0, 0, 100])).save(
        tree / "photo.jpg", "PNG"
    )

    # With the same flags and locale, ccache has all but the new files. It keeps nothing of nvcc's.
    options = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
    werror = next(option["value"] for option in options if option["name"] == "werror")
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    run("meson", "setup", "build", f"-Dwerror={werror}", "-Dcuda=disabled", cwd=tree)
    compile_all, *uses = COMMANDS.splitlines()
    run(*compile_all.split(), "batch/linseed:executable", cwd=tree)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    printed = run("sh", "-e", "-c", "\n".join(uses), cwd=tree)

    assert Image.open(tree / "embossed.png").getpixel((1, 1)) == 50 + 3 * (110 - 100)
    listed = json.loads(run(tree / "build/batch/linseed", "devices", "--json"))["devices"]
    usable = {device["name"] for device in listed if device["problem"] is None} - {"serial"}
    assert set(re.findall(r"(?m)^(\S+) +emboss +passed", printed)) == usable >= {"cpu"}


def skipped(folder, names):
    return [name for name in names if folder == ROOT and name.startswith(("build", "dist", "."))]
