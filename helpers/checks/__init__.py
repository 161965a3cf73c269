"""Checks that say what is wrong with an answer. They know no lesson: see `exercise`."""
