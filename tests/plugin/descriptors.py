"""The filters as the command describes them, so that the tests take a new one unaided."""

import json
import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ.get("LINSEED_BUILD", Path(__file__).resolve().parents[2] / "build"))
LISTED = json.loads(subprocess.check_output([BUILD / "batch/linseed", "filters", "--json"]))
FILTERS = {described["name"]: described["settings"] for described in LISTED["filters"]}


def choose_value(setting, place):
    """Near the default, and unlike those of the settings in other places."""
    default = setting["default"]
    if setting["type"] == "switch":
        return default != "true"
    if setting["type"] == "choice":
        return next(choice for choice in reversed(setting["choices"]) if choice != default)

    low, high = setting["minimum"], setting["maximum"]
    if setting["type"] == "size":
        return min(max(3 + place + (0 if setting["whole"] else 0.5), low), high)
    step = 1 + place if setting["whole"] else min(high - low, 2) * (0.2 + place / 100)
    value = float(default) + (step if float(default) < (low + high) / 2 else -step)
    return (int if setting["whole"] else float)(min(max(round(value, 3), low), high))


def off_default(name):
    return {s["name"]: choose_value(s, place) for place, s in enumerate(FILTERS[name])}


def as_flag(name, value):
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {value}"


def as_flags(values):
    return " ".join(as_flag(*setting) for setting in values.items())
