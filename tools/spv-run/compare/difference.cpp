#include "spv-run/compare/difference.hpp"

#include <algorithm>
#include <cmath>

namespace spvrun {
namespace {

constexpr ScalarType kByte{ScalarKind::Unsigned, 8};

bool matches(ScalarType type, uint64_t firstBits, uint64_t secondBits, Tolerance tolerance) {
  if (firstBits == secondBits) return true;
  if (tolerance.isExact()) return false;
  const double first = toNumber(type, firstBits);
  const double second = toNumber(type, secondBits);
  const double distance = std::fabs(first - second);
  // A float that is within the tolerance may still round to the next step of a narrow format.
  if (type.kind == ScalarKind::Unorm || type.kind == ScalarKind::Snorm) {
    return distance <= 1 + std::ldexp(tolerance.relative, type.bits);
  }
  if (!type.isFloat()) return false;
  if (!std::isfinite(first) || !std::isfinite(second)) return std::isnan(first) && std::isnan(second);
  const double relative = type.bits == 16 ? std::max(tolerance.relative, 0x1p-9) : tolerance.relative;
  return distance <= relative * std::max({1.0, std::fabs(first), std::fabs(second)});
}

}  // namespace

std::vector<OutputComparer::Mismatch> OutputComparer::mismatches(size_t resource, const Bytes& first,
                                                                 const Bytes& second) const {
  std::vector<Mismatch> found;
  if (first == second) return found;
  std::vector<bool> covered(first.size());
  for (const Field& field : resources_[resource].layout.fields) {
    for (size_t element = 0, count = field.count(); element < count; ++element) {
      const size_t offset = field.offsetOf(element);
      if (offset + field.type.size() > first.size()) continue;  // The binding is shorter than its block.
      std::fill_n(covered.begin() + static_cast<ptrdiff_t>(offset), field.type.size(), true);
      if (!matches(field.type, loadBits(&first[offset], field.type), loadBits(&second[offset], field.type),
                   tolerance_)) {
        found.push_back({&field, element, offset});
      }
    }
  }
  for (size_t offset = 0; offset < first.size(); ++offset) {
    if (!covered[offset] && first[offset] != second[offset]) found.push_back({nullptr, 0, offset});
  }
  std::erase_if(found, [&](const Mismatch& mismatch) { return isIgnored(resource, mismatch.offset); });
  return found;
}

std::optional<std::string> OutputComparer::firstDifference(const Contents& first, const Contents& second) const {
  for (size_t i = 0; i < resources_.size(); ++i) {
    const std::vector<Mismatch> found = mismatches(i, first[i], second[i]);
    if (found.empty()) continue;
    const auto [field, element, offset] =
        *std::min_element(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.offset < b.offset; });
    const ScalarType type = field != nullptr ? field->type : kByte;
    std::string text = resources_[i].description() + ", ";
    text += field != nullptr ? field->pathOf(element) : "byte " + std::to_string(offset);
    text += ": " + formatScalar(type, loadBits(&first[i][offset], type));
    text += " vs " + formatScalar(type, loadBits(&second[i][offset], type));
    return found.size() == 1 ? text : text + " (and " + std::to_string(found.size() - 1) + " more)";
  }
  return std::nullopt;
}

void OutputComparer::ignoreDifferences(const Contents& first, const Contents& second) {
  for (size_t i = 0; i < resources_.size(); ++i) {
    for (const Mismatch& mismatch : mismatches(i, first[i], second[i])) {
      ignored_[i].resize(first[i].size());
      const size_t size = mismatch.field != nullptr ? mismatch.field->type.size() : 1;
      std::fill_n(ignored_[i].begin() + static_cast<ptrdiff_t>(mismatch.offset), size, true);
    }
  }
}

bool OutputComparer::wasWritten(size_t resource, const Contents& inputs, const Contents& outputs) const {
  const Bytes& after = outputs[resource];
  if (ignored_[resource].empty()) return !after.empty() && after != inputs[resource];
  for (size_t offset = 0; offset < after.size(); ++offset) {
    if (after[offset] != inputs[resource][offset] && !isIgnored(resource, offset)) return true;
  }
  return false;
}

}  // namespace spvrun
