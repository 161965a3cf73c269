"""Put like answers next to each other. This decides their order, and never a mark."""

from functools import lru_cache

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

COMPARED = 3000  # characters of each answer


@lru_cache(maxsize=64)
def alike_order(texts: tuple[str, ...]) -> list[str]:
    """From the most typical of these different texts, always on to the nearest that is left."""
    words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", sublinear_tf=True, dtype=np.float32)
    if len(texts) < 3:
        return list(texts)
    vectors = words.fit_transform(f"{text[:COMPARED]} ." for text in texts)  # so that none is empty
    likeness = (vectors @ vectors.T).toarray()
    order = [int(likeness.sum(axis=1).argmax())]
    while len(order) < len(texts):
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return [texts[index] for index in order]
