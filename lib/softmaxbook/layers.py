"""The dense and softmax layers, forward and backward.

Rows are examples. A backward function takes ``upstream``, the gradient of a loss in the layer's
output, and returns the gradient of that loss in the layer's inputs.
"""

import numpy as np

from softmaxbook._shapes import shapes
from softmaxbook.special._types import Array

__all__ = ["dense_backward", "dense_forward", "softmax_backward", "softmax_jacobian"]


@shapes(x="m n", W="n K", b="K")
def dense_forward(x: Array, W: Array, b: Array) -> Array:
    """Score each example for each class: :math:`z = xW + b`.

    Parameters
    ----------
    x : array_like, shape (m, n)
        The examples, one in each row.
    W : array_like, shape (n, K)
        The weights, one column for each class.
    b : array_like, shape (K,)
        The biases.

    Returns
    -------
    ndarray, shape (m, K)
        The scores.

    Raises
    ------
    ValueError
        If the shapes do not fit together.

    Examples
    --------
    >>> dense_forward([[1, 2]], [[1, 0, -1], [0, 1, 1]], [0, 0, 10])
    array([[ 1.,  2., 11.]])
    """
    return x @ W + b


@shapes(x="m n", W="n K", upstream="m K")
def dense_backward(x: Array, W: Array, upstream: Array) -> tuple[Array, Array, Array]:
    """Carry a gradient in the scores back to the weights, the biases and the examples.

    Parameters
    ----------
    x : array_like, shape (m, n)
        The examples that the forward pass saw.
    W : array_like, shape (n, K)
        The weights that the forward pass used.
    upstream : array_like, shape (m, K)
        The gradient of the loss in the scores.

    Returns
    -------
    grad_W : ndarray, shape (n, K)
    grad_b : ndarray, shape (K,)
    grad_x : ndarray, shape (m, n)

    Raises
    ------
    ValueError
        If the shapes do not fit together.

    Examples
    --------
    >>> dense_backward([[1, 2]], [[3], [4]], [[10]])
    (array([[10.],
           [20.]]), array([10.]), array([[30., 40.]]))
    """
    grad_W = x.T @ upstream
    grad_b = np.sum(upstream, axis=0)
    grad_x = upstream @ W.T
    return grad_W, grad_b, grad_x


@shapes(probabilities="... K")
def softmax_jacobian(probabilities: Array) -> Array:
    r"""Form the softmax Jacobian, :math:`\partial a_i / \partial z_j = a_i (\delta_{ij} - a_j)`.

    Parameters
    ----------
    probabilities : array_like, shape (..., K)
        The softmax's output, :math:`a`.

    Returns
    -------
    ndarray, shape (..., K, K)
        One symmetric matrix for each row.

    Raises
    ------
    ValueError
        If `probabilities` is a scalar.

    Examples
    --------
    >>> softmax_jacobian([0.25, 0.75])
    array([[ 0.1875, -0.1875],
           [-0.1875,  0.1875]])
    """
    delta = np.eye(probabilities.shape[-1], dtype=probabilities.dtype)
    return probabilities[..., :, None] * (delta - probabilities[..., None, :])


@shapes(probabilities="... K", upstream="... K")
def softmax_backward(probabilities: Array, upstream: Array) -> Array:
    """Multiply by the softmax Jacobian in O(K), without forming it.

    Parameters
    ----------
    probabilities : array_like, shape (..., K)
        The softmax's output.
    upstream : array_like, shape (..., K)
        The gradient of the loss in the probabilities.

    Returns
    -------
    ndarray, shape (..., K)
        The gradient of the loss in the scores.

    Raises
    ------
    ValueError
        If the shapes differ.

    Examples
    --------
    >>> softmax_backward([0.25, 0.75], [1, 0])
    array([ 0.1875, -0.1875])
    """
    mean = np.sum(probabilities * upstream, axis=-1, keepdims=True)
    return probabilities * (upstream - mean)
