#include "edit/plain_twins.hpp"

#include "ir/grammar.hpp"

namespace spvopt {
namespace {

bool mayLackLayout(StorageClass storage) {
  return storage == StorageClass::Function || storage == StorageClass::Private || storage == StorageClass::Workgroup ||
         storage == StorageClass::Input || storage == StorageClass::Output;
}

bool mayHaveTwin(Instruction& global) {
  if (global.is(Op::TypePointer)) return mayLackLayout(global.asType()->storageClass());
  return global.is(Op::TypeArray, Op::TypeStruct, Op::Undef) || opClass(global.op()) == OpClass::Constant;
}

bool staysOnTwin(const Annotation& annotation) {
  return annotation.isName() || annotation.decoration() == Decoration::RelaxedPrecision ||
         annotation.decoration() == Decoration::Volatile || annotation.decoration() == Decoration::Coherent;
}

}  // namespace

bool isLayoutDecoration(const Annotation& annotation) {
  if (annotation.isName()) return false;
  switch (annotation.decoration()) {
  case Decoration::Block:
  case Decoration::BufferBlock:
  case Decoration::Offset:
  case Decoration::ArrayStride:
  case Decoration::MatrixStride:
  case Decoration::RowMajor:
  case Decoration::ColMajor: return true;
  default: return false;
  }
}

Instruction* PlainTwins::twinOf(Instruction* root) {
  if (!mayHaveTwin(*root)) return root;
  if (Instruction* known = twins_.get(root)) return known;
  struct Visit {
    Instruction* global;
    bool hasSeenParts;
  };
  std::vector<Visit> stack{{root, false}};
  while (!stack.empty()) {
    const auto [global, hasSeenParts] = stack.back();
    stack.pop_back();
    if (hasSeenParts) {
      Instruction* twin = makeTwin(global);
      twins_[global] = twin;
      if (twin != global) pairs_.insert(pairs_.end(), {global, twin});
    } else if (mayHaveTwin(*global) && !twins_.contains(global)) {
      twins_[global] = global;
      stack.push_back({global, true});
      stack.push_back({global->type(), false});
      for (Instruction* part : global->values()) stack.push_back({part, false});
    }
  }
  return twins_[root];
}

// The parts of `original` have their twins already.
Instruction* PlainTwins::makeTwin(Instruction* original) {
  Type* type = twins_.get(original->type(), original->type())->asType();
  bool differs = type != original->type();
  if (original->isType()) {
    for (const Annotation& annotation : original->annotations()) differs |= isLayoutDecoration(annotation);
    for (Instruction* part : original->values()) differs |= twins_.get(part, part) != part;
  }
  if (!differs) return original;

  Instruction* twin = module_.clone(*original);
  twin->setType(type);
  for (std::uint32_t i = 0; i < twin->operandCount(); ++i) {
    if (!twin->operands()[i].isLiteral()) twin->setOperand(i, twins_.get(twin->operand(i), twin->operand(i)));
  }
  module_.removeAnnotations(twin, [](const Annotation& annotation) { return !staysOnTwin(annotation); });
  if (twin->isDecorated()) return module_.add(Section::Globals, twin);
  Instruction* interned = module_.intern(twin->op(), type, twin->operands());
  const bool isNew = interned->index() > twin->index();
  if (isNew) interned->shareAnnotations(*twin);
  return interned;
}

}  // namespace spvopt
