"""Tables in Markdown, printed as they grow, and their places in the manual's page."""

import re
from dataclasses import dataclass, field
from pathlib import Path


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 99.5 else 1 if value >= 9.95 else 2}f}"


@dataclass
class Report:
    sections: dict[str, list[str]] = field(default_factory=dict)
    missed: int = 0
    # Each case's lead over its fastest peer on the photo, and that peer's name.
    leads: dict[str, tuple[float, str]] = field(default_factory=dict)

    def line(self, section: str, text: str) -> None:
        if section not in self.sections:
            print(f"\n{section}:", flush=True)
        self.sections.setdefault(section, []).append(text)
        print(text, flush=True)

    def row(self, section: str, cells: dict[str, str]) -> None:
        """The keys are the headings."""
        if section not in self.sections:
            self.line(section, f"| {' | '.join(cells)} |\n{'|---' * len(cells)}|")
        self.line(section, f"| {' | '.join(cells.values())} |")

    def judge(self, text: str, met: bool) -> str:
        self.missed += not met
        return text if met else f"**{text}, missed**"

    def write(self, page: Path) -> None:
        """Replaces what stands between <!-- benchmark: SECTION --> and <!-- end -->."""

        def fill(match: re.Match[str]) -> str:
            if (lines := self.sections.get(match[1])) is None:
                return match[0]
            return "\n\n".join(
                [f"<!-- benchmark: {match[1]} -->", "\n".join(lines), "<!-- end -->"]
            )

        pattern = r"<!-- benchmark: ([\w -]+) -->.*?<!-- end -->"
        page.write_text(re.sub(pattern, fill, page.read_text("utf-8"), flags=re.S), "utf-8")
