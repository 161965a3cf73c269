"""The course's settings. Both `course` and `nbgrader` read this file."""

c = get_config()  # noqa: F821

# The zone of due dates and of the LMS's times, such as "Europe/Berlin". Empty: this computer's.
c.Course.timezone = ""

# Work that is later than the grace period loses this share of its marks for each day begun.
c.Course.grace_minutes = 15
c.Course.late_percent_per_day = 0
# Canvas only flags work as LATE. Until `course times` gives it a time, it is this many days late.
c.Course.late_flag_days = 0

# How long a student's code may run.
c.Course.cell_seconds = 10
c.Course.notebook_seconds = 120

# `nbgrader autograde` and formgrader's button use the same grader as `course grade`.
c.Autograde.pre_convert_hook = "grader.door.register"
c.Autograde.exporter_class = "grader.door.Reader"
c.Autograde.sanitize_preprocessors = ["grader.door.Grade"]
c.Autograde.autograde_preprocessors = []
c.Autograde.force = True  # or a resubmission without a timestamp would keep its old marks

# `nbgrader generate_feedback` and formgrader's button write the same pages as `course grade`.
c.GenerateFeedback.exporter_class = "grader.door.Feedback"
c.GenerateFeedback.preprocessors = []
c.GenerateFeedback.force = True  # or pages would keep the marks that they were first written with
