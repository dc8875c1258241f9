#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "edit/pass_error.hpp"

namespace spvopt {

class Instruction;
class Function;
namespace promotion {
struct Options;
}

/// For --copy-to-workgroup.
struct WorkgroupCopyOptions {
  /// Whether -O runs it.
  bool isInPipeline = true;
  /// A copy that would pay, but does not fit, is an error.
  bool isRequired = false;
  /// The least that Vulkan lets a device offer.
  std::uint64_t capacityBytes = 16384;
  std::uint32_t minReuse = 8;
  /// For the parts of a tile that lie outside its buffer. Zero is what a robust device reads there.
  double padding = 0;
  /// In elements: a tile's rows are rounded up to a multiple of the first, and then made longer by the second.
  std::uint32_t rowAlignment = 1;
  std::uint32_t rowSkew = 0;
};

/// What the user asked of the passes.
struct PassOptions {
  bool optimizeForSize = false;
  bool preserveBindings = false;
  bool preserveInterface = false;
  bool preserveSpecConstants = false;
  /// Treat all buffers that are not Restrict as aliased.
  bool assumeAliasing = false;
  bool wantRemarks = false;
  /// The chosen bindings and the callbacks; null for the defaults.
  std::shared_ptr<const promotion::Options> promotion;
  WorkgroupCopyOptions workgroupCopy;
};

/// What a pass did at some place, or why it did not.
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

  /// Leaves a remark about `subject`, if remarks are wanted.
  void remark(const char* pass, const Function& function, const Instruction& subject, std::string message);
};

/// "file:line:column" of `subject` where it has a location, or else the name of its function.
std::string describePlace(const Function& function, const Instruction& subject);
/// Its name in quotes, or else its id.
std::string describeValue(const Instruction& value);

}  // namespace spvopt
