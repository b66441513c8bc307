"""The rows of the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Goal:
    reach: float
    aim: float | None = None
    at_least: bool = False

    def is_met_by(self, figure: float) -> bool:
        return figure >= self.reach if self.at_least else figure <= self.reach


@dataclass(frozen=True)
class Row:
    measure: str
    figures: Sequence[float]  # one for each round
    form: str  # formats one figure
    goal: Goal | None = None
    detail: str = ""

    def __str__(self) -> str:
        show = self.form.format
        middle = median(self.figures)
        spread = f"{show(min(self.figures))} to {show(max(self.figures))}" if len(self.figures) > 1 else ""
        goals = ["", "", ""]
        if self.goal is not None:
            aim = "" if self.goal.aim is None else show(self.goal.aim)
            goals = [show(self.goal.reach), aim, "yes" if self.goal.is_met_by(middle) else "**no**"]
        return line(self.measure, show(middle), spread, str(len(self.figures)), *goals, self.detail)


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading() -> str:
    titles = ("Measure", "Median", "Spread", "Runs", "Reach", "Aim for", "Reached", "Detail")
    return f"{line(*titles)}\n{'|---' * len(titles)}|"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def ratio_row(measure: str, times: Sequence[float], limits: Sequence[float], goal: Goal, note: str = "") -> Row:
    """Each time is set against the limit of its own round."""
    detail = f"{duration(median(times))} over {duration(median(limits))}" + (f"; {note}" if note else "")
    return Row(measure, [time / limit for time, limit in zip(times, limits, strict=True)], "{:.2f}x", goal, detail)
