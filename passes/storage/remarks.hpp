#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/context.hpp"

namespace spvopt {

/// Leaves the remark "'name of variable' outcome" at the location of `subject`.
inline void remarkOnStorage(PassContext& context, const Function& function, const Instruction& subject,
                            const Instruction& variable, const std::string& outcome) {
  if (!context.options.wantRemarks) return;
  const std::string name = memoryName(variable);
  context.remark("promote-storage", function, subject,
                 (name.empty() ? describeValue(variable) : "'" + name + "'") + " " + outcome);
}

}  // namespace spvopt
