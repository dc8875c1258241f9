#include "driver/validator/validator_limits.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/control_flow.hpp"
#include "binary/reader.hpp"
#include "driver/words.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

constexpr uint32_t kMaxTypeDepth = 1024;
constexpr uint64_t kMaxTypeParts = uint64_t{1} << 20;
constexpr uint32_t kUniversalControlDepth = 1023;

/// Measures each type from those that it is made of.
class TypeSizes {
 public:
  std::optional<std::string> add(Op op, uint32_t id, std::span<const uint32_t> operands) {
    Size size;
    for (const uint32_t part : partsOf(op, operands)) {
      const auto found = sizes_.find(part);
      if (found == sizes_.end()) continue;
      size.depth = std::max(size.depth, found->second.depth + 1);
      if (op != Op::TypePointer) size.parts += found->second.parts;
    }
    sizes_[id] = size;
    const auto describe = [&](const char* verb, uint64_t limit, const char* unit) {
      return "type %" + std::to_string(id) + verb + " the limit of " + std::to_string(limit) + unit;
    };
    if (size.depth > kMaxTypeDepth) return describe(" is nested beyond", kMaxTypeDepth, " levels");
    if (size.parts > kMaxTypeParts) return describe(" exceeds", kMaxTypeParts, " nested members");
    return std::nullopt;
  }

 private:
  struct Size {
    uint32_t depth = 0;
    uint64_t parts = 1;  // An array counts its element once, and a pointer is not followed.
  };

  static std::span<const uint32_t> partsOf(Op op, std::span<const uint32_t> operands) {
    if (op == Op::TypeStruct || op == Op::TypeFunction || operands.empty()) return operands;
    if (op == Op::TypeInt || op == Op::TypeFloat || op == Op::TypeUntypedPointerKHR) return {};
    return op == Op::TypePointer ? operands.last(1) : operands.first(1);
  }

  std::unordered_map<uint32_t, Size> sizes_;
};

uint32_t controlDepthLimit(const ValidatorSettings& settings) {
  uint32_t depth = kUniversalControlDepth;
  for (const auto& [limit, value] : settings.limits) {
    if (limit == spv_validator_limit_max_control_flow_nesting_depth) depth = std::max(value, kUniversalControlDepth);
  }
  return depth;
}

/// 0 for a module that is too broken to tell.
uint32_t controlDepth(std::span<const uint32_t> words) {
  uint32_t deepest = 0;
  try {
    const std::unique_ptr<Module> module = readModule(words);
    for (const Function* function : module->functions()) {
      if (!function->hasBody()) continue;
      const ControlFlow flow(*function);
      BlockMap<uint32_t> depths(*function);
      for (const Block* block : flow.layout()) {
        if (const Block* header = flow.enclosingHeader(block)) depths[block] = depths[header] + 1;
        deepest = std::max(deepest, depths[block]);
      }
    }
  } catch (const MalformedModule&) {
    return 0;
  }
  return deepest;
}

}  // namespace

std::optional<std::string> findExceededLimit(std::span<const uint32_t> words, const ValidatorSettings& settings) {
  TypeSizes types;
  std::optional<std::string> excess;
  // Merge blocks that are declared and not yet seen. Their number is a cheap upper bound of the depth.
  std::unordered_set<uint32_t> openMerges;
  size_t mostOpenMerges = 0;
  forEachEncodedInstruction(words, [&](Op op, std::span<const uint32_t> operands) {
    if (operands.empty() || excess) return;
    if (op == Op::SelectionMerge || op == Op::LoopMerge) {
      openMerges.insert(operands[0]);
      mostOpenMerges = std::max(mostOpenMerges, openMerges.size());
    } else if (op == Op::Label) {
      openMerges.erase(operands[0]);
    } else if (const grammar::OpInfo* info = grammar::findOp(static_cast<uint32_t>(op));
               info && info->opClass == OpClass::Type && info->hasResult) {
      excess = types.add(op, operands[0], operands.subspan(1));
    }
  });
  const uint32_t limit = controlDepthLimit(settings);
  if (excess || mostOpenMerges <= limit || controlDepth(words) <= limit) return excess;
  return "control flow is nested beyond the limit of " + std::to_string(limit) + " levels";
}

}  // namespace spvopt
