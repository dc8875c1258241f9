#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace spvopt {

/// A multimap from dense integer keys to items, stored in one array like a compressed sparse row (CSR) matrix.
template <class Item>
class Grouped {
 public:
  using Entries = std::vector<std::pair<std::uint32_t, Item>>;

  Grouped() = default;
  /// The items of one key keep their order.
  Grouped(std::size_t keyCount, const Entries& entries) : starts_(keyCount + 1), items_(entries.size()) {
    for (const auto& entry : entries) ++starts_[entry.first];
    for (std::size_t key = 1; key <= keyCount; ++key) starts_[key] += starts_[key - 1];
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
      items_[--starts_[entry->first]] = entry->second;
  }

  /// Returns an empty list for a key that is out of range.
  std::span<const Item> operator[](std::size_t key) const {
    if (key + 1 >= starts_.size()) return {};
    return {items_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }

  /// Returns the same groups with `convert` applied to each item.
  template <class Convert>
  auto transformed(Convert convert) const {
    Grouped<decltype(convert(items_[0]))> result;
    result.starts_ = starts_;
    result.items_.resize(items_.size());
    for (std::size_t i = 0; i < items_.size(); ++i) result.items_[i] = convert(items_[i]);
    return result;
  }

 private:
  template <class>
  friend class Grouped;

  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

}  // namespace spvopt
