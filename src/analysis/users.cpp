#include "analysis/users.hpp"

namespace spvopt {

UserIndex::UserIndex(const Function& function) : values_(function.module()) {
  Grouped<Instruction*>::Entries uses;
  uses.reserve(2 * std::size_t{function.instructionCount()});
  for (const Block* block : function.blocks()) {
    for (Instruction* user : block->instructions()) {
      for (const Instruction* value : user->values()) {
        if (value->isGlobal() || value->is(Op::Label)) continue;
        values_.insert(value);
        uses.emplace_back(values_.numberOf(value), user);
      }
    }
  }
  users_ = {values_.size(), uses};
}

}  // namespace spvopt
