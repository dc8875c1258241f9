#pragma once

#include "ir/operand.hpp"
#include "ir/spirv.hpp"

namespace spvopt {

/// A name or a decoration. It is attached to its target, and so is removed with it. Lists of annotations are immutable
/// and may be shared, so a clone takes its original's list in one assignment.
struct Annotation {
  Op op;
  std::uint32_t order;  ///< Annotations are written in this order, which is the input's.
  Operands operands;    ///< The operands after the target.
  const Annotation* next;

  bool isName() const { return op == Op::Name || op == Op::MemberName; }
  bool isOnMember() const {
    return op == Op::MemberName || op == Op::MemberDecorate || op == Op::MemberDecorateString ||
           op == Op::MemberDecorateIdEXT;
  }
  /// Requires isOnMember().
  std::uint32_t member() const { return operands[0].word(); }
  /// Requires !isName().
  Decoration decoration() const { return static_cast<Decoration>(operands[isOnMember() ? 1 : 0].word()); }
  /// Returns the operands after the decoration's enumerant, or the words of a name.
  Operands arguments() const { return operands.subspan((isOnMember() ? 1 : 0) + (isName() ? 0 : 1)); }
};

class AnnotationRange {
 public:
  explicit AnnotationRange(const Annotation* first) : at_(first) {}
  AnnotationRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  const Annotation& operator*() const { return *at_; }
  void operator++() { at_ = at_->next; }
  bool operator!=(std::nullptr_t) const { return at_ != nullptr; }

 private:
  const Annotation* at_;
};

}  // namespace spvopt
