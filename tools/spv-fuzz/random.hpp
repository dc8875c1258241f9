#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

namespace spvopt::fuzz {

/// SplitMix64. The standard distributions differ between platforms, and a seed must mean the same program on all.
/// For the same reason, never draw twice in one expression: C++ leaves the order of `a() + b()` open.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// A number in [0, bound).
  uint32_t below(size_t bound) { return static_cast<uint32_t>(next() % bound); }
  /// A number in [low, high].
  uint32_t between(uint32_t low, uint32_t high) { return low + below(high - low + 1); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  /// A copy of one element of an array or container that is not empty.
  template <class Range>
  auto pick(const Range& range) {
    return std::data(range)[below(std::size(range))];
  }

  /// Buffer contents: arbitrary words, mixed with the small and extreme ones that make comparisons go both ways.
  std::vector<uint32_t> words(size_t count) {
    constexpr uint32_t kEdges[] = {0, 1, 2, 3, 7, 0x7fffffff, 0x80000000, 0xffffffff};
    std::vector<uint32_t> result(count);
    for (uint32_t& word : result) word = percent(30) ? pick(kEdges) : static_cast<uint32_t>(next());
    return result;
  }

 private:
  uint64_t state_;
};

}  // namespace spvopt::fuzz
