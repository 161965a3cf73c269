"""The Iris flowers, measured by Edgar Anderson and published by Ronald Fisher in 1936."""

from sklearn import datasets
from sklearn.utils import Bunch


def load_iris() -> Bunch:
    """A fresh copy of the data set that comes with scikit-learn, so nothing is downloaded.

    data           shape (150, 4): one flower to a row, measured in centimetres
    target         shape (150,): each flower's species, as 0, 1 or 2
    feature_names  what the four columns of `data` measure
    target_names   the species that 0, 1 and 2 stand for
    DESCR          the data set's own description
    """
    iris = datasets.load_iris()
    return Bunch(
        data=iris.data,
        target=iris.target,
        feature_names=list(iris.feature_names),
        target_names=iris.target_names.tolist(),
        DESCR=iris.DESCR,
    )
