"""Checks and times Linseed's GPU devices, and writes what it finds to one file."""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import curand, parts, rivals, yardsticks
from .library import Failure, Library, Unavailable
from .summary import summarise

PARTS: dict[str, Callable[[parts.Request], parts.Records]] = {
    "devices": parts.devices,
    "selftest": parts.selftest,
    "timings": parts.timings,
    "cold-start": parts.cold_start,
    "cancel": parts.cancel,
    "exercise": parts.exercise,
    "yardsticks": yardsticks.yardsticks,
    "curand": curand.curand,
    "cupy": rivals.cupy,
    "pytorch": rivals.pytorch,
}
# What goes wrong in these says nothing about Linseed.
RIVALS = ("cupy", "pytorch")
SANITIZER_TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")
SANITIZER_FINDING = re.compile(r"^=========.* at \S+", re.MULTILINE)
SANITIZER_FOUND_ERRORS = 86
RECORD_MARK = "record: "


def size(text: str) -> str:
    width, height = map(int, text.split("x"))
    if min(width, height) < 1:
        raise ValueError(text)
    return f"{width}x{height}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("linseed-gpu-check.json"))
    parser.add_argument("--device", help="as `linseed devices` names it; default: the first GPU")
    parser.add_argument(
        "--sizes", nargs="+", type=size, default=["6000x4000", "1000x1000", "10000x10000"]
    )
    parser.add_argument("--runs", type=int, default=7, help="for each median")
    parser.add_argument("--seconds", type=float, default=280, help="the most that it may take")
    parser.add_argument("--part", choices=PARTS, help=argparse.SUPPRESS)
    parser.add_argument("--unpacked", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def run_part(arguments: argparse.Namespace) -> None:
    """In the part's own process. Each record is printed at once, so that a crash loses none."""

    def emit(record: dict[str, Any]) -> None:
        print(RECORD_MARK + json.dumps(record), flush=True)

    width, height = map(int, arguments.sizes[0].split("x"))
    library = Library(arguments.unpacked)
    try:
        request = parts.Request(library, arguments.device, width, height, arguments.runs)
        for record in PARTS[arguments.part](request):
            emit(record)
    except Failure as failure:
        emit({"ended": "failed", "reason": str(failure)})
    except Unavailable as reason:
        emit({"ended": "unavailable", "reason": str(reason)})


def run_command(command: Sequence[str], seconds: float) -> tuple[int | None, str]:
    """The status is None if time ran out."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        # A group of its own, so that a sanitizer's child ends with it and leaves the card idle.
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        output.seek(0)
        return status, output.read()


def judge(
    name: str, status: int | None, records: list[dict[str, Any]], log: str
) -> tuple[str, str]:
    if "Device not supported" in log:
        return "unavailable", "compute-sanitizer does not support this device"
    for record in records:
        if "failure" in record or "ended" in record:
            return record.get("ended", "failed"), record.get("failure") or record["reason"]
    # A sanitizer that runs out of time has no status, but each finding in its log names a place.
    if status == SANITIZER_FOUND_ERRORS or (status is None and SANITIZER_FINDING.search(log)):
        return "failed", "compute-sanitizer found errors; see the log in the report"
    if status is None:
        return "unfinished", "time ran out"
    if status != 0:
        last_words = "".join(log.splitlines()[-1:])
        return "unavailable" if name in RIVALS else "failed", f"status {status}: {last_words}"
    return "passed", ""


class Check:
    def __init__(self, arguments: argparse.Namespace, unpacked: str) -> None:
        self.arguments = arguments
        self.unpacked = unpacked
        self.deadline = time.monotonic() + arguments.seconds
        self.parts: list[dict[str, Any]] = []
        self.report = {"format": 1, "host": describe_host(), "passed": False, "parts": self.parts}

    def run(self, name: str, device: str = "", shape: str = "", tool: str = "") -> dict[str, Any]:
        """Each part has a process of its own: a driver may crash or hang, and a start be cold."""
        command = [sys.executable, sys.argv[0], "--part", name, "--unpacked", self.unpacked]
        command += [
            "--device",
            device,
            "--sizes",
            shape or "1x1",
            "--runs",
            str(self.arguments.runs),
        ]
        if tool:
            command[:0] = [find_sanitizer() or "", "--tool", tool]
            command[3:3] = ["--error-exitcode", str(SANITIZER_FOUND_ERRORS)]

        start = time.monotonic()
        status, output = run_command(command, max(min(self.deadline - start, self.share(name)), 0))
        lines = output.splitlines()
        records = [json.loads(x[len(RECORD_MARK) :]) for x in lines if x.startswith(RECORD_MARK)]
        log = "\n".join(line for line in lines if not line.startswith(RECORD_MARK))
        outcome, reason = judge(name, status, records, log)
        part = {"part": tool or name, "device": device, "size": shape, "outcome": outcome}
        return self.add(
            part
            | {"reason": reason, "seconds": round(time.monotonic() - start, 1), "log": log[-20000:]}
            | {"records": [record for record in records if "ended" not in record]}
        )

    def share(self, name: str) -> float:
        """Of the time, so that no rival or sanitizer starves the parts after it."""
        return float(self.arguments.seconds / (8 if name in (*RIVALS, "exercise") else 2))

    def add(self, part: dict[str, Any]) -> dict[str, Any]:
        self.parts.append({"size": "", "records": []} | part)
        self.save()
        title = " ".join(filter(None, (part["device"], part["part"], part.get("size"))))
        reason = f" ({part['reason']})" if part["reason"] else ""
        print(f"{title}: {part['outcome']}{reason}", flush=True)
        return part

    def save(self) -> None:
        self.arguments.output.write_text(json.dumps(self.report, indent=1) + "\n")

    def run_device(self, device: str) -> None:
        """What matters most comes first, in case time runs out."""
        sizes = self.arguments.sizes
        is_cuda = device.startswith("cuda")

        self.run("selftest", device)
        for shape in sizes:
            self.run("timings", device, shape)
            self.run("cold-start", device, shape)
            if is_cuda:
                self.run("yardsticks", device, shape)
        self.run("cancel", device, sizes[0])
        self.run("curand", device)
        if not is_cuda:
            return
        for name in RIVALS:
            self.run(name, device, sizes[0])
        for tool in SANITIZER_TOOLS:
            if find_sanitizer():
                self.run("exercise", device, tool=tool)
            else:
                reason = "needs compute-sanitizer"
                self.add(
                    {"part": tool, "device": device, "outcome": "unavailable", "reason": reason}
                )
        for shape in sizes[1:]:
            for name in RIVALS:
                self.run(name, device, shape)


def find_sanitizer() -> str | None:
    return shutil.which("compute-sanitizer") or shutil.which(
        "/usr/local/cuda/bin/compute-sanitizer"
    )


def describe_host() -> dict[str, str]:
    host = {"system": platform.platform(), "python": platform.python_version()}
    if shutil.which("nvidia-smi"):
        fields = (
            "--query-gpu=name,driver_version,memory.total,pcie.link.gen.max,pcie.link.width.max"
        )
        host["nvidia_smi"] = run_command(["nvidia-smi", fields, "--format=csv"], 10)[1]
    return host


def choose_device(listed: list[dict[str, Any]], wanted: str | None) -> str | None:
    for device in listed:
        print(f"  {device['name']}: {device['problem'] or device['description']}")
    gpus = [d for d in listed if d["gpu"]]
    return wanted or next((device["name"] for device in gpus if not device["problem"]), None)


def main() -> None:
    arguments = parse_arguments()
    if arguments.part:
        run_part(arguments)
        return

    # Signals to this process's group miss the running part, which must be ended on the way out.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(sys.argv[0]) as packed:
        packed.extractall(folder, [name for name in packed.namelist() if name.startswith("data/")])
        try:
            check = Check(arguments, f"{folder}/data")
            check.save()
        except OSError as error:
            sys.exit(f"{arguments.output}: {error.strerror}")
        device = choose_device(check.run("devices")["records"], arguments.device)
        if device is None:
            sys.exit(f"There is no GPU to check; {arguments.output} says why.")
        check.run_device(device)

    passed = all(
        part["outcome"] != "failed"
        if part["part"] in (*RIVALS, *SANITIZER_TOOLS, "curand")
        else part["outcome"] == "passed"
        for part in check.parts
    )
    check.report["passed"] = passed
    check.save()
    print(*summarise(check.parts), sep="\n")
    print(f"\n{'Passed' if passed else 'FAILED'}; the report is {arguments.output}")
    sys.exit(0 if passed else 1)
