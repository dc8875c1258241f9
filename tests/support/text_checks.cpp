// The ordered checks follow LLVM's FileCheck: each takes the first line that fits, and none backtracks.
#include "support/text_checks.hpp"

#include <optional>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace spvopt::test {
namespace {

class TextChecker {
 public:
  explicit TextChecker(const std::string& text) : text_(text) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines_.push_back(line);
  }

  std::vector<std::string> run(const std::vector<Directive>& directives) && {
    for (const Directive& directive : directives) apply(directive);
    requireClosedGap();
    return std::move(failures_);
  }

 private:
  void apply(const Directive& check) {
    const auto& [key, value] = check;
    if (key == "check") {
      requireClosedGap();
      isInSequence_ = true;
      next_ = 0;
      advance(check, lines_.size());
    } else if (key == "check-then" || key == "check-next" || key == "check-not-between") {
      continueSequence(check);
    } else if (key == "check-not") {
      expect(check, countLines(text_, value) == 0);
    } else if (key == "check-count") {
      expect(check, countLines(text_, value.substr(value.find(' ') + 1)) == std::stoul(value));
    } else if (key.starts_with("check") && key != "check-message") {
      throw std::invalid_argument("there is no check '" + key + "'");
    }
  }

  void continueSequence(const Directive& check) {
    if (!isInSequence_) throw std::invalid_argument(check.key + " must follow a 'check:' line of the same run");
    if (check.key == "check-not-between") {
      forbiddenInGap_.push_back(check);
    } else {
      advance(check, check.key == "check-next" ? next_.value_or(0) + 1 : lines_.size());
    }
  }

  /// Matches `check` on a line before `end`, and applies the waiting negative checks to the lines that it skips.
  void advance(const Directive& check, size_t end) {
    const std::vector<Directive> forbidden = std::exchange(forbiddenInGap_, {});
    if (!next_) return;
    const size_t start = *std::exchange(next_, std::nullopt);
    const std::optional<size_t> match = find(check.value, start, end);
    expect(check, match.has_value());
    if (!match) return;
    for (const Directive& negative : forbidden) expect(negative, !find(negative.value, start, *match));
    next_ = *match + 1;
  }

  std::optional<size_t> find(const std::string& pattern, size_t start, size_t end) const {
    const std::regex expression(pattern);
    for (size_t line = start; line < std::min(end, lines_.size()); ++line) {
      if (std::regex_search(lines_[line], expression)) return line;
    }
    return std::nullopt;
  }

  void requireClosedGap() const {
    if (!forbiddenInGap_.empty()) throw std::invalid_argument("check-not-between needs a 'check-then:' line after it");
  }

  void expect(const Directive& check, bool holds) {
    if (!holds) failures_.push_back(check.key + ": " + check.value);
  }

  const std::string& text_;
  std::vector<std::string> lines_;
  bool isInSequence_ = false;
  /// The line after the last match, or nothing once the sequence has failed.
  std::optional<size_t> next_;
  std::vector<Directive> forbiddenInGap_;
  std::vector<std::string> failures_;
};

}  // namespace

std::vector<std::string> failedChecks(const std::vector<Directive>& directives, const std::string& text) {
  return TextChecker(text).run(directives);
}

}  // namespace spvopt::test
