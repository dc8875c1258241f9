// The text forms of buffers, push constants and the other parts of a dispatch.

#include <fstream>
#include <iterator>
#include <utility>

#include "spv-run/data/random.hpp"
#include "spv-run/dispatch.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

constexpr size_t kMaxBufferBytes = size_t{1} << 31;

std::string quote(std::string_view text) { return "'" + std::string(text) + "'"; }

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\n");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
  }
  return parts;
}

uint64_t scalarOrThrow(ScalarType type, std::string_view text) {
  const auto bits = parseScalar(type, text);
  if (!bits) throw RunError(quote(text) + " is not a value of type " + scalarTypeName(type));
  return *bits;
}

uint32_t countOrThrow(std::string_view text, const char* what) {
  const auto bits = parseScalar(kU32, text);
  if (!bits) throw RunError(quote(text) + " is not " + what);
  return static_cast<uint32_t>(*bits);
}

ScalarType typeOrThrow(std::string_view text) {
  const auto type = parseScalarType(text);
  if (!type) throw RunError(quote(text) + " is not an element type (u8 to u64, i8 to i64, f16 to f64)");
  return *type;
}

Bytes readBytes(std::string_view path) {
  std::ifstream file{std::string(path), std::ios::binary};
  try {
    Bytes bytes{std::istreambuf_iterator<char>(file), {}};
    if (!bytes.empty()) return bytes;
  } catch (const std::ios_base::failure&) {
    file.setstate(std::ios::badbit);
  }
  throw RunError(file ? quote(path) + " is empty" : "cannot read " + quote(path));
}

/// Makes a buffer of zeros from "4x8xf32".
Buffer parseShape(Binding binding, std::string_view text) {
  std::vector<std::string_view> parts = split(text, 'x');
  Buffer buffer{.binding = binding, .type = typeOrThrow(parts.back())};
  parts.pop_back();
  size_t size = buffer.type.size();
  for (const std::string_view part : parts) {
    buffer.shape.push_back(countOrThrow(part, "a number of elements"));
    size *= buffer.shape.back();
    if (size == 0 || size > kMaxBufferBytes) throw RunError("a buffer holds from one element to 2 GiB");
  }
  buffer.bytes.resize(size);
  return buffer;
}

/// The element `steps` places after `last` in the arithmetic progression "previous, last, ...".
uint64_t continueProgression(ScalarType type, uint64_t previous, uint64_t last, size_t steps) {
  if (!type.isFloat()) return last + (last - previous) * steps;
  const double step = toNumber(type, last) - toNumber(type, previous);
  return fromNumber(type, toNumber(type, last) + step * static_cast<double>(steps));
}

void fillFromList(Buffer& buffer, std::string_view list) {
  const ScalarType type = buffer.type;
  const size_t count = buffer.bytes.size() / type.size();
  std::vector<std::string_view> items = split(list, ',');
  const bool continues = items.size() > 1 && items.back() == "...";
  if (continues) items.pop_back();
  if (items.size() > count || (items.size() < count && items.size() > 1 && !continues)) {
    throw RunError(std::to_string(items.size()) + " values for " + std::to_string(count) + " elements");
  }
  uint64_t previous = 0;
  uint64_t last = scalarOrThrow(type, items.front());
  for (size_t i = 0; i < count; ++i) {
    if (i < items.size()) previous = std::exchange(last, scalarOrThrow(type, items[i]));
    const uint64_t bits = i < items.size() ? last : continueProgression(type, previous, last, i + 1 - items.size());
    storeBits(&buffer.bytes[i * type.size()], type, bits);
  }
}

void fill(Buffer& buffer, std::string_view values, uint64_t seed) {
  const size_t size = buffer.bytes.size();
  if (values == "random") {
    buffer.bytes = randomBuffer(buffer.binding, buffer.type, size / buffer.type.size(), seed).bytes;
  } else if (values.starts_with('@')) {
    buffer.bytes = readBytes(values.substr(1));
    if (buffer.bytes.size() == size) return;
    throw RunError("the file has " + std::to_string(buffer.bytes.size()) + " bytes, not " + std::to_string(size));
  } else {
    fillFromList(buffer, values);
  }
}

