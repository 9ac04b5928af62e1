"""Prints the digests in lab-metrics.test.ts, from scikit-learn and SciPy: python lab-reference.py FOLDER [--values]"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
import sklearn
from scipy.stats import beta
from sklearn import metrics
from sklearn.calibration import calibration_curve

folder = Path(sys.argv[1])


def rows_of(name):
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines()]


def figures_of(rows, labels, given, answers, came_true, probabilities):
    # Clopper and Pearson's interval around the accuracy, with as many trials as there are distinct texts.
    trials = len({row["text"] for row in rows})
    right = metrics.accuracy_score(labels, given) * trials
    low, high = beta.ppf([0.025, 0.975], [right, right + 1], [trials - right + 1, trials - right])
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        labels, given, labels=answers, zero_division=np.nan
    )
    # scikit-learn has no calibration error, so it is weighed from the curve by the rows in each of its bins.
    observed, stated = calibration_curve(came_true, probabilities, n_bins=10)
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], probabilities))
    sizes = sizes[sizes > 0]
    return {
        "accuracy": [metrics.accuracy_score(labels, given), low, high],
        "precisionAndRecall": [*precision, *recall],
        "confusion": metrics.confusion_matrix(labels, given, labels=answers).ravel(),
        "brier": [metrics.brier_score_loss(came_true, probabilities)],
        "calibration": [np.average(abs(observed - stated), weights=sizes), *sizes, *stated, *observed],
    }


def spam():
    rows = rows_of("jev-sms-spam")
    labels, yes = [row["label"] for row in rows], [row["jev_p_yes"] for row in rows]
    return figures_of(rows, labels, [p >= 0.5 for p in yes], [True, False], labels, yes)


def banking():
    rows = rows_of("jev-banking77")
    labels, given = [row["label"] for row in rows], [row["jev_choice"] for row in rows]
    options = list(json.loads((folder / "questions.json").read_text("utf-8"))["jev-banking77"]["options"])
    came_true = [label == choice for label, choice in zip(labels, given)]
    return figures_of(rows, labels, given, options, came_true, [row["jev_p_choice"] for row in rows])


print("scikit-learn", sklearn.__version__)
for name, figures in [("jev-sms-spam", spam()), ("jev-banking77", banking())]:
    text = " ".join("none" if np.isnan(value) else f"{value:.9f}" for values in figures.values() for value in values)
    print(name, text if "--values" in sys.argv else hashlib.sha256(text.encode()).hexdigest())
