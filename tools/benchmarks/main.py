"""Times Linseed beside its peers. The exit status is 1 if a target is missed."""

import argparse
import re
import sys
import time
from pathlib import Path

from . import chart, pictures
from .cases import CASES
from .duels import DUELS
from .linseed import Engine, Linseed
from .report import Report
from .tables import TABLES, Bench

ROOT = Path(__file__).resolve().parents[2]


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.lower().split("x"))
    if min(width, height) < 64:
        raise argparse.ArgumentTypeError("each side must be 64 or more")
    return width, height


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}") from None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/benchmark", description=__doc__)
    add = parser.add_argument
    add("photo", type=Path)
    add("--size", type=size, default="6000x4000", help="to scale the photo to (%(default)s)")
    add("--only", type=pattern, default="", help="the rows that match this regular expression")
    add("--format", type=pattern, default="", help="the formats that match this one")
    add("--table", action="append", choices=TABLES, help="only this table; may be repeated")
    add("--seconds", type=float, default=0.5, help="the least time for each race (%(default)s)")
    add("--build", type=Path, default=ROOT / "build", help="the build to time")
    add("--isa", choices=["baseline", "avx2", "avx512"], default="avx2", help="Linseed's widest")
    add("--write", action="store_true", help="put the tables and chart in docs/performance.md")
    options = parser.parse_args()
    if options.write and (options.only.pattern or options.format.pattern or options.isa != "avx2"):
        parser.error("--write takes whole tables, under AVX2")
    return options


def main() -> int:
    options, start, report = parse_options(), time.perf_counter(), Report()
    linseed = Linseed(options.build.resolve())
    cases = [
        case
        for case in CASES
        if options.only.search(case.recipe) and linseed.has(case.needs or case.recipe.split()[0])
    ]
    duels = [duel for duel in DUELS if options.only.search(duel.name) and linseed.has(duel.needs)]
    formats = [layout for layout in pictures.FORMATS if options.format.search(layout.name)]
    if not (cases or duels) or not formats:
        sys.exit("no row or format of this build matches")

    photo = pictures.load(options.photo, *options.size)
    engine = Engine(linseed, isa=options.isa)
    bench = Bench(engine, photo, cases, duels, formats, options.seconds, report)
    for name in options.table or TABLES:
        TABLES[name](bench)
    print(f"\n{report.missed} targets missed; {time.perf_counter() - start:.0f} s")

    if options.write:
        report.write(ROOT / "docs" / "performance.md")
        if report.leads:
            (ROOT / "docs" / "pictures" / "performance.svg").write_text(chart.draw(report.leads))
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
