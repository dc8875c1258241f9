#pragma once

#include <string>
#include <vector>

#include "spv-run/data/scalar.hpp"

namespace spvrun {

struct Dimension {
  static constexpr size_t kRuntime = 0;  ///< The count of a runtime array until its buffer has a size.

  size_t count = 1;
  size_t stride = 0;
};

/// One scalar member of a block, repeated by all the arrays, matrices and vectors around it.
struct Field {
  std::string path;  ///< With "[]" for each dimension, as in "lights[].color[]".
  ScalarType type;
  size_t offset = 0;
  std::vector<Dimension> dimensions;  ///< Outermost first.
  size_t pointee = 0;                 ///< For an address: the index of the resource that it points to.

  size_t count() const;
  size_t offsetOf(size_t element) const;
  /// The path with the element's indices filled in.
  std::string pathOf(size_t element) const;
};

/// Where the scalars lie in a run of bytes.
struct Layout {
  std::vector<Field> fields;

  /// Tightly packed scalars, the last dimension varying fastest.
  static Layout packed(ScalarType type, const std::vector<size_t>& shape);

  /// The bytes up to the end of the last scalar. A runtime array counts as empty.
  size_t size() const;
  /// The bytes for each element of the runtime array, or 0 if there is none.
  size_t runtimeStride() const;
  /// Gives the runtime array the elements that fit in `bytes`.
  void fitTo(size_t bytes);
};

}  // namespace spvrun
