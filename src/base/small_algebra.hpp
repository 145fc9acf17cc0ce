#pragma once

// Dense algebra on matrices of some tens of rows, on the host. Only its source file reads Eigen.

#include <cstddef>

#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// Puts the eigenvectors of a symmetric matrix in its rows, which are `stride` cells apart. The
/// eigenvalues ascend.
void solve_symmetric_on_host(double* matrix, std::size_t rows, std::size_t stride,
                             double* eigenvalues);

/// From the Gram matrix of some columns, the matrix that makes them orthonormal from the right.
/// Columns that depend on earlier ones come out short, and finite.
Matrix<double> whitening(const Matrix<float>& gram);

/// One row for each way to weigh the columns of `matrix` so that they cancel, but for `tolerance`
/// of their length. Each row has as few columns as elimination leaves.
Matrix<double> null_space(const Matrix<double>& matrix, double tolerance);

/// basis^T x matrix x basis
Matrix<double> change_basis(const Matrix<float>& matrix, const Matrix<double>& basis);

/// left x right^T
Matrix<float> times_transposed(const Matrix<double>& left, const Matrix<double>& right);

/// The rotation that brings the first `axes` coordinates of the points (axes x points) near the
/// axes: the orthogonal matrix nearest to the most independent of the points.
Matrix<float> pivoted_rotation(const Matrix<float>& points, std::size_t axes);

/// The skew-symmetric direction in which turning `rotation` raises a cost with these slopes the
/// most, and the sum of the rotation times the slopes. The axes are the rows of both.
struct Turn {
  Matrix<float> direction;
  double alignment;
};
Turn steepest_turn(const Matrix<float>& rotation, const Matrix<float>& slopes);

/// `rotation`, turned by `step` against `direction`. It stays orthogonal (the Cayley transform).
Matrix<float> turned(const Matrix<float>& rotation, const Matrix<float>& direction, float step);

}  // namespace lpexplain
