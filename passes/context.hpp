#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "edit/pass_error.hpp"

namespace spvopt {

class Instruction;
class Function;
class Module;
struct NextStage;
namespace promotion {
struct Options;
}

struct WorkgroupCopyOptions {
  /// Whether -O runs the pass.
  bool isInPipeline = true;
  /// Whether it is an error that a profitable copy does not fit.
  bool isRequired = false;
  /// The default is the least Workgroup memory that Vulkan lets a device offer.
  std::uint64_t capacityBytes = 16384;
  std::uint32_t minReuse = 8;
  /// Set where the user gave `minReuse`. Otherwise the pass also leaves out copies that cut loads but cost a GPU more.
  bool reuseAloneDecides = false;
  /// If this is set, all copies are masked, and it fills the parts of a tile that lie outside its buffer.
  std::optional<double> padding;
  /// A tile's rows are rounded up to a multiple of `rowAlignment` elements, and then get `rowSkew` more. Unless one of
  /// the two is set, the pass skews rows where that avoids bank conflicts.
  std::optional<std::uint32_t> rowAlignment;
  std::optional<std::uint32_t> rowSkew;
};

/// What the user asked of the passes.
struct PassOptions {
  bool optimizeForSize = false;
  bool preserveBindings = false;
  bool preserveInterface = false;
  bool preserveSpecConstants = false;
  /// Treat all buffers that are not Restrict as aliased.
  bool assumeAliasing = false;
  /// Rewrite float arithmetic in the inexact ways that the module allows.
  bool fastMath = false;
  bool wantRemarks = false;
  /// The bindings to promote and the user's callbacks, or null for the defaults.
  std::shared_ptr<const promotion::Options> promotion;
  WorkgroupCopyOptions workgroupCopy;
  /// The stage that receives the outputs, or null if any stage may.
  std::shared_ptr<const NextStage> nextStage;
};

/// An optimization remark: what a pass did at some place, or why it did nothing.
struct Remark {
  std::string pass;
  /// "file:line:column" where the module has locations, or else the function's name.
  std::string place;
  std::string message;
};

struct PassContext {
  PassOptions options;
  std::vector<Remark> remarks;
  std::vector<std::string> warnings;
  /// What the last legalization could not repair. It is an error only if the validator then refuses the module.
  std::vector<std::string> illegalForms;

  /// The places and messages of `remarks`.
  std::unordered_set<std::string> remarked;
  /// The instructions that versioning and tiling may still add to the module, once one of them has asked.
  std::optional<std::uint64_t> growthBudget;

  std::uint64_t growthLeft(const Module& module);
  /// Spends part of what growthLeft() has returned.
  void grow(std::uint64_t instructions) { growthBudget = growthBudget.value() - instructions; }

  /// Leaves a remark about `subject`, which may be a loop header, if remarks are wanted and this one is new.
  void remark(const char* pass, const Function& function, const Instruction& subject, std::string message);
};

/// Returns "file:line:column" for `subject` if it has a location, and otherwise its function and loop.
std::string describePlace(const Function& function, const Instruction& subject);
/// Returns the name of `value` in quotes, or its id if it has no name.
std::string describeValue(const Instruction& value);

}  // namespace spvopt
