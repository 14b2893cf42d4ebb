"""The report as a few tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

Part = dict[str, Any]
COLUMNS = ("kernels", "upload", "download", "pinned", "ordinary", "cpu")


def timing_rows(part: Part, beside: list[dict[str, Any]]) -> Iterator[str]:
    yield f"{'milliseconds':<26}" + "".join(f"{column:>10}" for column in COLUMNS)
    for record in part["records"]:
        pinned = record["pinned"]
        values = [pinned[phase] for phase in ("kernel_ms", "upload_ms", "download_ms", "total_ms")]
        values += [record["ordinary"]["total_ms"], record["cpu_ms"]]
        row = f"{record['recipe']:<26}" + "".join(f"{value:10.3f}" for value in values)
        for other in beside:
            if other.get("recipe") == record["recipe"] and "peer" in other:
                row += f"   {other['kernel_ms'] / pinned['kernel_ms']:.1f}x {other['peer']}"
        yield row


def summarise(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        if part["part"] != "timings" or not part["records"]:
            continue
        alike = [p for p in parts if (p["device"], p["size"]) == (part["device"], part["size"])]
        beside = [record for other in alike for record in other["records"]]
        yield f"\n{part['device']}, {part['size']} of 8-bit RGBA"
        yield from timing_rows(part, beside)
        for record in beside:
            if "device_copy_ms" in record:
                yield (
                    f"with no kernel: on the device {record['device_copy_ms']:.3f}, there and back"
                    f" {record['pinned_round_trip_ms']:.3f} pinned"
                    f" and {record['ordinary_round_trip_ms']:.3f} ordinary"
                )
            if "open_ms" in record:
                yield f"cold start: open {record['open_ms']:.0f}, in all {record['total_ms']:.0f}"
        if cancels := [record["cancel_ms"] for record in beside if "cancel_ms" in record]:
            yield f"slowest cancel: {max(cancels):.1f}"
