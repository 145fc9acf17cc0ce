#include "base/small_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <stdexcept>

namespace lpexplain {
namespace {

template <class T>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
Eigen::Map<const Dense<T>> dense(const Matrix<T>& matrix) {
  return Eigen::Map<const Dense<T>>(matrix.cells().data(), matrix.rows(), matrix.columns());
}

template <class T>
Matrix<T> plain(const Dense<T>& matrix) {
  Matrix<T> result(matrix.rows(), matrix.cols());
  std::copy_n(matrix.data(), matrix.size(), result.cells().data());
  return result;
}

Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> decomposed(const Eigen::MatrixXd& symmetric) {
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  if (solver.info() != Eigen::Success) throw std::runtime_error("the eigensolver did not converge");
  return solver;
}

}  // namespace

void solve_symmetric_on_host(double* matrix, std::size_t rows, std::size_t stride,
                             double* eigenvalues) {
  // Read as column-major, the eigenvectors' columns are the matrix's rows.
  Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>> cells(matrix, rows, rows,
                                                             Eigen::OuterStride<>(stride));
  const auto solver = decomposed(cells);
  cells = solver.eigenvectors();
  std::copy_n(solver.eigenvalues().data(), rows, eigenvalues);
}

Matrix<double> whitening(const Matrix<float>& gram) {
  const Dense<double> raw = dense(gram).cast<double>();
  const Eigen::VectorXd shrink = (raw.diagonal().array() + 1e-30).rsqrt();
  Dense<double> cosines = shrink.asDiagonal() * raw * shrink.asDiagonal();
  // Rounding in the Gram matrix can leave it indefinite. The least ridge that mends that will do.
  Eigen::LLT<Dense<double>> factors;
  for (int tries = 0; tries < 8; ++tries) {
    cosines.diagonal().array() += 1e-7 * std::pow(10, tries);
    if (factors.compute(cosines).info() == Eigen::Success) break;
  }
  Dense<double> inverse = Dense<double>::Identity(raw.rows(), raw.rows());
  factors.matrixU().solveInPlace(inverse);
  return plain<double>(shrink.asDiagonal() * inverse);
}

Matrix<double> null_space(const Matrix<double>& matrix, double tolerance) {
  const Dense<double> gram = dense(matrix).transpose() * dense(matrix);
  const Eigen::VectorXd shrink = (gram.diagonal().array() + 1e-300).rsqrt();
  Eigen::FullPivLU<Dense<double>> factors(shrink.asDiagonal() * gram * shrink.asDiagonal());
  if (factors.setThreshold(tolerance * tolerance).isInvertible()) return {};
  const Dense<double> weights = factors.kernel();
  return plain<double>(weights.transpose() * shrink.asDiagonal());
}

Matrix<double> change_basis(const Matrix<float>& matrix, const Matrix<double>& basis) {
  const Dense<double> wide = dense(matrix).cast<double>();
  return plain<double>(dense(basis).transpose() * wide * dense(basis));
}

Matrix<float> times_transposed(const Matrix<double>& left, const Matrix<double>& right) {
  const Dense<double> product = dense(left) * dense(right).transpose();
  return plain<float>(product.cast<float>());
}

Matrix<float> pivoted_rotation(const Matrix<float>& points, std::size_t axes) {
  const auto size = static_cast<Eigen::Index>(axes);
  const auto coordinates = dense(points).topRows(size);
  Eigen::RowVectorXf unexplained = Eigen::RowVectorXf::Zero(coordinates.cols());
  for (Eigen::Index axis = 0; axis < size; ++axis) unexplained += coordinates.row(axis).cwiseAbs2();

  // Gram-Schmidt, each time on the point that the others explain least.
  Dense<float> pivots(size, size), spanned = Dense<float>::Zero(size, size);
  Eigen::RowVectorXf along(coordinates.cols());
  for (Eigen::Index axis = 0; axis < size; ++axis) {
    Eigen::Index pivot = 0;
    unexplained.maxCoeff(&pivot);
    pivots.row(axis) = coordinates.col(pivot).transpose();
    spanned.row(axis) =
        (pivots.row(axis) - (pivots.row(axis) * spanned.transpose()) * spanned).normalized();
    along.noalias() = spanned.row(axis) * coordinates;
    unexplained -= along.cwiseAbs2();
  }

  // The polar factor, (P P^T)^-1/2 P.
  const Dense<double> wide = pivots.cast<double>();
  const auto solver = decomposed(wide * wide.transpose());
  const Eigen::VectorXd roots = solver.eigenvalues().cwiseMax(1e-30).cwiseSqrt().cwiseInverse();
  const Dense<double> axes_scaled = solver.eigenvectors() * roots.asDiagonal();
  const Dense<double> polar = axes_scaled * (solver.eigenvectors().transpose() * wide);
  return plain<float>(polar.cast<float>());
}

Turn steepest_turn(const Matrix<float>& rotation, const Matrix<float>& slopes) {
  const Dense<float> pull = dense(slopes) * dense(rotation).transpose();
  return {plain<float>(pull - pull.transpose()), pull.trace()};
}

Matrix<float> turned(const Matrix<float>& rotation, const Matrix<float>& direction, float step) {
  // (1 + H)^-1 (1 - H) = 2 (1 + H)^-1 - 1
  Dense<float> shifted = step / 2 * dense(direction);
  shifted.diagonal().array() += 1;
  const Dense<float> solved = shifted.partialPivLu().solve(dense(rotation));
  return plain<float>(2 * solved - dense(rotation));
}

}  // namespace lpexplain
