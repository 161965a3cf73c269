"""The tutor's `course` command. docs/grading.md goes through its folders in order."""
