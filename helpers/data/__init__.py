"""The course's data sets, one to a module."""
