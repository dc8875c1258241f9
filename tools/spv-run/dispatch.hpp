#pragma once

#include <array>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "spv-run/data/scalar.hpp"

namespace spvrun {

/// The words of a SPIR-V module.
using Code = std::span<const uint32_t>;

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  /// "0:1"
  std::string text() const { return std::to_string(set) + ":" + std::to_string(binding); }
  bool operator==(const Binding&) const = default;
  bool operator<(const Binding& other) const { return set != other.set ? set < other.set : binding < other.binding; }
};

/// The contents of a storage or uniform buffer. The shader sees exactly these bytes.
struct Buffer {
  Binding binding;
  Bytes bytes;
  ScalarType type = kU32;
  std::vector<size_t> shape;  ///< How to print it; empty for one row.
  bool isResult = false;      ///< Storage that the caller provides for a result.
  bool mayBeShort = false;    ///< It is bound as it is, even if its block is declared longer.
  /// Its place in a descriptor array. The buffers of one binding count from 0, and repeat in turn to fill the array.
  uint32_t element = 0;

  template <class T>
  std::vector<T> values() const {
    std::vector<T> result(bytes.size() / sizeof(T));
    std::memcpy(result.data(), bytes.data(), result.size() * sizeof(T));
    return result;
  }
};

template <class T>
Bytes bytesOf(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

/// A specialization constant's value, read by the type that the module gives the constant: "7", "0.5", "true".
struct SpecValue {
  uint32_t id = 0;
  std::string value;
};

/// All that one run of a compute module needs.
struct Dispatch {
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::vector<Buffer> buffers;  ///< Buffers that the module does not use are passed over.
  Bytes push;
  std::vector<SpecValue> specs;
  std::string entryPoint;  ///< Empty for the module's only compute entry point.
};

/// A buffer of `count` seeded scalars: whole numbers from 1 to 16 for floats, so that sums of products are exact,
/// and up to 24 random bits for integers.
Buffer randomBuffer(Binding binding, ScalarType type, size_t count, uint64_t seed = 1);

/// Reads a buffer such as "4x8xf32=1,2,3,...", "1024xu32=random", "&16xf32" or "@file". Throws RunError.
Buffer parseBuffer(Binding binding, std::string_view notation, uint64_t seed = 1);
/// The notation that `parseBuffer` reads back as the same bytes, with a line for each row.
std::string formatBuffer(const Buffer& buffer);

/// Reads "1" (in set 0) or "0:1".
Binding parseBinding(std::string_view text);
/// Reads "8", "8,8" or "8,8,1".
std::array<uint32_t, 3> parseGroups(std::string_view text);
/// Reads a list such as "125,-1,0.5,u64=7", or "@file". A bare number takes 32 bits, and is a float if it has a
/// point or an exponent. Each value is aligned to its size.
Bytes parsePushConstants(std::string_view text);
/// Reads "3=64".
SpecValue parseSpecValue(std::string_view text);

}  // namespace spvrun
