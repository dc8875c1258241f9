#include "edit/fold/evaluate.hpp"
#include "edit/fold/real.hpp"

namespace spvopt::fold {
namespace {

/// The sum of `term(0)` to `term(count - 1)`, from left to right.
template <class Term>
Real sum(std::uint32_t count, Term term) {
  Real total = term(0);
  for (std::uint32_t i = 1; i < count; ++i) total = total + term(i);
  return total;
}

Real dot(const Numbers& x, const Numbers& y) {
  return sum(x.count, [&](std::uint32_t i) { return Real(x, i) * Real(y, i); });
}

Real squareRoot(Real x) { return x.like(std::sqrt(x.value())); }

Real distance(const Numbers& x, const Numbers& y) {
  return squareRoot(
      sum(x.count, [&](std::uint32_t i) { return (Real(x, i) - Real(y, i)) * (Real(x, i) - Real(y, i)); }));
}

/// Scalar `i` of a product whose left factor has `rows` rows.
Real product(const Numbers& left, std::uint32_t rows, const Numbers& right, std::uint32_t i) {
  const std::uint32_t inner = left.count / rows;
  return sum(inner,
             [&](std::uint32_t k) { return Real(left, k * rows + i % rows) * Real(right, i / rows * inner + k); });
}

/// The determinant of the first columns of `matrix`, as many as `rowMask` names rows.
Real determinant(const Numbers& matrix, std::uint32_t rowMask, std::uint32_t column) {
  if (rowMask == 0) return {1, matrix.width};
  Real total(0, matrix.width);
  bool subtract = false;
  for (std::uint32_t row = 0; row < matrix.rows; ++row) {
    if ((rowMask >> row & 1) == 0) continue;
    const Real term =
        Real(matrix, column * matrix.rows + row) * determinant(matrix, rowMask & ~(1U << row), column + 1);
    total = subtract ? total - term : total + term;
    subtract = !subtract;
  }
  return total;
}

std::optional<std::uint64_t> glslLane(const Operation& operation, std::uint32_t i) {
  const auto& [x, y, z, unused] = operation.arguments;
  switch (operation.glsl) {
  case Glsl::Length: return squareRoot(dot(x, x)).bits();
  case Glsl::Distance: return distance(x, y).bits();
  case Glsl::Normalize: return (Real(x, i) / squareRoot(dot(x, x))).bits();
  case Glsl::Cross:
    return (Real(x, (i + 1) % 3) * Real(y, (i + 2) % 3) - Real(y, (i + 1) % 3) * Real(x, (i + 2) % 3)).bits();
  case Glsl::Reflect: return (Real(x, i) - Real(2, x.width) * dot(y, x) * Real(y, i)).bits();
  case Glsl::FaceForward:
    if (!dot(z, y).isKnown()) return std::nullopt;
    return (Real(x, i) * Real(dot(z, y).value() < 0 ? 1 : -1, x.width)).bits();
  case Glsl::Determinant:
    if (x.count != x.rows * x.rows) return std::nullopt;
    return determinant(x, static_cast<std::uint32_t>(onesOf(x.rows)), 0).bits();
  default: return std::nullopt;
  }
}

std::optional<std::uint64_t> lane(const Operation& operation, std::uint32_t i) {
  const Numbers& x = operation.arguments[0];
  const Numbers& y = operation.arguments[1];
  switch (operation.op) {
  case Op::Dot: return dot(x, y).bits();
  case Op::VectorTimesMatrix: return product(x, 1, y, i).bits();
  case Op::OuterProduct:
  case Op::MatrixTimesVector:
  case Op::MatrixTimesMatrix: return product(x, x.rows, y, i).bits();
  case Op::Transpose: return x[i % operation.shape.rows * x.rows + i / operation.shape.rows];
  default: return glslLane(operation, i);
  }
}

}  // namespace

std::optional<Numbers> evaluateGeometry(const Operation& operation) {
  return operation.eachLane([&](std::uint32_t i) { return lane(operation, i); });
}

}  // namespace spvopt::fold
