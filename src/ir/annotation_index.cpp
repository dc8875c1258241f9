#include "ir/annotation_index.hpp"

#include <algorithm>

#include "ir/instruction.hpp"

namespace spvopt {
namespace {

std::uint64_t keyOf(Decoration decoration, std::uint32_t member) {
  return std::uint64_t{Literal(decoration).word} << 32 | member;
}

}  // namespace

void AnnotationIndex::rebuild(const Annotation* first, Arena& arena) {
  std::size_t count = 0;
  for (const Annotation* at = first; at; at = at->next) ++count;
  auto* const begin = static_cast<Entry*>(arena.allocate(count * sizeof(Entry)));
  Entry* end = begin;
  for (const Annotation* at = first; at; at = at->next) {
    *end++ = {keyOf(at->isName() ? kName : at->decoration(), at->isOnMember() ? at->member() : kWholeType), at};
  }
  // Front ends repeat member decorations. The last one counts, as it does in a list.
  std::sort(begin, end, [](const Entry& a, const Entry& b) {
    return a.key != b.key ? a.key < b.key : a.annotation->order > b.annotation->order;
  });
  entries_ = {begin, std::unique(begin, end, [](const Entry& a, const Entry& b) { return a.key == b.key; })};
  first_ = first;
}

const AnnotationIndex::Entry* AnnotationIndex::firstFrom(Decoration decoration, std::uint32_t member) const {
  return std::to_address(std::ranges::lower_bound(entries_, keyOf(decoration, member), {}, &Entry::key));
}

const Annotation* AnnotationIndex::find(Decoration decoration, std::uint32_t member) const {
  const Entry* found = firstFrom(decoration, member);
  const bool isThere = found != entries_.data() + entries_.size() && found->key == keyOf(decoration, member);
  return isThere ? found->annotation : nullptr;
}

std::uint32_t AnnotationIndex::countMembers(Decoration decoration, std::uint32_t limit) const {
  return static_cast<std::uint32_t>(firstFrom(decoration, limit) - firstFrom(decoration, 0));
}

}  // namespace spvopt
