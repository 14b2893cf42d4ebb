"""Prints "N passed, N failed" for the single cases in the given Meson logs (testlog.json)."""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def count_cases(program: dict[str, Any]) -> Counter[str]:
    """Reads GTest's TAP lines or pytest's last line. A program that crashed is one failure."""
    counts: Counter[str] = Counter()
    lines = program.get("stdout", "").splitlines()
    for line in lines:
        if re.match(r"ok \d", line):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
        elif re.match(r"not ok \d", line):
            counts["failed"] += 1
    for number, outcome in re.findall(r"(\d+) (passed|failed|skipped|error)", "".join(lines[-1:])):
        counts["failed" if outcome == "error" else outcome] += int(number)

    outcome = {"OK": "passed", "SKIP": "skipped"}.get(program["result"], "failed")
    if not counts or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


def main() -> int:
    total: Counter[str] = Counter()
    logs = [Path(name) for name in sys.argv[1:]]
    for path in logs:
        if not path.exists():
            print(f"{path}: these tests never ran")
            continue
        for line in path.read_text().splitlines():
            total += count_cases(json.loads(line))

    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] or not all(path.exists() for path in logs) else 0


if __name__ == "__main__":
    sys.exit(main())
