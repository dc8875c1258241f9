#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/validator/spirv_tools.hpp"
#include "passes/context.hpp"

namespace spvopt {

struct Pass;

/// A pass that a flag asks for.
struct Step {
  /// Null for a pass that is forwarded to SPIRV-Tools.
  const Pass* pass = nullptr;
  /// The flag's value; for a forwarded pass, the whole flag.
  std::string argument;
  /// Whether unused resources, inputs and specialization constants must outlast the pass and its clean-up.
  bool keepsInterface = false;
};

/// The values of the flags that name entry points. A name is NAME or NAME@STAGE.
struct EntryPointFlags {
  /// If this is empty, all are kept.
  std::vector<std::string> kept;
  /// Each is OLD:NEW. A name may hold colons too, so only the module can tell where OLD ends.
  std::vector<std::string> renames;
  /// The entry points of the next stage that count. If this is empty, all do.
  std::vector<std::string> next;
};

/// What the flags say about the optimization of a module. It is only read during a run, so threads may share it.
struct Settings {
  /// The default pipeline runs if no flag has set this.
  std::optional<std::vector<Step>> steps;
  /// -O and -Os leave these out.
  std::vector<const Pass*> disabledPasses;
  PassOptions passOptions;
  EntryPointFlags entryPoints;
  /// What the flags give. validation_rules.hpp adds the defaults.
  ValidatorSettings validator;
  bool hasTargetEnvironment = false;
  /// This only counts without a target environment.
  bool allowsAnyBlockLayout = true;
  uint32_t maxIdBound = 0x3FFFFF;

  /// The input may then be what an HLSL front end writes, and the output may not.
  bool legalizesHlsl = false;
  bool skipValidation = false;
  bool validateInput = false;
  bool validateAfterAll = false;
  bool verifyEach = false;
  /// Whether a module with a word that the grammar lacks is its own output, and no error.
  bool passesNewerThrough = false;
  bool timePasses = false;
  /// If set, receives the module as text before the first pass and after each pass that changes it.
  std::function<void(std::string_view text)> printModule;
};

}  // namespace spvopt
