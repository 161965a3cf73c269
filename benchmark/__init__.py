"""Timings, run with `make bench`. They take minutes and are no part of the tests."""
