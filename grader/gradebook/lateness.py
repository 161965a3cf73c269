"""What late work costs: by the course's own settings, or by nbgrader's late plugin."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from grader.course.dates import from_utc
from grader.course.settings import CONFIG, Course
from grader.errors import CourseError

DAY = timedelta(days=1)
Plugin = Callable[[str, float, float], float | None]  # student, score, seconds late: the penalty


@dataclass(frozen=True)
class LatePolicy:
    grace: timedelta
    percent_per_day: float
    flag_days: float  # how late work is that the LMS flags LATE without a time
    plugin: Plugin | None
    zone: tzinfo

    @classmethod
    def of(cls, course: Course) -> "LatePolicy":
        policy = cls(
            grace=timedelta(minutes=course.number("grace_minutes", 0)),
            percent_per_day=course.number("late_percent_per_day", 0),
            flag_days=course.number("late_flag_days", 0),
            plugin=_nbgrader_plugin(course),
            zone=course.timezone,
        )
        if policy.plugin and policy.percent_per_day:
            raise CourseError(
                f"{CONFIG} sets two late policies: c.Course.late_percent_per_day, and nbgrader's "
                "penalty_method or plugin_class. Remove one."
            )
        return policy

    @property
    def costs_marks(self) -> bool:
        return bool(self.percent_per_day or self.plugin)

    def how_late(self, handed_in: datetime, deadline: datetime) -> timedelta:
        """Both are in UTC. The hour that the clocks go back does not count."""
        start, end = (
            from_utc(moment, self.zone).replace(tzinfo=None) for moment in (deadline, handed_in)
        )
        return min(handed_in - deadline, end - start)

    def days(self, late: timedelta) -> int:
        """Each day begun counts, once the grace is over."""
        return math.ceil(late / DAY) if late > self.grace else 0

    def shares_lost(
        self, student: str, earned: Mapping[str, float], late: timedelta
    ) -> dict[str, float]:
        """Of the marks earned in each notebook."""
        if not self.plugin or not self.days(late):
            return dict.fromkeys(earned, min(1.0, self.days(late) * self.percent_per_day / 100))
        shares = {}
        for notebook, score in earned.items():
            try:
                lost = self.plugin(student, score, late.total_seconds()) or 0.0
                shares[notebook] = min(max(lost / score, 0.0), 1.0) if score else 0.0
            except Exception as error:
                raise CourseError(f"the late plugin failed for {student}: {error!r}") from error
        return shares


def _nbgrader_plugin(course: Course) -> Plugin | None:
    """Made as nbgrader makes it, if the course has one that does anything."""
    method = course.config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
    if method == "none" and not course.config.get("AssignLatePenalties", {}).get("plugin_class"):
        return None
    from unittest import mock

    from nbgrader.plugins import LateSubmissionPlugin
    from nbgrader.preprocessors import AssignLatePenalties

    try:
        with mock.patch.object(sys, "path", [*sys.path, str(course.root)]):
            step = AssignLatePenalties(config=course.config)
            step.init_plugin()
        if method == "none" and step.plugin_class is LateSubmissionPlugin:
            return None
        penalty: Plugin = step.plugin_inst.late_submission_penalty
    except Exception as error:
        raise CourseError(f"{CONFIG}: nbgrader's late plugin cannot be used: {error}") from error
    return penalty
