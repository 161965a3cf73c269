"""The error that reaches the tutor as a message, without a traceback."""


class CourseError(Exception):
    """Something that the tutor can put right. The message names the cause."""
