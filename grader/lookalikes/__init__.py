"""Submissions that are alike enough to be worth a look. Nothing here changes a mark."""
