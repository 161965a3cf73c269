"""Making and testing the course: build, verify and publish."""
