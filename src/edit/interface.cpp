#include "edit/interface.hpp"

#include <algorithm>

namespace spvopt {

void listInInterfaces(const Function& user, Instruction* variable) {
  Module& module = user.module();
  const StorageClass storage = variable->type()->storageClass();
  const bool isAlwaysListed = storage == StorageClass::Input || storage == StorageClass::Output;
  if (module.header.version < spirvVersion(1, 4) && !isAlwaysListed) return;
  bool isEntryPoint = false;
  for (const Instruction* entryPoint : module.entryPoints()) isEntryPoint |= entryPoint->operand(1) == &user;
  for (Instruction* entryPoint : module.entryPoints()) {
    if (isEntryPoint && entryPoint->operand(1) != &user) continue;
    const Operands listed = entryPoint->operands();
    if (std::find(listed.begin(), listed.end(), Operand(variable)) == listed.end()) {
      module.appendOperands(entryPoint, {variable});
    }
  }
}

}  // namespace spvopt
