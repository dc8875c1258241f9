#pragma once

#include <cstdint>

namespace spvrun {

/// SplitMix64. Unlike the distributions of <random>, it gives the same values with every standard library.
class Random {
 public:
  /// Generators with one seed and different streams are unrelated.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(seed) { state_ = next() ^ stream; }

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// A whole number in [0, bound).
  uint64_t below(uint64_t bound) { return next() % bound; }
  /// A number in [low, high).
  double between(double low, double high) { return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace spvrun
