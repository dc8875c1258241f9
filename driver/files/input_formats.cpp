#include "driver/files/input_formats.hpp"

#include <algorithm>
#include <cstring>

#include "driver/error.hpp"
#include "driver/files/hex_listing.hpp"
#include "driver/validator/spirv_tools.hpp"
#include "driver/words.hpp"

namespace spvopt {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";

bool containsAny(std::string_view text, std::initializer_list<std::string_view> needles) {
  return std::ranges::any_of(needles, [&](std::string_view needle) { return text.find(needle) != text.npos; });
}

void appendUtf8(std::string& text, char32_t code) {
  const int tailBytes = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLeadBits[tailBytes] | code >> (6 * tailBytes));
  for (int tail = tailBytes - 1; tail >= 0; --tail) text += static_cast<char>(0x80 | (code >> (6 * tail) & 0x3F));
}

/// `bytes` begins with a byte-order mark.
std::string fromUtf16(std::string_view bytes) {
  const bool isBigEndian = bytes[0] == '\xFE';
  const auto unitAt = [&](size_t i) -> char32_t {
    return static_cast<uint8_t>(bytes[i + !isBigEndian]) << 8 | static_cast<uint8_t>(bytes[i + isBigEndian]);
  };
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    char32_t code = unitAt(i);
    if (code >> 10 == 0xD800 >> 10 && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unitAt(i) & 0x3FF));
    }
    appendUtf8(text, code);
  }
  return text;
}

/// Also true of a file that ends within the magic number.
bool isBinary(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 4);
  return std::string_view("\x03\x02\x23\x07").starts_with(head) ||
         std::string_view("\x07\x23\x02\x03").starts_with(head);
}

std::vector<uint32_t> decodeBinary(std::string_view bytes) {
  if (bytes.size() % 4 != 0) {
    throw Error("the module is cut off or damaged: its " + std::to_string(bytes.size()) +
                " bytes are not a whole number of 32-bit words");
  }
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (hasForeignByteOrder(words)) swapByteOrder(words);
  return words;
}

/// The length of the blank lines and assembly comments that the text begins with.
size_t preambleLength(std::string_view text) {
  size_t position = text.find_first_not_of(kSpace);
  while (position != text.npos && text[position] == ';') {
    position = text.find_first_not_of(kSpace, text.find('\n', position));
  }
  return std::min(position, text.size());
}

/// The disassembler keeps the version only in a comment, yet the rules of validity depend on it.
void restoreVersion(std::vector<uint32_t>& words, std::string_view preamble) {
  constexpr std::string_view kLabel = "; Version: 1.";
  const size_t label = preamble.find(kLabel);
  if (label == preamble.npos || label + kLabel.size() == preamble.size()) return;
  const char minor = preamble[label + kLabel.size()];
  if (minor >= '0' && minor <= '9') words[1] = 1 << 16 | (minor - '0') << 8;
}

std::string describeOtherContents(std::string_view text) {
  if (text.starts_with("version https://git-lfs")) {
    return "the input is a Git LFS pointer, not the module itself; run 'git lfs pull'";
  }
  if (text.find('\0') != text.npos) return "the input is not SPIR-V: it lacks the magic number 0x07230203";
  if (containsAny(text, {"\x1B["})) return "the input holds terminal colour codes; save it without them";
  if (containsAny(text, {"SV_", "cbuffer", "[numthreads", "float4", "[shader("})) {
    return "the input is HLSL or Slang source, not SPIR-V; compile it first, as with 'dxc -spirv' or 'slangc'";
  }
  if (containsAny(text, {"#version", "gl_", "void main"})) {
    return "the input is GLSL source, not SPIR-V; compile it first, as with 'glslangValidator -V' or 'glslc'";
  }
  return "the input is not SPIR-V: it is no binary, assembly or hex listing that begins with 0x07230203";
}

}  // namespace

std::string normalizeText(std::string contents) {
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) contents = fromUtf16(contents);
  if (contents.starts_with("\xEF\xBB\xBF")) contents.erase(0, 3);

  // The first line tells how lines end. In a file with "\n", a "\r" belongs to a string, such as embedded source.
  const size_t firstEnd = contents.find_first_of("\r\n");
  if (firstEnd == contents.npos || contents[firstEnd] == '\n') return contents;
  size_t size = 0;
  for (size_t i = 0; i < contents.size(); ++i) {
    if (contents[i] == '\r' && contents[i + 1] == '\n') ++i;
    contents[size++] = contents[i] == '\r' ? '\n' : contents[i];
  }
  contents.resize(size);
  return contents;
}

std::vector<uint32_t> decodeModule(std::string contents, spv_target_env environment) {
  if (contents.empty()) throw Error("the input is empty");
  if (isBinary(contents)) return decodeBinary(contents);

  const std::string text = normalizeText(std::move(contents));
  const std::string_view preamble = std::string_view(text).substr(0, preambleLength(text));
  const std::string_view body = std::string_view(text).substr(preamble.size());
  if (body.empty()) throw Error("the input is empty but for blanks and comments");
  if (body.starts_with("Op") || body.starts_with('%')) {
    // The assembler would take it for the end of the text, and lose the rest.
    if (text.find('\0') < text.find_last_not_of('\0')) throw Error("the assembly holds a NUL byte");
    std::vector<uint32_t> words = assemble(text, environment);
    restoreVersion(words, preamble);
    return words;
  }
  if (std::optional<std::string> bytes = decodeHexListing(text)) return decodeBinary(*bytes);
  throw Error(describeOtherContents(text));
}

}  // namespace spvopt
