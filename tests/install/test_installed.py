"""What `meson install` leaves, in a folder that stands for the root."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]


def output(*command, **environment):
    # Meson's search path would lead to the build's library.
    plain = os.environ | {"LC_ALL": "C.UTF-8", "LD_LIBRARY_PATH": ""} | environment
    done = subprocess.run(command, env=plain, capture_output=True, encoding="latin-1")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def installing(build, root):
    """The log of the user's own install is kept: their uninstall needs it."""
    log = build / "meson-logs/install-log.txt"
    kept = log.with_suffix(".kept")
    if log.exists():
        log.rename(kept)
    try:
        output("meson", "install", "-C", build, "--no-rebuild", "--destdir", root)
        yield
    finally:
        log.unlink(missing_ok=True)
        if kept.exists():
            kept.rename(log)


@pytest.fixture(scope="module")
def root(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("root")
    with installing(build, folder):
        return folder


def find(root, pattern):
    (path,) = root.rglob(pattern)
    return path


@pytest.fixture(scope="module")
def run(root):
    return lambda *words: output(*words, LD_LIBRARY_PATH=str(find(root, "liblinseed.so").parent))


@pytest.fixture(scope="module")
def plug_ins(root):
    found = [*root.rglob("plug-ins/linseed/linseed"), *root.rglob("linseed.so")]
    if not found:
        pytest.skip("needs GIMP's development files")
    return found


def needed(program):
    return set(re.findall(r"NEEDED +(\S+)", output("objdump", "-p", program)))


def test_the_example_builds_on_the_installed_library_and_paints_as_the_command(root, run, tmp_path):
    description = find(root, "linseed.pc")
    prefix = output("pkg-config", "--variable=prefix", description).strip()
    moved = tmp_path / "linseed.pc"
    moved.write_text(description.read_text().replace(f"={prefix}", f"={root}{prefix}"))
    flags = output("pkg-config", "--cflags", "--libs", moved).split()
    strict = ["-std=c11", "-Wall", "-Wextra", "-Werror"]
    example = tmp_path / "paint"
    run(*os.environ["LINSEED_CC"].split(), *strict, find(root, "paint.c"), *flags, "-o", example)
    assert "liblinseed.so.0" in needed(example)

    def paint(recipe, name):
        run("sh", "-c", '"$0" "$1" >"$2"', example, recipe, tmp_path / name)
        return (tmp_path / name).read_bytes()[-320 * 240 * 3 :]

    recipe = "oil-paint --radius 6 then sobel"
    assert paint("gaussian-blur --sigma 0", "in.ppm") != (painted := paint(recipe, "out.ppm"))
    command = find(root, "bin/linseed")
    run(command, *recipe.split(), tmp_path / "in.ppm", "-o", tmp_path / "command.ppm")
    assert (tmp_path / "command.ppm").read_bytes().endswith(painted)


def test_the_library_exports_its_header_and_nothing_else(root):
    header = find(root, "linseed.h").read_text()
    declared = set(re.findall(r"LINSEED_API [^(;]*\b(linseed_\w+) \(", header))
    symbols = output("nm", "--dynamic", "--defined-only", find(root, "liblinseed.so"))
    assert set(re.findall(r"(?m) [^A] (\w+)", symbols)) == declared


def test_nothing_needs_a_gpus_libraries_to_start(root):
    programs = [p for p in root.rglob("*") if p.is_file() and p.read_bytes()[:4] == b"\x7fELF"]
    assert len(programs) >= 2
    for program in programs:
        assert not re.search(r"(?i)libcu[dfb]|libnv|opencl", " ".join(needed(program))), program


def test_the_plug_in_links_only_what_gimp_brings(plug_ins):
    brought = set(re.findall(r"[^\s/]+\.so\S*", output("ldd", shutil.which("gimp"))))
    for plug_in in plug_ins:
        others = {name for name in needed(plug_in) if not re.match("lib(gimp|(a|ub)san)", name)}
        assert others <= brought, plug_in


def test_each_language_has_its_catalogue(root):
    languages = re.findall(r"(?m)^\w+$", (SOURCE / "po/LINGUAS").read_text())
    assert {path.parents[1].name for path in root.rglob("linseed.mo")} == set(languages)


def test_the_man_page_has_every_flag_and_setting(root, run):
    page = find(root, "linseed.1")
    shown = subprocess.run(
        ["man", "--warnings", "-l", page],
        env=os.environ | {"LC_ALL": "C", "MANWIDTH": "1000"},
        capture_output=True,
        text=True,
    )
    assert (shown.returncode, shown.stderr) == (0, "")
    assert "@" not in shown.stdout

    command = find(root, "bin/linseed")
    wanted = set(re.findall(r"--[\w-]+", run(command, "--help") + run(command, "filters")))
    assert wanted <= set(re.findall(r"--[\w-]+", shown.stdout))
    for described in json.loads(run(command, "filters", "--json"))["filters"]:
        assert f"\n   {described['name']}\n" in shown.stdout


def test_the_appstream_metadata_is_valid_and_translated(root, plug_ins, in_german):
    metadata = find(root, "*.metainfo.xml")
    verdict = subprocess.run(
        ["appstreamcli", "validate", "--no-net", metadata], capture_output=True, text=True
    )
    faults = re.findall(r"(?m)^[EW]: \S+ (\S+)", verdict.stdout)
    # Linseed has no home page to name.
    assert verdict.returncode == 0 or faults == ["url-homepage-missing"], verdict.stdout
    assert in_german("Fast oil painting, blur and edge filters") in metadata.read_text()


def test_uninstalling_leaves_no_file(build, tmp_path):
    with installing(build, tmp_path):
        assert find(tmp_path, "bin/linseed")
        output("env", "--chdir", build, "meson", "--internal", "uninstall")
    assert [path for path in tmp_path.rglob("*") if path.is_symlink() or path.is_file()] == []


def test_the_packages_have_the_projects_version(root, run):
    version = run(find(root, "bin/linseed"), "--version").split()[1]
    assert (SOURCE / "debian/changelog").read_text().startswith(f"linseed ({version}) ")
