"""The TopCap paper's nine classifier families, on a table from `tdafeat topcap features`.

Prints each family's accuracy as CSV, and draws its ROC curve on the phones held out. Needs pandas,
scikit-learn and matplotlib. Every family has scikit-learn's defaults, but for longer training of
the neural network; none is tuned.
"""

import argparse
import sys

import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import RocCurveDisplay
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5
HOLDOUT = 0.3
LEAST_PER_CLASS = 2 * FOLDS


def families(seed: int) -> dict[str, BaseEstimator]:
    return {
        "tree": DecisionTreeClassifier(random_state=seed),
        "discriminant": LinearDiscriminantAnalysis(),
        "logistic": LogisticRegression(),
        "naive Bayes": GaussianNB(),
        "SVM": SVC(),
        "nearest neighbours": KNeighborsClassifier(),
        "kernel approximation": make_pipeline(RBFSampler(random_state=seed), LogisticRegression()),
        "ensemble": RandomForestClassifier(random_state=seed),
        "neural network": MLPClassifier(max_iter=2000, random_state=seed),
    }


def read_phones(path: str) -> pd.DataFrame:
    """The phones that have both features and a class."""
    phones = pd.read_csv(path, usecols=["voiced", "birth", "lifetime"]).dropna()
    if min((phones["voiced"] == voiced).sum() for voiced in (0, 1)) < LEAST_PER_CLASS:
        raise ValueError(f"each class needs {LEAST_PER_CLASS} accepted phones")
    return phones


def compare(phones: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, Figure]:
    """As in the paper, the folds are of the training part, and the rest is seen once."""
    training, test = train_test_split(
        phones, test_size=HOLDOUT, stratify=phones["voiced"], random_state=seed
    )
    x, y = training[["birth", "lifetime"]], training["voiced"].astype(int)
    test_x, test_y = test[["birth", "lifetime"]], test["voiced"].astype(int)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    figure = Figure(figsize=(6.5, 6), layout="constrained")
    axes = figure.subplots()
    rows = []
    for name, family in families(seed).items():
        model = make_pipeline(StandardScaler(), family).fit(x, y)
        curve = RocCurveDisplay.from_estimator(model, test_x, test_y, name=name, ax=axes)
        rows.append(
            {
                "family": name,
                "cross_validation": cross_val_score(model, x, y, cv=folds).mean(),
                "hold_out": model.score(test_x, test_y),
                "majority": test_y.value_counts(normalize=True).max(),
                "auc": curve.roc_auc,
            }
        )
    axes.plot([0, 1], [0, 1], "--", color="grey")
    axes.set(
        title=f"ROC curves of {len(test)} phones held out",
        xlabel="voiceless taken for voiced (share)",
        ylabel="voiced found (share)",
    )
    return pd.DataFrame(rows), figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="CSV with the columns voiced, birth and lifetime")
    parser.add_argument("plot", help="the picture to write: SVG, PNG or PDF")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        scores, figure = compare(read_phones(arguments.table), arguments.seed)
        figure.savefig(arguments.plot)
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")
    scores.to_csv(sys.stdout, index=False, float_format="%.4f")


if __name__ == "__main__":
    main()
