"""Table 1's deep forest (Zhou and Feng 2017): multi-grained scanning over word vectors, then a cascade."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

SCANNING_WIDTHS = (1, 2, 3)  # in words
MIN_SCANNING_LEAF_SAMPLES = 10
MAX_CASCADE_LAYERS = 5
INNER_FOLD_COUNT = 3
FORESTS_PER_FOLD = 2


class ForestLayer:
    """A random forest and a completely random forest for each inner fold."""

    def __init__(self, label_count: int, features: np.ndarray, targets: np.ndarray, seed: int, **options: Any) -> None:
        """Fit forests with scikit-learn's `options` to `features`, of shape [examples, windows, values]."""
        self.label_count = label_count
        self.forests_by_fold: list[list[Any]] = []
        example_count, window_count, _ = features.shape
        # Each example's output from the forests that were not fitted to it.
        self.out_of_fold = np.zeros((example_count, window_count, FORESTS_PER_FOLD, label_count), dtype=np.float32)
        folds = np.random.default_rng(seed).permutation(example_count) % INNER_FOLD_COUNT
        for fold in range(INNER_FOLD_COUNT):
            rows = np.concatenate(features[folds != fold])
            row_targets = targets[folds != fold].repeat(window_count)
            forests = [
                RandomForestClassifier(random_state=seed + fold, **options).fit(rows, row_targets),
                ExtraTreesClassifier(max_features=1, random_state=seed + fold, **options).fit(rows, row_targets),
            ]
            self.forests_by_fold.append(forests)
            self.out_of_fold[folds == fold] = self._predict_with_forests(forests, features[folds == fold])

    def predict_probabilities(self, features: np.ndarray) -> np.ndarray:
        """Return [examples, windows, forests, labels] for `features`, averaged over the inner folds."""
        return np.mean([self._predict_with_forests(forests, features) for forests in self.forests_by_fold], axis=0)

    def _predict_with_forests(self, forests: list[Any], features: np.ndarray) -> np.ndarray:
        rows = np.concatenate(features)
        probabilities = np.zeros((len(rows), len(forests), self.label_count), dtype=np.float32)
        for index, forest in enumerate(forests):
            probabilities[:, index, forest.classes_] = forest.predict_proba(rows)
        return probabilities.reshape(*features.shape[:2], len(forests), self.label_count)


class DeepForest:
    def __init__(
        self,
        word_vectors: np.ndarray,
        reversal_flags: np.ndarray,
        targets: np.ndarray,
        label_count: int,
        tree_count: int,
        seed: int,
    ) -> None:
        """Fit to `word_vectors`, of shape [examples, words, dimensions]. The cascade grows while accuracy improves."""
        options = {"n_estimators": max(1, tree_count // 10), "min_samples_leaf": MIN_SCANNING_LEAF_SAMPLES}
        self.scanners = [
            ForestLayer(label_count, _build_windows(word_vectors, width), targets, seed, **options)
            for width in SCANNING_WIDTHS
        ]
        scanned_features = [reversal_flags, *(scanner.out_of_fold for scanner in self.scanners)]
        self.cascade: list[ForestLayer] = []
        best_accuracy = -1.0
        for depth in range(MAX_CASCADE_LAYERS):
            previous_outputs = [layer.out_of_fold for layer in self.cascade[-1:]]
            features = _concatenate_features(scanned_features + previous_outputs)
            layer = ForestLayer(label_count, features, targets, seed + depth + 1, n_estimators=tree_count)
            accuracy = np.mean(layer.out_of_fold.mean(axis=(1, 2)).argmax(axis=1) == targets)
            if accuracy <= best_accuracy:
                break
            best_accuracy = accuracy
            self.cascade.append(layer)

    def predict_probabilities(self, word_vectors: np.ndarray, reversal_flags: np.ndarray) -> np.ndarray:
        """Return [examples, labels] for `word_vectors` with as many words per example as in training."""
        scanned_features = [reversal_flags]
        for scanner, width in zip(self.scanners, SCANNING_WIDTHS, strict=True):
            scanned_features.append(scanner.predict_probabilities(_build_windows(word_vectors, width)))
        previous_outputs: list[np.ndarray] = []
        for layer in self.cascade:
            previous_outputs = [layer.predict_probabilities(_concatenate_features(scanned_features + previous_outputs))]
        return previous_outputs[0].mean(axis=(1, 2))


def _build_windows(word_vectors: np.ndarray, width: int) -> np.ndarray:
    """Return [examples, windows, values], with the vectors of `width` consecutive words in each window."""
    windows = sliding_window_view(word_vectors, width, axis=1)
    return windows.reshape(*windows.shape[:2], -1)


def _concatenate_features(arrays: list[np.ndarray]) -> np.ndarray:
    """Flatten each example's values in all `arrays` into one window."""
    return np.concatenate([array.reshape(len(array), 1, -1) for array in arrays], axis=2)
