"""How alike every two answers to one exercise are, given what the rest of the class wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from grader.lookalikes.phrases import Phrases


@dataclass(frozen=True)
class Standard:
    """What it takes for two answers to count as alike."""

    phrases: int  # they share at least so many, so a short answer never counts
    share: float  # and those are this much of the two answers
    same: float  # or this much, for them to be the same answer
    rare: float  # a phrase is rare while at most this share of the class has it
    weight: float  # of rare phrases


# There are few ways to write a small function, and many to write a paragraph.
CODE = Standard(phrases=12, share=0.5, same=0.9, rare=0.04, weight=1.25)
PROSE = Standard(phrases=13, share=0.35, same=0.35, rare=0.25, weight=4.5)
ALWAYS_RARE = 3  # answers, however small the class


@dataclass(frozen=True)
class Overlap:
    """Two tables with a row and a column for each answer. Both are 0 unless the two are alike."""

    wording: csr_array  # grows with the rare phrases that they share
    surprise: csr_array  # k where they are the same, as about one answer in 2**k is


def overlap(answers: Sequence[Phrases], standard: Standard) -> Overlap:
    table = _table(answers)
    sizes = np.sqrt([len(answer) or 1 for answer in answers], dtype=np.float32)
    shared = (table @ table.T).toarray()
    np.fill_diagonal(shared, 0)
    shares = shared / np.outer(sizes, sizes)
    alike = (shared >= standard.phrases) & (shares >= standard.share)
    first, second = np.nonzero(np.triu(alike))
    same = alike & (shares >= standard.same)
    crowd = same.sum(axis=1).clip(min=1)
    surprise = np.log2((len(answers) - 1) / np.maximum(crowd[first], crowd[second])).round()
    surprise *= same[first, second]
    rare = _rare_phrases_shared(table, standard)[first, second]
    # The root, since one unusual choice in an answer makes many unusual phrases.
    wording = standard.weight * shares[first, second] * np.sqrt(rare)
    return Overlap(*(csr_array((one, (first, second)), alike.shape) for one in (wording, surprise)))


def _table(answers: Sequence[Phrases]) -> csr_array:
    """A row for each answer, and a column for each phrase that more than one of them has."""
    holders = Counter(phrase for answer in answers for phrase in answer)
    columns = {phrase: n for n, phrase in enumerate(one for one in holders if holders[one] > 1)}
    rows = [[columns[phrase] for phrase in answer if phrase in columns] for answer in answers]
    ends = np.cumsum([0, *map(len, rows)])
    held = np.array([column for row in rows for column in row], dtype=int)
    return csr_array((np.ones(len(held), np.float32), held, ends), (len(rows), len(columns)))


def _rare_phrases_shared(table: csr_array, standard: Standard) -> np.ndarray:
    """A phrase counts as 1 if only those two have it, and for less as more do."""
    holders = table.sum(axis=0)
    is_rare = holders <= max(ALWAYS_RARE, standard.rare * table.shape[0])
    rare = table[:, np.flatnonzero(is_rare)]
    return (rare.multiply(1 / np.sqrt(holders[is_rare] - 1)) @ rare.T).toarray()


def beyond_chance(overlaps: Sequence[Overlap], size: int) -> np.ndarray:
    """For each pair, k if one class in 10**k would have a pair that agrees so often by chance.

    Chance is this class's own answers, shuffled for each exercise apart.
    """
    pairs = size * (size - 1) // 2
    total, chances = np.zeros((size, size), dtype=int), np.ones(1)
    for one in overlaps:
        total += one.surprise.astype(int).toarray()
        counts = np.bincount(one.surprise.data.astype(int), minlength=1)
        counts[0] += pairs - counts.sum()
        chances = np.convolve(chances, counts / pairs)
    expected = pairs * np.cumsum(chances[::-1])[::-1]
    return -np.log10(expected.clip(1e-300, 1))[total]