Buffer parseContents(Binding binding, std::string_view text, uint64_t seed) {
  if (text.starts_with('@')) {
    Buffer buffer{.binding = binding, .bytes = readBytes(text.substr(1))};
    if (buffer.bytes.size() % 4 != 0) buffer.type.bits = 8;
    return buffer;
  }
  const size_t equals = text.find('=');
  Buffer buffer = parseShape(binding, text.substr(0, equals));
  if (equals != std::string_view::npos) fill(buffer, text.substr(equals + 1), seed);
  return buffer;
}

ScalarType typeOfBareNumber(std::string_view text) {
  if (text.starts_with("0x")) return kU32;
  if (text.find_first_of(".eE") != std::string_view::npos) return kF32;
  return text.starts_with('-') ? kI32 : kU32;
}

}  // namespace

Buffer randomBuffer(Binding binding, ScalarType type, size_t count, uint64_t seed) {
  Buffer buffer{.binding = binding, .bytes = Bytes(count * type.size()), .type = type};
  Random random(seed, uint64_t{binding.set} << 32 | binding.binding);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = random.below(1 << 24);
    const auto whole = static_cast<double>(1 + bits % 16);
    storeBits(&buffer.bytes[i * type.size()], type, type.isFloat() ? fromNumber(type, whole) : bits);
  }
  return buffer;
}

Buffer parseBuffer(Binding binding, std::string_view notation, uint64_t seed) {
  try {
    const bool isResult = notation.starts_with('&');
    Buffer buffer = parseContents(binding, notation.substr(isResult ? 1 : 0), seed);
    buffer.isResult = isResult;
    return buffer;
  } catch (const RunError& error) {
    throw RunError("buffer " + binding.text() + ", " + quote(notation.substr(0, 60)) + ": " + error.what());
  }
}

std::string formatBuffer(const Buffer& buffer) {
  const size_t count = buffer.bytes.size() / buffer.type.size();
  const std::vector<size_t> shape = buffer.shape.empty() ? std::vector{count} : buffer.shape;
  std::string text;
  for (const size_t extent : shape) text += std::to_string(extent) + "x";
  text += scalarTypeName(buffer.type) + "=";
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) text += ',';
    if (shape.size() > 1 && i % shape.back() == 0) text += "\n  ";
    text += formatScalar(buffer.type, loadBits(&buffer.bytes[i * buffer.type.size()], buffer.type));
  }
  return text;
}

Binding parseBinding(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {0, countOrThrow(text, "a binding such as 1 or 0:1")};
  return {countOrThrow(text.substr(0, colon), "a set number"),
          countOrThrow(text.substr(colon + 1), "a binding number")};
}

std::array<uint32_t, 3> parseGroups(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  std::array<uint32_t, 3> groups{1, 1, 1};
  if (parts.size() > groups.size()) throw RunError(quote(text) + " has more than three workgroup counts");
  for (size_t i = 0; i < parts.size(); ++i) groups.at(i) = countOrThrow(parts[i], "a workgroup count");
  return groups;
}

Bytes parsePushConstants(std::string_view text) {
  if (text.starts_with('@')) return readBytes(text.substr(1));
  Bytes bytes;
  for (const std::string_view item : split(text, ',')) {
    const size_t equals = item.find('=');
    const bool isTyped = equals != std::string_view::npos;
    const ScalarType type = isTyped ? typeOrThrow(item.substr(0, equals)) : typeOfBareNumber(item);
    const size_t offset = (bytes.size() + type.size() - 1) / type.size() * type.size();
    bytes.resize(offset + type.size());
    storeBits(&bytes[offset], type, scalarOrThrow(type, isTyped ? item.substr(equals + 1) : item));
  }
  return bytes;
}

SpecValue parseSpecValue(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw RunError(quote(text) + " is not a specialization such as 3=64");
  return {countOrThrow(text.substr(0, equals), "a constant id"), std::string(text.substr(equals + 1))};
}

}  // namespace spvrun
