"""The HTML pages that students and tutors read."""
