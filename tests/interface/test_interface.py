"""What the released manual shows stays true, or the changelog says how to upgrade.

released.txt has a line for each thing. Run as a program, at a release, this file rewrites it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "plugin"))
from gimp_session import Gimp, built_versions  # noqa: E402

BUILD = Path(os.environ["LINSEED_BUILD"])
RECORD = HERE / "released.txt"
CHANGELOG = HERE.parents[1] / "CHANGELOG.md"
FROM_PLUG_IN = ("procedure", "operation", "property", "range")
LEADING_ARGUMENTS = ("run-mode", "image", "drawable", "drawables")


def output(*command: object) -> str:
    with tempfile.TemporaryDirectory() as empty:
        plain = {"LC_ALL": "C", "XDG_CONFIG_HOME": empty}
        return subprocess.check_output(list(map(str, command)), env=os.environ | plain, text=True)


def linseed(*words: str) -> str:
    return output(BUILD / "batch/linseed", *words)


def library() -> Iterator[str]:
    path = BUILD / "engine/liblinseed.so"
    for name in re.findall(r"SONAME +(\S+)", output("objdump", "-p", path)):
        yield f"soname {name}"
    for name in re.findall(r"(?m) T (\S+)$", output("nm", "--dynamic", "--defined-only", path)):
        yield f"symbol {name}"


def offers(*words: str) -> list[str]:
    return re.findall(r"(?m)^(.+)\t", linseed("--complete", *words))


def command() -> Iterator[str]:
    filters = json.loads(linseed("filters", "--json"))["filters"]
    names = [described["name"] for described in filters]

    presets = offers("run", "")

    for name in set(offers("")) - set(names) - set(presets) | {"FILTER"}:
        text = linseed(names[0] if name == "FILTER" else name, "--help").split("\nFlags:")[1]
        for flags in re.findall(r"(?m)^  (?:(-\w), )?(--[\w-]+)", text):
            yield from (f"flag {name} {flag}" for flag in flags if flag)
    yield from (f"preset {name}" for name in presets)

    for described in filters:
        for setting in described["settings"]:
            start = f"setting {described['name']} --{setting['name']}"
            yield f"{start} {setting['type']} {setting['default'] or setting['follows']}"
            yield from (f"{start}={choice}" for choice in setting.get("choices", []))


def keys(value: object, path: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys(item, f"{path}.{key}")


def json_keys() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "in.pgm")
        picture.write_bytes(b"P5 2 2 255 abcd")
        for name, words in {
            "filters": ["filters", "--json"],
            "stats": ["stats", picture, "--json"],
            "bench": ["bench", "sobel", picture, "--device", "cpu", "--runs", "1", "--json"],
            "report": ["sobel", picture, "-o", Path(folder, "out.pgm"), "--quiet", "--report", "-"],
        }.items():
            yield from keys(json.loads(linseed(*words)), f"key {name}")


def registered_arguments(definition: str) -> list[str]:
    """GIMP 3 gives the numbers of arguments and of results, and then lists them alike."""
    count = re.findall(r"(\d+) \d+\s+\(proc-arg", definition)[0]
    return re.findall(r'\(proc-arg \d+ "\w+" "\w+" "([\w-]+)"', definition)[: int(count)]


def procedures(version: int) -> Iterator[str]:
    """Script-Fu passes arguments by position, so a procedure's line holds them all. Those after
    `options` are GIMP 3's alone, where they may be left out."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Gimp(version, BUILD, Path(home), {})) as gimp,
    ):
        if version == 2:
            gimp.start("gimp-procedural-db-query", "^plug-in-linseed-", *[".*"] * 6)
            found = {n: [a for a, _ in gimp.arguments(n)] for n in gimp.finish()[1]}
        else:
            found = {
                text.split('"')[1]: registered_arguments(text)
                for text in gimp.registered().split("(proc-def")
                if text.startswith(' "plug-in-linseed-')
            }
    for name, arguments in found.items():
        if "options" in arguments:
            arguments = arguments[: arguments.index("options") + 1]
        yield " ".join(["procedure", name, *(a for a in arguments if a not in LEADING_ARGUMENTS)])


def is_kept(line: str, present: set[str]) -> bool:
    """A range may grow."""
    if not line.startswith("range "):
        return line in present
    name, least, most = line.rsplit(" ", 2)
    ranges = (other.split()[-2:] for other in present if other.startswith(f"{name} "))
    return any(float(low) <= float(least) and float(high) >= float(most) for low, high in ranges)


def unannounced_breaks(released: set[str], present: set[str], changelog: str) -> list[str]:
    """An entry under "Upgrading" names each line that it breaks, as <!-- breaks: LINE -->."""
    upgrading = "".join(re.findall(r"(?ms)^#+ Upgrading$(.*?)(?=^#|\Z)", changelog))
    announced = re.findall(r"<!-- breaks: (.+?) -->", upgrading)
    return sorted(line for line in released - set(announced) if not is_kept(line, present))


def plug_in() -> set[str]:
    present = set.intersection(*(set(procedures(version)) for version in built_versions(BUILD)))
    return present | set(output(BUILD / "tests/plugin/list-operations").splitlines())


def released_lines(from_plug_in: bool) -> set[str]:
    lines = RECORD.read_text().splitlines()
    return {line for line in lines if line.startswith(FROM_PLUG_IN) == from_plug_in}


def test_the_library_and_the_command_keep_what_was_released():
    present = {*library(), *command(), *json_keys()}
    assert unannounced_breaks(released_lines(False), present, CHANGELOG.read_text()) == []


def test_the_plug_in_keeps_what_was_released():
    if not built_versions(BUILD):
        pytest.skip("needs GIMP's development files")
    assert unannounced_breaks(released_lines(True), plug_in(), CHANGELOG.read_text()) == []


def test_a_break_passes_only_with_its_upgrade_step():
    released, present = {"preset ink", "range x 0 5"}, {"range x 0 4"}
    entry = "- Use `pen`. <!-- breaks: preset ink -->\n"
    assert unannounced_breaks(released, present, f"### New\n{entry}") == sorted(released)
    assert unannounced_breaks(released, present, f"### Upgrading\n{entry}") == ["range x 0 5"]


if __name__ == "__main__":
    everything = {*library(), *command(), *json_keys(), *plug_in()}
    RECORD.write_text("".join(f"{line}\n" for line in sorted(everything)))
