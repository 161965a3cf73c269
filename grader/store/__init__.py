"""nbgrader's gradebook and folders, which hold every mark."""
