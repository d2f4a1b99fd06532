"""The benchmark's result table."""

import statistics
import time
from dataclasses import dataclass, field


def measure_time(action):
    """Return the result of `action`, and its duration in milliseconds."""
    start_time = time.perf_counter()
    return action(), (time.perf_counter() - start_time) * 1000


def compute_p95(samples):
    return statistics.quantiles(samples, n=20)[-1]


@dataclass
class Report:
    rows: list = field(default_factory=list)
    missed_count: int = 0

    def add_heading(self, text):
        self.rows.append((f"**{text}**", "", "", ""))

    def add_row(self, label, measured, target="", is_met=True):
        self.missed_count += not is_met
        self.rows.append(
            (label, measured, target, "" if not target else "ok" if is_met else "MISSED")
        )

    def __str__(self):
        rows = [("What", "Measured", "Target", ""), ("---",) * 4, *self.rows]
        widths = [max(len(row[column]) for row in rows) for column in range(4)]
        return "\n".join(
            f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in rows
        )
