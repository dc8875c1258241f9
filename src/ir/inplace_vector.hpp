#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <stdexcept>

namespace spvopt {

/// A list with a small fixed capacity and no heap: the part of C++26's std::inplace_vector that we need.
template <class Item, std::size_t Capacity>
class InplaceVector {
 public:
  InplaceVector() = default;
  InplaceVector(std::initializer_list<Item> items) { append_range(items); }

  static constexpr std::size_t capacity() { return Capacity; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Item* begin() { return items_.data(); }
  Item* end() { return begin() + size_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return begin() + size_; }
  Item& operator[](std::size_t i) { return items_[i]; }
  const Item& operator[](std::size_t i) const { return items_[i]; }
  const Item& back() const { return items_[size_ - 1]; }

  void push_back(const Item& item) {
    if (size_ == Capacity) throw std::length_error("a list is longer than its fixed capacity");
    items_[size_++] = item;
  }
  template <class Range>
  void append_range(const Range& range) {
    for (const auto& item : range) push_back(item);
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

 private:
  std::array<Item, Capacity> items_{};
  std::size_t size_ = 0;
};

}  // namespace spvopt
