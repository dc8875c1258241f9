#include "driver/files/hex_listing.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "driver/error.hpp"

namespace spvopt {
namespace {

/// Splits C text into words and single signs. Blanks, commas, comments and preprocessor lines only separate them.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  /// Empty at the end of the text.
  std::string_view next() {
    skipSeparators();
    const size_t start = position_;
    while (position_ < text_.size() && isWordCharacter(text_[position_])) ++position_;
    if (position_ == start && position_ < text_.size()) ++position_;
    return text_.substr(start, position_ - start);
  }

  /// Goes past the next `wanted` token. Returns false, at the end of the text, if there is none.
  bool skipPast(std::string_view wanted) {
    std::string_view token = next();
    while (!token.empty() && token != wanted) token = next();
    return !token.empty();
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw Error("line " + std::to_string(1 + std::ranges::count(text_.substr(0, position_), '\n')) + ": " + message);
  }

 private:
  static bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  void skipSeparators() {
    while (position_ < text_.size()) {
      const std::string_view rest = text_.substr(position_);
      if (rest.starts_with("//") || rest.starts_with('#')) {
        position_ += std::min(rest.find('\n'), rest.size());
      } else if (rest.starts_with("/*")) {
        position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
      } else if (std::isspace(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == ',') {
        ++position_;
      } else {
        return;
      }
    }
  }

  std::string_view text_;
  size_t position_ = 0;
};

/// A number without its "0x" or "x" and its C suffix.
struct Number {
  explicit Number(std::string_view token) : digits(token) {
    const size_t x = token.substr(0, 2).find_first_of("xX");
    hasPrefix = x == 0 || (x == 1 && token[0] == '0');
    if (hasPrefix) digits = digits.substr(x + 1, digits.find_last_not_of("uUlL") - x);
  }

  std::string_view digits;
  bool hasPrefix;
};

/// How a listing writes its numbers, which its first one shows.
struct Notation {
  size_t digitsPerValue;
  bool hasPrefix;

  /// Appends the bytes of `token`, lowest first. Returns false if it is no number of this notation.
  bool append(std::string_view token, std::string& bytes) const {
    const Number number(token);
    // In C, "10" among prefixed numbers is decimal; only a single digit means the same either way.
    if (number.digits.empty() || (number.hasPrefix != hasPrefix && number.digits.size() > 1)) return false;
    // Numbers without a prefix may run together, as `xxd -p` writes them.
    const bool isLong = number.digits.size() > digitsPerValue;
    if (isLong && (hasPrefix || number.digits.size() % digitsPerValue != 0)) return false;

    for (size_t start = 0; start < number.digits.size(); start += digitsPerValue) {
      const std::string_view digits = number.digits.substr(start, digitsPerValue);
      uint32_t value = 0;
      const char* end = digits.data() + digits.size();
      if (std::from_chars(digits.data(), end, value, 16).ptr != end) return false;
      for (size_t byte = 0; byte < digitsPerValue / 2; ++byte) bytes += static_cast<char>(value >> (8 * byte));
    }
    return true;
  }
};

/// The notation in which the next tokens spell the magic number, if there is one.
std::optional<Notation> findNotation(const Tokens& start) {
  for (const size_t digitsPerValue : {2, 8}) {
    Tokens tokens = start;
    std::string_view token = tokens.next();
    const Notation notation{digitsPerValue, Number(token).hasPrefix};
    std::string bytes;
    while (bytes.size() < 4 && notation.append(token, bytes)) token = tokens.next();
    if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03")) return notation;
  }
  return std::nullopt;
}

/// Goes to the first value of the next array that holds a module.
std::optional<Notation> findArray(Tokens& tokens) {
  while (tokens.skipPast("{")) {
    if (const std::optional<Notation> notation = findNotation(tokens)) return notation;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> decodeHexListing(std::string_view text) {
  Tokens tokens(text);
  std::optional<Notation> notation = findNotation(tokens);
  const std::string_view end = notation ? "" : "}";
  if (!notation) notation = findArray(tokens);
  if (!notation) return std::nullopt;

  std::string bytes;
  for (std::string_view token = tokens.next(); token != end; token = tokens.next()) {
    if (token.empty()) tokens.fail("the listing is cut off: its array has no '}'");
    if (!notation->append(token, bytes)) {
      tokens.fail("'" + std::string(token.substr(0, 40)) + "' is not a hex " +
                  (notation->digitsPerValue == 2 ? "byte" : "word") + " like those before it");
    }
  }
  if (findArray(tokens)) tokens.fail("a second module begins here, but a file can hold only one");
  return bytes;
}

}  // namespace spvopt
