"""Fails if anything in released.txt is gone. With --record, adds what is new to that file."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "plugin"))
from gimp_session import Gimp, built_versions  # noqa: E402

BUILD = Path(os.environ["LINSEED_BUILD"])
RECORD = HERE / "released.txt"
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

    for name in set(offers("")) - set(names) | {"FILTER"}:
        text = linseed(names[0] if name == "FILTER" else name, "--help").split("\nFlags:")[1]
        for flags in re.findall(r"(?m)^  (?:(-\w), )?(--[\w-]+)", text):
            yield from (f"flag {name} {flag}" for flag in flags if flag)
    yield from (f"preset {name}" for name in offers("run", ""))

    for described in filters:
        for setting in described["settings"]:
            start = f"setting {described['name']} --{setting['name']}"
            yield f"{start} {setting['type']} {setting['default'] or setting['follows']}"
            yield from (f"{start}={choice}" for choice in setting.get("choices", []))


def registered_arguments(definition: str) -> list[str]:
    """GIMP 3 gives the numbers of arguments and of results, and then lists them alike."""
    count = re.findall(r"(\d+) \d+\s+\(proc-arg", definition)[0]
    return re.findall(r'\(proc-arg \d+ "\w+" "\w+" "([\w-]+)"', definition)[: int(count)]


def procedures(version: int) -> Iterator[str]:
    """Script-Fu passes arguments by position, so a procedure's line holds them all."""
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
        yield " ".join(["procedure", name, *(a for a in arguments if a not in LEADING_ARGUMENTS)])


def is_kept(line: str, present: set[str]) -> bool:
    """A range may grow."""
    if not line.startswith("range "):
        return line in present
    name, least, most = line.rsplit(" ", 2)
    ranges = (other.split()[-2:] for other in present if other.startswith(f"{name} "))
    return any(float(low) <= float(least) and float(high) >= float(most) for low, high in ranges)


def main() -> int:
    released = set(RECORD.read_text().splitlines())
    present = {*library(), *command()}
    promised = released

    if versions := built_versions(BUILD):
        present |= set.intersection(*(set(procedures(version)) for version in versions))
        present |= set(output(BUILD / "tests/plugin/list-operations").splitlines())
    else:
        print("The plug-in is not built, so its part is not checked.")
        promised = {line for line in released if not line.startswith(FROM_PLUG_IN)}

    gone = sorted(line for line in promised if not is_kept(line, present))
    for line in gone:
        print("gone or changed:", line)
    for line in sorted(present - released):
        print("new:", line)
    if sys.argv[1:] == ["--record"]:
        RECORD.write_text("".join(f"{line}\n" for line in sorted(released | present)))
    return 1 if gone else 0


if __name__ == "__main__":
    sys.exit(main())
