#pragma once

#include "ir/annotation.hpp"
#include "ir/arena.hpp"

namespace spvopt {

/// The annotations of one type, sorted. A block may have thousands of members, each with its own, and passes ask about
/// it at each access.
class AnnotationIndex {
 public:
  /// In place of a member: the type itself.
  static constexpr std::uint32_t kWholeType = 0xFFFFFFFF;
  /// In place of a decoration: a name.
  static constexpr Decoration kName{0x7FFFFFFF};

  /// Does nothing if `first` is the list that it holds already. Lists never change.
  void update(const Annotation* first, Arena& arena) {
    if (first != first_) rebuild(first, arena);
  }

  const Annotation* find(Decoration decoration, std::uint32_t member) const;
  /// How many different members below `limit` have it.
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
