#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvrun {

using Bytes = std::vector<uint8_t>;

enum class ScalarKind : uint8_t {
  Unsigned,
  Signed,
  Float,
  Unorm,    ///< A texel component that stands for a value in [0, 1].
  Snorm,    ///< A texel component that stands for a value in [-1, 1].
  Address,  ///< A physical pointer.
};

struct ScalarType {
  ScalarKind kind = ScalarKind::Unsigned;
  uint8_t bits = 32;

  uint32_t size() const { return bits / 8U; }
  bool isFloat() const { return kind == ScalarKind::Float; }
  bool operator==(const ScalarType&) const = default;
};

inline constexpr ScalarType kU32{ScalarKind::Unsigned, 32};
inline constexpr ScalarType kI32{ScalarKind::Signed, 32};
inline constexpr ScalarType kF32{ScalarKind::Float, 32};
inline constexpr ScalarType kAddress{ScalarKind::Address, 64};

/// Reads one of u8 to u64, i8 to i64 and f16 to f64.
std::optional<ScalarType> parseScalarType(std::string_view text);
std::string scalarTypeName(ScalarType type);

/// A scalar's bits, zero-extended.
uint64_t loadBits(const uint8_t* from, ScalarType type);
void storeBits(uint8_t* to, ScalarType type, uint64_t bits);

double toNumber(ScalarType type, uint64_t bits);
/// The bits of the nearest float, or of the truncated integer.
uint64_t fromNumber(ScalarType type, double value);

/// Nothing if `text` is not a number that `type` can hold. Integers may be hexadecimal.
std::optional<uint64_t> parseScalar(ScalarType type, std::string_view text);
/// The shortest text that reads back as the same value.
std::string formatScalar(ScalarType type, uint64_t bits);

}  // namespace spvrun
