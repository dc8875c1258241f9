#pragma once

#include "ir/annotation.hpp"
#include "ir/arena.hpp"

namespace spvopt {

/// A sorted index of the annotations of one type. A block may have thousands of members, each with its own annotations,
/// and passes look them up at each access.
class AnnotationIndex {
 public:
  /// As a member number, this stands for the type itself.
  static constexpr std::uint32_t kWholeType = 0xFFFFFFFF;
  /// As a decoration, this stands for a name.
  static constexpr Decoration kName{0x7FFFFFFF};

  /// Indexes the list that starts at `first`. Lists are immutable, so the same head means that the index is current.
  void update(const Annotation* first, Arena& arena) {
    if (first != first_) rebuild(first, arena);
  }

  const Annotation* find(Decoration decoration, std::uint32_t member) const;
  /// Counts the members below index `limit` that have the decoration.
  std::uint32_t countMembers(Decoration decoration, std::uint32_t limit) const;

 private:
  struct Entry {
    std::uint64_t key;
    const Annotation* annotation;
  };

  void rebuild(const Annotation* first, Arena& arena);
  const Entry* firstFrom(Decoration decoration, std::uint32_t member) const;

  const Annotation* first_ = nullptr;
  std::span<const Entry> entries_;
};

}  // namespace spvopt
