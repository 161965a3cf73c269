"""The small changes that `repair` tries, one file for each kind of slip."""
