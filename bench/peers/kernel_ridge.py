"""Prints the median microseconds of scikit-learn's KernelRidge.predict. Arguments: BUDGET FEATURES SIGMA ROWS."""

import statistics
import sys
import timeit

import numpy as np
from sklearn.kernel_ridge import KernelRidge


def predict_microseconds(budget: int, features: int, sigma: float, rows: int) -> float:
    random = np.random.default_rng(1)
    points = random.standard_normal((budget, features))
    labels = np.sin(points[:, 0]) + points[:, 1] * points[:, 2] / 2 + 0.1 * random.standard_normal(budget)
    model = KernelRidge(alpha=0.01, kernel="rbf", gamma=0.5 / sigma**2).fit(points, labels)
    batch = random.standard_normal((rows, features))
    calls = 200
    return statistics.median(timeit.repeat(lambda: model.predict(batch), number=calls, repeat=9)) / calls * 1e6


if __name__ == "__main__":
    print(predict_microseconds(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])))
