"""Table 1's SVM and logistic regression, over the tf-idf of each example's features."""

from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from scirel.config.recipes import LinearRecipe

MAX_ITERATIONS = 2000
UNSEEN_LABEL_SCORE = -1e9  # for a label that no training example has


class LinearClassifier:
    def __init__(
        self, recipe: LinearRecipe, features: Iterable[list[str]], targets: np.ndarray, label_count: int, seed: int
    ) -> None:
        """Fit the model that `recipe.family` names to `features`, which has a list for each example."""
        self.label_count = label_count
        self.vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        if recipe.family == "svm":
            self.estimator = LinearSVC(C=recipe.inverse_penalty)
        else:
            self.estimator = LogisticRegression(alpha=1 / recipe.inverse_penalty)
        self.estimator.set_params(max_iter=MAX_ITERATIONS, random_state=seed)
        self.estimator.fit(self.vectorizer.fit_transform(features), targets)

    def compute_scores(self, features: Iterable[list[str]]) -> np.ndarray:
        """Return the margins for `features`, of shape [examples, labels]."""
        margins = self.estimator.decision_function(self.vectorizer.transform(features))
        if margins.ndim == 1:  # with two classes, scikit-learn returns the margin of the second only
            margins = np.outer(margins, [-1, 1])
        scores = np.full((len(margins), self.label_count), UNSEEN_LABEL_SCORE, dtype=np.float32)
        scores[:, self.estimator.classes_] = margins
        return scores
