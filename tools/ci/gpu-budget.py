#!/usr/bin/python3
"""Checks every CUDA kernel against its budget of registers and shared memory, and prints TAP.

The budgets are rules, so a new kernel needs no entry here. See docs/gpu.md.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A multiprocessor then holds 16 warps of a variant for one format, and 12 of a general one.
MAX_REGISTERS, MAX_GENERAL_REGISTERS = 128, 168
# Two blocks then fit an H100's multiprocessor, so one can work while the other waits at a barrier.
MAX_SHARED = 113 << 10

# An H100 SXM.
BYTES_A_SECOND, INSTRUCTIONS_A_SECOND = 3.0e12, 132 * 128 * 1.98e9
REGISTERS, SHARED, SHARED_FOR_A_BLOCK, MAX_WARPS, MAX_BLOCKS = 65536, 228 << 10, 1 << 10, 64, 32
PIXELS = 24e6


@dataclass
class Launch:
    work: str
    entry: str
    threads: int
    shared: int
    moved: float
    instructions: float


def read_registers(build: Path, ptxas: str) -> dict[str, int]:
    registers = {}
    programs = [source.parent.name for source in ROOT.glob("kernels/**/gpu.cl")]
    programs += [f"{source.parent.name}-stencils" for source in ROOT.glob("kernels/**/stencils.c")]
    for program in sorted(programs):
        ptx = build / "kernels/common/gpu" / f"{program}.ptx"
        target = max(90, *map(int, re.findall(r"^\.target sm_(\d+)", ptx.read_text(), re.M)))
        command = [ptxas, "-v", "-fmad=false", f"-arch=sm_{target}", str(ptx), "-o", "/dev/null"]
        report = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        found = re.findall(
            r"entry function '(\w+)'.*?Used (\d+) registers(.*?)$", report, re.S | re.M
        )
        if len(found) != ptx.read_text().count(".entry "):
            sys.exit(f"{ptx}: ptxas did not report every kernel:\n{report}")
        for entry, count, rest in found:
            if "smem" in rest:
                sys.exit(f"{entry} has static shared memory, of which its launch knows nothing")
            registers[entry] = int(count)
    return registers


def read_launches(build: Path) -> list[Launch]:
    """The passes of one work that share a kernel are added up."""
    launches: dict[tuple[str, str], Launch] = {}
    for line in subprocess.check_output(build / "tests/gpu/launches", text=True).splitlines():
        work, entry, threads, shared, moved, instructions = line.split("\t")
        launch = launches.setdefault((work, entry), Launch(work, entry, int(threads), 0, 0, 0))
        launch.shared = max(launch.shared, int(shared))
        launch.moved += float(moved)
        launch.instructions += float(instructions)
    return list(launches.values())


def verdicts(registers: dict[str, int], launches: list[Launch]) -> Iterator[tuple[bool, str]]:
    for entry, count in registers.items():
        most = MAX_GENERAL_REGISTERS if entry.endswith("_ANY_ANY") else MAX_REGISTERS
        yield count <= most, f"{entry} has {count} registers of {most}"
    for launch in launches:
        text = f"{launch.entry} has {launch.shared} shared bytes of {MAX_SHARED} in {launch.work}"
        yield launch.shared <= MAX_SHARED, text


def resident_warps(launch: Launch, registers: int) -> int:
    """Registers are dealt in eights, to the warps of each quarter of a multiprocessor."""
    warps = -(-launch.threads // 32)
    by_registers = REGISTERS // 4 // (32 * -(-registers // 8) * 8) * 4
    by_shared = SHARED // (launch.shared + SHARED_FOR_A_BLOCK)
    return warps * min(min(by_registers, MAX_WARPS) // warps, by_shared, MAX_BLOCKS)


def table(registers: dict[str, int], launches: list[Launch]) -> Iterator[str]:
    headings = "Work,Kernel,Registers,Shared KiB,Warps,Bytes,Instructions,Memory ms,Issue ms"
    yield f"| {headings.replace(',', ' | ')} |\n{'|---' * 9}|"
    for previous, launch in zip([None, *launches], launches, strict=False):
        cells = [
            "" if previous and previous.work == launch.work else f"`{launch.work}`",
            "`" + re.sub(r"^ls_|(_tile)?(_[A-Z0-9]+){2}$", "", launch.entry) + "`",
            f"{registers[launch.entry]}",
            f"{launch.shared / 1024:.0f}",
            f"{resident_warps(launch, registers[launch.entry])}",
            f"{launch.moved:.1f}",
            f"{launch.instructions:.0f}",
            f"{1000 * PIXELS * launch.moved / BYTES_A_SECOND:.3f}",
            f"{1000 * PIXELS * launch.instructions / INSTRUCTIONS_A_SECOND:.3f}",
        ]
        yield f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--ptxas", default="ptxas")
    parser.add_argument("--write", action="store_true", help="put the table in docs/gpu.md")
    options = parser.parse_args()
    registers, launches = read_registers(options.build, options.ptxas), read_launches(options.build)

    results = list(verdicts(registers, launches))
    print(f"1..{len(results)}")
    for number, (met, text) in enumerate(results, 1):
        print(f"{'ok' if met else 'not ok'} {number} {text}")

    if options.write:
        page = ROOT / "docs" / "gpu.md"
        before, opening, rest = page.read_text("utf-8").partition("<!-- gpu-budget -->")
        rows = "\n".join(table(registers, launches))
        page.write_text(
            f"{before}{opening}\n\n{rows}\n\n{rest[rest.index('<!-- end -->') :]}", "utf-8"
        )
    return 0 if all(met for met, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
