"""Making and testing the course: build and verify."""
