#pragma once

// A kernel under construction, with its launch and its inputs.
//
// Compiling a program costs far more than running it. One dispatch therefore runs several cases, one for each
// gl_WorkGroupID.z, and each case has its own trip counts, limits, strides and offsets.

#include <initializer_list>
#include <utility>

#include "spv-fuzz/family.hpp"

namespace spvopt::fuzz {

/// A number for each case. The kernel sees its low 32 bits.
using PerCase = std::vector<int64_t>;

/// A buffer that the kernel only reads.
struct Source {
  /// The name of a macro that reads the element at an index, as a uint.
  std::string element;
  /// The expression for `length`.
  std::string lengthText;
  int64_t length;
};

/// The text may use `l`, `g` and `w` for the local, global and workgroup ids, `id` for a number that no other
/// invocation has, and `sum`, which is stored to `dst[id]` at the end. The buffer `total` may be too short for `id`.
class Kernel {
 public:
  using Placeholders = std::initializer_list<std::pair<std::string_view, std::string>>;

  explicit Kernel(Random& generator);

  size_t caseCount() const { return program_.workgroups[2]; }
  uint32_t size(uint32_t axis) const { return size_[axis]; }
  uint32_t workgroups(uint32_t axis) const { return program_.workgroups[axis]; }
  uint32_t invocations() const { return size_[0] * size_[1] * size_[2]; }

  PerCase always(int64_t value) const { return PerCase(caseCount(), value); }
  /// Returns `valueOf(c)` for each case c.
  template <class ValueOf>
  PerCase perCase(ValueOf valueOf) const {
    PerCase values;
    for (size_t c = 0; c < caseCount(); ++c) values.push_back(valueOf(c));
    return values;
  }

  /// Returns a uint expression. It can be a literal only if all cases have the same value.
  std::string number(const PerCase& values, uint32_t runTimeChance);
  std::string newName(std::string_view prefix) { return std::string(prefix) + std::to_string(nameCount_++); }
  /// Returns a buffer of at least this length. A new one is as short as its type allows.
  Source source(int64_t length);

  /// Appends a line to `main`, with each `$name` replaced.
  void write(std::string_view text, Placeholders placeholders = {});
  Program finish() &&;

  Random& random;

 private:
  void declareSize();
  std::string specConstant(uint32_t value);
  uint32_t newSpecId(uint32_t value, uint32_t defaultValue);

  Program program_;
  std::array<uint32_t, 3> size_{};
  std::vector<Source> sources_;
  /// The numbers that the kernel loads from the table of cases.
  std::vector<PerCase> table_;
  std::string declarations_;
  std::string body_;
  uint32_t nameCount_ = 0;
  uint32_t specIdCount_ = 0;
};

}  // namespace spvopt::fuzz
