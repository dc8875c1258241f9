#include "spv-run/data/layout.hpp"

#include <algorithm>

namespace spvrun {
namespace {

/// A runtime array is the last member of its block, so only an outermost dimension can be one.
bool isRuntimeSized(const Field& field) {
  return !field.dimensions.empty() && field.dimensions.front().count == Dimension::kRuntime;
}

size_t endOf(const Field& field) { return field.offsetOf(field.count() - 1) + field.type.size(); }

}  // namespace

size_t Field::count() const {
  size_t product = 1;
  for (const Dimension& dimension : dimensions) product *= dimension.count;
  return product;
}

size_t Field::offsetOf(size_t element) const {
  size_t result = offset;
  for (size_t i = dimensions.size(); i-- > 0; element /= dimensions[i].count) {
    result += element % dimensions[i].count * dimensions[i].stride;
  }
  return result;
}

std::string Field::pathOf(size_t element) const {
  std::string result = path;
  for (size_t i = dimensions.size(); i-- > 0; element /= dimensions[i].count) {
    const size_t brackets = result.rfind("[]");
    if (brackets != std::string::npos) result.insert(brackets + 1, std::to_string(element % dimensions[i].count));
  }
  return result;
}

Layout Layout::packed(ScalarType type, const std::vector<size_t>& shape) {
  Field field{.type = type, .dimensions = std::vector<Dimension>(shape.size())};
  size_t stride = type.size();
  for (size_t i = shape.size(); i-- > 0; stride *= shape[i]) {
    field.dimensions[i] = {shape[i], stride};
    field.path += "[]";
  }
  return {{field}};
}

size_t Layout::size() const {
  size_t end = 0;
  size_t runtimeStart = SIZE_MAX;
  for (const Field& field : fields) {
    if (isRuntimeSized(field)) {
      runtimeStart = std::min(runtimeStart, field.offset);
    } else {
      end = std::max(end, endOf(field));
    }
  }
  return runtimeStart == SIZE_MAX ? end : std::max(end, runtimeStart);
}

size_t Layout::runtimeStride() const {
  const auto field = std::find_if(fields.begin(), fields.end(), isRuntimeSized);
  return field == fields.end() ? 0 : field->dimensions.front().stride;
}

void Layout::fitTo(size_t bytes) {
  for (Field& field : fields) {
    if (!isRuntimeSized(field)) continue;
    Dimension& array = field.dimensions.front();
    array.count = 1;
    const size_t firstEnd = endOf(field);
    array.count = firstEnd > bytes || array.stride == 0 ? 0 : 1 + (bytes - firstEnd) / array.stride;
  }
  std::erase_if(fields, isRuntimeSized);
}

}  // namespace spvrun
