// The grammar of the general family: GLSL text with placeholders, which are filled from left to right.
//
//   $uint, $S, ...   an expression of that type
//   $=uint           a place of that type that may be assigned
//   $!uint           a literal of that type
//   @T               the name of a type
//   $trips, ...      one of the rules for that symbol
//   $block           statements in a scope of their own; $body inside a loop, $case inside a switch
//   $name            a new identifier; $counter is one that the rule's blocks may read as a uint
//   $call            a call of an earlier function, as a uint
//   $uint#1          every placeholder of a rule with the same number gets the same text
//
// In place of a type's name, T is the type that the rule produces. I, F, V and A are an integer, a float, an integer
// vector and any type, each chosen once for the rule.
//
// Two invariants make every program well defined. Each float is an integer within [-15, 15], and no intermediate value
// needs rounding, so fusing and folding cannot change it; it is observed through int(), which hides the sign of zero.
// Each loop ends within five trips, whatever its body does.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace spvopt::fuzz::general {

enum class Kind { Bool, Integer, Float, IntegerVector, FloatVector, Aggregate };

/// A way from a value to a part of it.
struct Part {
  std::string_view type;
  std::string_view suffix;
};

struct Type {
  std::string_view name;
  Kind kind;
  /// Bits of an integer or of its vector's lanes.
  unsigned width;
  /// A uint that depends on all of the value `%`.
  std::string_view digest;
  /// How a composite is made of literals.
  std::string_view literal;
  std::vector<Part> parts;
};

struct Rule {
  /// What the rule produces, separated by spaces: symbols, types, or the groups `integers` and `floats`.
  std::string_view produces;
  std::vector<std::string_view> texts;
};

std::span<const Type> types();
std::span<const Rule> expressionRules();
std::span<const Rule> statementRules();

/// The declarations that every program starts with.
extern const std::string_view kPrelude;
constexpr unsigned kWorkgroupSize = 8;
constexpr unsigned kInputWords = 32;
constexpr unsigned kSlotWords = 16;

}  // namespace spvopt::fuzz::general
