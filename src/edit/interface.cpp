#include "edit/interface.hpp"

#include <algorithm>

namespace spvopt {

void listInInterfaces(const Function& user, Instruction* variable) {
  Module& module = user.module();
  const StorageClass storage = variable->type()->storageClass();
  const bool isAlwaysListed = storage == StorageClass::Input || storage == StorageClass::Output;
  if (module.header.version < spirvVersion(1, 4) && !isAlwaysListed) return;
  const auto list = [&](Instruction* entryPoint) {
    if (std::ranges::count(entryPoint->operands(), Operand(variable)) == 0)
      module.appendOperands(entryPoint, {variable});
  };
  std::ranges::for_each(user.entryPoints(), list);
  if (!user.entryPoints().empty()) return;
  for (Instruction* entryPoint : module.entryPoints()) list(entryPoint);
}

bool removeFromInterfaces(Module& module, const std::function<bool(const Instruction*)>& shouldGo) {
  bool changed = false;
  for (Instruction* entryPoint : module.entryPoints()) {
    std::uint32_t kept = 0;
    for (const Operand& operand : entryPoint->operands()) {
      if (operand.isLiteral() || !shouldGo(operand.value())) entryPoint->setOperand(kept++, operand);
    }
    changed |= kept != entryPoint->operandCount();
    entryPoint->truncateOperands(kept);
  }
  return changed;
}

}  // namespace spvopt
