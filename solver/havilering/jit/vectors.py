"""Rows of floats that kernels keep in vector registers.

Each is a plain function on NumPy arrays, which runs when the JIT is off. Kernels get the instructions of
`vector_lowering.py`. A matrix must be a field of a record, so that its width is known when compiling.
"""

import numpy as np

from havilering.jit.layouts import Float32s

Vector = Float32s


def row_of(matrix: Float32s, index: int) -> Vector:
    return np.array(matrix[index])


def set_row(matrix: Float32s, index: int, vector: Vector) -> None:
    matrix[index] = vector


def add_scaled(vector: Vector, scale: float, other: Vector) -> Vector:
    return vector + np.float32(scale) * other


def scaled(scale: float, vector: Vector) -> Vector:
    return np.float32(scale) * vector


def where_positive(test: Vector, vector: Vector) -> Vector:
    """0 in the other places."""
    return np.where(test > 0, vector, np.float32(0))


def dot(left: Vector, right: Vector) -> float:
    return float(left @ right)
