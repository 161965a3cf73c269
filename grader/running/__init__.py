"""Running a notebook. The runner holds the student's code; the judge holds the tests."""
