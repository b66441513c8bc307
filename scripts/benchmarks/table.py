"""The rows of the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from statistics import median


def interval_of_median(figures: Sequence[float]) -> tuple[float, float] | None:
    """With 95% confidence, whatever the distribution. Fewer than six figures give none."""
    ordered, count = sorted(figures), len(figures)
    for outside in reversed(range(count // 2)):
        if 40 * sum(comb(count, below) for below in range(outside + 1)) <= 2**count:
            return ordered[outside], ordered[-1 - outside]
    return None


@dataclass(frozen=True)
class Row:
    measure: str
    figures: Sequence[float]  # one for each round
    form: str  # formats one figure
    detail: str = ""

    def line(self, version: str) -> str:
        show = self.form.format
        interval = " to ".join(map(show, interval_of_median(self.figures) or ()))
        return line(self.measure, show(median(self.figures)), interval, str(len(self.figures)), version, self.detail)


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading() -> str:
    titles = ("Measure", "Median", "95% interval", "Runs", ".NET", "Detail")
    return f"{line(*titles)}\n{'|---' * len(titles)}|"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def ratios(figures: Sequence[float], limits: Sequence[float]) -> list[float]:
    """Each figure is set against the limit of its own round."""
    return [figure / limit for figure, limit in zip(figures, limits, strict=True)]


def ratio_row(measure: str, times: Sequence[float], limits: Sequence[float], note: str = "") -> Row:
    detail = f"{duration(median(times))} over {duration(median(limits))}" + (f"; {note}" if note else "")
    return Row(measure, ratios(times, limits), "{:.3f}x", detail)
