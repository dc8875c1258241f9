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
  /// This value fills the parts of a tile that lie outside its buffer. Zero is what a robust device reads there.
  double padding = 0;
  /// A tile's rows are rounded up to a multiple of `rowAlignment` elements, and then get `rowSkew` more.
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
  /// The bindings to promote and the user's callbacks, or null for the defaults.
  std::shared_ptr<const promotion::Options> promotion;
  WorkgroupCopyOptions workgroupCopy;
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

  /// Leaves a remark about `subject`, if remarks are wanted.
  void remark(const char* pass, const Function& function, const Instruction& subject, std::string message);
};

/// Returns "file:line:column" for `subject` if it has a location, and otherwise the name of its function.
std::string describePlace(const Function& function, const Instruction& subject);
/// Returns the name of `value` in quotes, or its id if it has no name.
std::string describeValue(const Instruction& value);

}  // namespace spvopt
