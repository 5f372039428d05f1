"""The scikit-learn estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from softmaxbook._threads import map_threads
from softmaxbook.hierarchical import search
from softmaxbook.hierarchical.blocks import row_blocks
from softmaxbook.hierarchical.features import Scaling
from softmaxbook.hierarchical.fitting import arrays, fit_weights
from softmaxbook.hierarchical.kernels import hidden_layer
from softmaxbook.hierarchical.regularisation import default_dropout, default_weight_decay
from softmaxbook.hierarchical.search import Floats
from softmaxbook.linear.columns import record_columns, require_same_columns
from softmaxbook.linear.design import take_rows
from softmaxbook.linear.labels import encode_labels
from softmaxbook.linear.validation import Matrix, check_features
from softmaxbook.sgd.parameters import (
    check_choice,
    check_integer,
    check_positive,
    check_progress,
    generator,
    thread_count,
)
from softmaxbook.sgd.tables import Table, zero_table
from softmaxbook.trees import Tree, balanced_tree, clustered_tree, greedy_leaves, huffman_tree
from softmaxbook.trees.tree import Indices


class HierarchicalSoftmaxClassifier(ClassifierMixin, BaseEstimator):
    """A learned hidden layer under a tree of sigmoids, for problems with many classes.

    A row :math:`u` becomes the hidden vector :math:`x = f(W^\\top u)`. Inner node :math:`j` turns
    right with probability :math:`\\sigma(x^\\top \\theta_j)`, and a class's probability is the
    product of the turns on its path. A training step touches one path, so it costs
    :math:`O(\\log K)` for K classes.

    The activation :math:`f` is :math:`\\max(z, 0)`, except in four units that stay linear. Without
    it every node would have to split its classes by a plane, which a tree built from counts alone
    seldom allows. The columns of `X` are centred and scaled, and its rows brought to unit length,
    inside the model: give it raw counts or raw measurements. A sparse matrix stays sparse.

    Parameters
    ----------
    tree : {"huffman", "balanced", "clustered"}, default="huffman"
        Short paths for frequent classes, equal paths in the order of `classes_`, or shared paths
        for similar classes. The last takes longer to build and usually predicts best. Choose it
        for hundreds of classes in a few dense features, where the other two ask the hidden layer
        to learn arbitrary groups of classes by heart.
    dim : int, default=100
        The width of the hidden layer.
    epochs : int, default=25
        Passes over the rows, each in a new random order. Fewer than 1,024 rows are repeated within
        a pass, so that it has at least that many steps.
    learning_rate : float, default=0.125
        The first step's rate, which falls in a straight line to zero.
    n_jobs : int, optional
        The most threads to use; every core by default. Threads update the weights without locks,
        so only ``n_jobs=1`` with a `random_state` repeats a fit exactly.
    random_state : int, Generator or RandomState, optional
        Seeds the initial weights, the order of the rows, dropout and the clustered tree.
    dropout : float, optional
        The share of hidden units silenced at each training step, against overfitting. A wide layer
        can spare more, so the default is ``dim / 300``, lowered as features come to be non-zero in
        more than 5,000 rows, and kept between 0.1 and 0.5.
    weight_decay : float, optional
        A penalty that keeps rare features from memorising their rows. A feature that is non-zero
        in the share s of the rows adds ``(1 - s) * weight_decay / 2`` times the squared norm of its
        weights to the summed loss. Classes with few rows need their rare features, so the default
        is a tenth of the mean rows per class, and at most 5. It is lowered as features come to be
        non-zero in more than 200 rows.
    progress : bool, optional
        Whether to show a bar. By default it is shown if standard error is a terminal.

    Attributes
    ----------
    classes_ : array of shape (K,)
        The sorted labels.
    tree_ : softmaxbook.trees.Tree
        The tree, whose labels are `classes_`.
    loss_curve_ : list of float
        The mean path loss in each epoch, in nats, with dropout on.
    n_features_in_ : int
    feature_names_in_ : array of str
        Only if `X` was a data frame with named columns.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> model = HierarchicalSoftmaxClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    >>> labels, probabilities = model.predict_top_k(X[:1], 2)
    >>> labels[:, 0], probabilities.shape
    (array([0]), (1, 2))
    """

    def __init__(
        self,
        tree: str = "huffman",
        dim: int = 100,
        epochs: int = 25,
        learning_rate: float = 0.125,
        n_jobs: int | None = None,
        random_state: Any = None,
        *,
        dropout: float | None = None,
        weight_decay: float | None = None,
        progress: bool | None = None,
    ) -> None:
        self.tree = tree
        self.dim = dim
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.dropout = dropout
        self.weight_decay = weight_decay
        self.progress = progress

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        """Build the tree and train the weights. A fit that fails leaves the model as it was.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (m, n)
        y : array of shape (m,)
            The label of each row.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If a setting is out of range, `X` is not finite, `y` is not a label for each row from
            two classes or more, or training diverges.
        """
        kind = check_choice("tree", self.tree, ("huffman", "balanced", "clustered"))
        dim, epochs = check_integer("dim", self.dim), check_integer("epochs", self.epochs)
        learning_rate = check_positive("learning_rate", self.learning_rate)
        dropout, weight_decay = self._regularisation()
        threads, rng = thread_count(self.n_jobs), generator(self.random_state)
        progress = check_progress(self.progress)
        features = check_features(X)
        classes, labels = encode_labels(y, np.ones(features.shape[0]))

        scaling = Scaling.of(features, threads)
        blocks = row_blocks(features, threads)
        parts = map_threads(lambda rows: scaling(take_rows(features, rows)), blocks, threads)
        scaled = sparse.vstack(parts, format="csr")
        tree = _build_tree(kind, scaled, classes, labels, rng)
        uses = np.bincount(scaled.indices)
        if dropout is None:
            dropout = default_dropout(dim, uses)
        if weight_decay is None:
            weight_decay = default_weight_decay(len(labels) / len(classes), uses)
        weights, losses = fit_weights(
            scaled,
            labels,
            tree,
            dim=dim,
            dropout=dropout,
            weight_decay=weight_decay,
            epochs=epochs,
            learning_rate=learning_rate,
            threads=threads,
            progress=progress,
            rng=rng,
        )
        record_columns(self, X)
        self.classes_, self.tree_, self.loss_curve_ = classes, tree, losses
        self._scaling, self._weights = scaling, weights
        return self

    def predict(self, X: Matrix) -> NDArray[Any]:
        """Return the most probable class of each row, found as in :meth:`predict_top_k`."""
        return self.predict_top_k(X, 1)[0][:, 0]

    def predict_top_k(self, X: Matrix, k: int) -> tuple[NDArray[Any], Floats]:
        """Find each row's `k` most probable classes exactly, without scoring every class.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (m, n)
        k : int
            At least 1.

        Returns
        -------
        labels, probabilities : arrays of shape (m, min(k, K))
            Best first, and on a tie in the order of `classes_`. The probabilities are the very
            numbers that :meth:`predict_proba` gives.
        """
        leaves, probabilities, _ = self._search(X, k)
        return self.classes_.take(leaves), probabilities

    def nodes_visited(self, X: Matrix, k: int = 1) -> Indices:
        """Return how many of the K - 1 inner nodes :meth:`predict_top_k` scores for each row."""
        return self._search(X, k)[2]

    def predict_proba(self, X: Matrix) -> Floats:
        """Return every class's probability, in an array of shape (m, K) whose rows sum to 1."""
        X = self._check(X)
        children, nodes = self.tree_.children, self._weights.nodes
        probabilities = np.empty((X.shape[0], len(self.classes_)))

        def walk(rows: slice, hidden: Table) -> None:
            reached = np.empty(2 * len(children) + 1)
            search.all_leaves(hidden, nodes, children, reached, probabilities[rows])

        self._for_blocks(X, walk, len(children))
        return probabilities

    def node_scores(self, X: Matrix) -> Floats:
        """Return :math:`x^\\top \\theta_j` for each row and inner node, in shape (m, K - 1).

        :func:`softmaxbook.trees.leaf_probabilities` turns these into :meth:`predict_proba`.
        """
        X = self._check(X)
        scores = np.empty((X.shape[0], len(self.tree_.children)))

        def multiply(rows: slice, hidden: Table) -> None:
            scores[rows] = hidden @ self._weights.nodes.T

        self._for_blocks(X, multiply, scores.shape[1])
        return scores

    def predict_greedy(self, X: Matrix) -> NDArray[Any]:
        """Return the class reached by taking the likelier turn at every node.

        It is not always the most probable class: this is for comparison with :meth:`predict`.
        """
        X = self._check(X)
        leaves = np.empty(X.shape[0], np.intp)

        def walk(rows: slice, hidden: Table) -> None:
            leaves[rows] = greedy_leaves(self.tree_, hidden @ self._weights.nodes.T)

        self._for_blocks(X, walk, len(self.classes_))
        return self.classes_.take(leaves)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _regularisation(self) -> tuple[float | None, float | None]:
        """Return the dropout and the weight decay, checked if they are set."""
        dropout, decay = (
            None if value is None else check_positive(name, value, or_zero=True)
            for name, value in [("dropout", self.dropout), ("weight_decay", self.weight_decay)]
        )
        if dropout is not None and dropout >= 1:
            raise ValueError(f"dropout must be below 1, not {dropout}.")
        return dropout, decay

    def _check(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        features = check_features(X)
        require_same_columns(self, X, features.shape[1])
        return features

    def _search(self, X: Matrix, k: int) -> tuple[Indices, Floats, Indices]:
        X = self._check(X)
        children, nodes, classes = self.tree_.children, self._weights.nodes, len(self.classes_)
        shape = X.shape[0], min(check_integer("k", k), classes)
        found = np.empty(shape, np.intp), np.empty(shape), np.empty(shape[0], np.intp)

        def walk(rows: slice, hidden: Table) -> None:
            heap = np.empty(classes), np.empty(classes, np.intp)
            search.top_k(hidden, nodes, children, heap, *(part[rows] for part in found))

        self._for_blocks(X, walk, shape[1] * classes.bit_length())
        return found

    def _for_blocks(self, X: Matrix, use: Callable[[slice, Table], None], nodes: int) -> None:
        """Call `use` with the hidden layer of each block. It scores about `nodes` nodes a row."""

        def run(rows: slice) -> None:
            scaled = self._scaling(take_rows(X, rows))
            hidden = zero_table(scaled.shape[0], self._weights.nodes.shape[1])
            hidden_layer(arrays(scaled), self._weights, hidden)
            use(rows, hidden)

        threads = thread_count(self.n_jobs)
        map_threads(run, row_blocks(X, threads, extra=nodes), threads)


def _build_tree(
    kind: str, X: Matrix, classes: NDArray[Any], labels: Indices, rng: np.random.Generator
) -> Tree:
    names = classes.tolist()
    if kind == "huffman":
        return huffman_tree(dict(zip(names, np.bincount(labels).tolist(), strict=True)))
    if kind == "balanced":
        return balanced_tree(names)
    return Tree(names, clustered_tree(X, labels, rng).children)
