// Expands the grammar of grammar.hpp, keeping track of what a context-free grammar cannot: the variables and functions
// in scope, which jumps are allowed, and how much room is left.
#include <algorithm>
#include <cctype>
#include <optional>
#include <stdexcept>
#include <utility>

#include "spv-fuzz/family.hpp"
#include "spv-fuzz/general/grammar.hpp"

namespace spvopt::fuzz::general {
namespace {

constexpr unsigned kWorkgroups = 2;
constexpr unsigned kMaxExpressionDepth = 2;
/// Counts the loops of callees too, which bounds the run time.
constexpr unsigned kMaxLoopDepth = 3;

const Type* findType(std::string_view name) {
  const auto found = std::ranges::find(types(), name, &Type::name);
  return found == types().end() ? nullptr : &*found;
}

bool contains(const Type& whole, const Type& wanted) {
  return &whole == &wanted ||
         std::ranges::any_of(whole.parts, [&](const Part& part) { return contains(*findType(part.type), wanted); });
}

std::string substitute(std::string_view text, std::string_view value) {
  std::string result;
  for (const char& c : text) result += c == '%' ? value : std::string_view(&c, 1);
  return result;
}

/// Whether the rule lists `symbol`, or the group that it belongs to.
bool produces(const Rule& rule, std::string_view symbol) {
  if (const Type* type = findType(symbol)) {
    if (rule.produces == "integers") return type->kind == Kind::Integer || type->kind == Kind::IntegerVector;
    if (rule.produces == "floats") return type->kind == Kind::Float || type->kind == Kind::FloatVector;
  }
  return (' ' + std::string(rule.produces) + ' ').find(' ' + std::string(symbol) + ' ') != std::string::npos;
}

struct Variable {
  std::string name;
  const Type* type;
  bool writable = true;
};

std::string define(const Variable& variable, const std::string& value) {
  return std::string(variable.type->name) + ' ' + variable.name + " = " + value + ";\n";
}

struct Signature {
  std::string name;
  const Type* result = nullptr;
  /// A writable parameter is `inout`.
  std::vector<Variable> parameters;
  unsigned loopDepth = 0;
};

/// What the placeholders of one rule share.
struct Bindings {
  std::map<char, const Type*> types;
  std::map<char, std::string> texts;
  std::vector<Variable> counters;
};

/// Where a statement stands.
struct Nesting {
  unsigned loops = 0;
  bool breakable = false;
};

class Generator {
 public:
  explicit Generator(Random& random) : random_(random) {}

  std::string source() {
    // A few types for each program, so that its values meet each other.
    for (const char* name : {"uint", "uint", "int", "bool"}) palette_.push_back(findType(name));
    for (unsigned n = random_.between(1, 4); n > 0; --n) palette_.push_back(&types()[random_.below(types().size())]);

    std::string text = std::string(kPrelude) + globals();
    for (unsigned n = random_.below(3); n > 0; --n) text += function();
    return text + entryPoint();
  }

 private:
  std::string newName() { return 'v' + std::to_string(names_++); }

  std::string globals() {
    std::string text = random_.percent(85) ? "uint hash = 1u;\n#define HASH hash\n" : "#define HASH slots[ID].hash\n";
    for (unsigned n = random_.below(3); n > 0; --n) {
      const Type* type = random_.pick(palette_);
      scope_.push_back({newName(), type});
      text += define(scope_.back(), literal(*type));
    }
    return text;
  }

  std::string function() {
    current_ = {'f' + newName(), random_.percent(80) ? random_.pick(palette_) : nullptr};
    const size_t outer = scope_.size();
    std::string text = std::string(current_.result ? current_.result->name : "void") + ' ' + current_.name + '(';
    for (unsigned i = 0, count = random_.below(4); i < count; ++i) {
      const Variable parameter{newName(), random_.pick(palette_), random_.percent(40)};
      text.append(i ? ", " : "").append(parameter.writable ? "inout " : "").append(parameter.type->name);
      text += ' ' + parameter.name;
      current_.parameters.push_back(parameter);
      scope_.push_back({parameter.name, parameter.type});
    }
    budget_ = random_.between(1, 4);
    std::string body = statements(budget_);
    body += observeFrom(outer + current_.parameters.size()) + observe(spares_);
    body += returnStatement() + '\n';
    text += ") " + functionBody(body);
    scope_.resize(outer);
    functions_.push_back(current_);
    return text;
  }

  std::string entryPoint() {
    current_ = {"main"};
    std::string text = declaration();
    text += declaration();
    budget_ = random_.between(4, 9);
    text += statements(budget_);
    if (!functions_.empty()) text += "HASH += " + call(functions_.back()) + ";\n";
    text += observeFrom(0) + observe(spares_);
    return "void main() " + functionBody(text + "slots[ID].hash = HASH;\n");
  }

  std::string observeFrom(size_t first) const { return observe(std::span(scope_).subspan(first)); }

  /// Mixes variables into the output.
  static std::string observe(std::span<const Variable> variables) {
    std::string text;
    for (const Variable& variable : variables) {
      text += "HASH = HASH * 31u + (" + substitute(variable.type->digest, variable.name) + ");\n";
    }
    return text;
  }

  std::string statements(unsigned count) {
    std::string text = statement();
    for (; count > 1 && budget_ > 0; --count) text += statement();
    return text;
  }

  std::string statement() {
    if (budget_ > 0) --budget_;
    const unsigned roll = random_.below(100);
    if (roll < 18) return declaration();
    if (roll < (nesting_.breakable ? 40 : 26) && budget_ > 0) return exitStatement() + '\n';
    if (roll >= 78 && budget_ > 0 && nesting_.loops < kMaxLoopDepth) return symbol("loop") + '\n';
    return symbol(roll >= 56 && budget_ > 0 ? "branch" : "simple") + '\n';
  }

  std::string declaration() {
    const Type* type = random_.pick(palette_);
    // glslang folds literals itself; only one that passes through a variable reaches the optimizer's folder.
    const std::string value = random_.percent(35) ? literal(*type) : expression(*type);
    const bool precise = type->kind == Kind::Float && random_.percent(20);
    scope_.push_back({newName(), type});
    return (precise ? "precise " : "") + define(scope_.back(), value);
  }

  std::string returnStatement() {
    if (current_.name == "main") return "{ slots[ID].hash = HASH; return; }";
    return current_.result ? "return " + expression(*current_.result) + ';' : "return;";
  }

  std::string jump() {
    if (nesting_.loops > 0 && random_.percent(30)) return "continue;";
    return nesting_.breakable && random_.percent(55) ? "break;" : returnStatement();
  }

  std::string exitStatement() {
    const std::string_view rule = pickRule("exit");
    return expand(substitute(rule, jump()));
  }

  std::string block(Nesting nesting, std::span<const Variable> counters) {
    const Nesting outerNesting = std::exchange(nesting_, nesting);
    current_.loopDepth = std::max(current_.loopDepth, nesting.loops);
    const size_t outer = scope_.size();
    scope_.insert(scope_.end(), counters.begin(), counters.end());
    std::string text = "{\n" + statements(random_.between(1, 3));
    text += observeFrom(outer);
    if (random_.percent(7)) text += jump() + '\n';
    scope_.resize(outer);
    nesting_ = outerNesting;
    return text + '}';
  }

  std::string expression(const Type& type) {
    if (depth_ > 0 && (depth_ >= kMaxExpressionDepth || random_.percent(45))) return leaf(type);
    ++depth_;
    std::string text = expand(pickRule(type.name), &type);
    --depth_;
    return text;
  }

  std::string leaf(const Type& type) {
    if (random_.percent(80)) {
      if (auto text = place(type, false)) return *text;
    }
    if (random_.percent(50) || type.kind == Kind::Aggregate) return literal(type);
    return std::string(type.name) + '(' + expand(type.width ? "$input" : "$input & 5u") + ')';
  }

  std::string literal(const Type& type) {
    if (!type.literal.empty()) return expand(type.literal);
    if (type.kind == Kind::Bool) return random_.percent(50) ? "true" : "false";
    const std::string cast = std::string(type.name) + '(';
    if (type.kind == Kind::Float) return cast + std::to_string(static_cast<int>(random_.below(13)) - 4) + ')';
    const uint64_t sign = uint64_t{1} << (type.width - 1);
    const uint64_t ones = sign | (sign - 1);
    const uint64_t values[] = {0, 0, 1, 1, 2, 3, 4, 8, ones, ones, ones - 1, sign, sign - 1, random_.next() & ones};
    return cast + std::to_string(random_.pick(values)) + (type.width == 64 ? "ul)" : "u)");
  }

  /// A variable in scope or a member of the invocation's Slot, or a part of one, that has this type.
  std::optional<std::string> place(const Type& type, bool writable) {
    std::vector<Variable> roots;
    const auto offer = [&](const Variable& root) {
      if ((root.writable || !writable) && contains(*root.type, type)) roots.push_back(root);
    };
    std::ranges::for_each(scope_, offer);
    std::ranges::for_each(spares_, offer);
    if (random_.percent(10) || (writable && roots.empty())) {
      offer({"slots[ID].v", findType("uvec4")});
      offer({"slots[ID].s", findType("S")});
      offer({"slots[ID].row", findType("Row")});
      offer({"slots[ID].k", findType("int")});
    }
    if (roots.empty()) return std::nullopt;
    Variable at = random_.pick(roots);
    ++depth_;
    while (at.type != &type) {
      const Part part = random_.pick(at.type->parts);
      if (contains(*findType(part.type), type)) at = {at.name + expand(part.suffix), findType(part.type)};
    }
    --depth_;
    return at.name;
  }

  /// A place to assign to. Where the scope has none, the function gets one more local.
  std::string destination(const Type& type) {
    if (auto text = place(type, true)) return *text;
    spares_.push_back({newName(), &type});
    return spares_.back().name;
  }

  /// Braces around a function's statements, with the locals that destination() has asked for.
  std::string functionBody(const std::string& text) {
    std::string head = "{\n";
    for (const Variable& spare : std::exchange(spares_, {})) head += define(spare, literal(*spare.type));
    return head + text + "}\n";
  }

  std::string call(const Signature& callee) {
    std::string text = callee.name + '(';
    ++depth_;
    for (const Variable& parameter : callee.parameters) {
      if (text.back() != '(') text += ", ";
      text += parameter.writable ? destination(*parameter.type) : expression(*parameter.type);
    }
    --depth_;
    current_.loopDepth = std::max(current_.loopDepth, nesting_.loops + callee.loopDepth);
    text += ')';
    if (!callee.result) return '(' + text + ", 1u)";
    if (std::ranges::count(callee.result->digest, '%') == 1) return '(' + substitute(callee.result->digest, text) + ')';
    // A digest may name its value more than once, and the call must run once.
    const Variable result = spares_.emplace_back(Variable{newName(), callee.result});
    return '(' + result.name + " = " + text + ", " + substitute(result.type->digest, result.name) + ')';
  }

  std::string anyCall() {
    if (functions_.empty()) return symbol("input");
    const Signature callee = random_.pick(functions_);
    return nesting_.loops + callee.loopDepth <= kMaxLoopDepth ? call(callee) : symbol("input");
  }

  std::string_view pickRule(std::string_view name) {
    std::vector<std::string_view> texts;
    for (const auto rules : {expressionRules(), statementRules()}) {
      for (const Rule& rule : rules) {
        if (produces(rule, name)) texts.insert(texts.end(), rule.texts.begin(), rule.texts.end());
      }
    }
    if (texts.empty()) throw std::logic_error("the grammar has no rule for " + std::string(name));
    return random_.pick(texts);
  }

  std::string symbol(std::string_view name) { return expand(pickRule(name)); }

  /// The type that a placeholder names, or null for a symbol.
  const Type* resolveType(std::string_view name, Bindings& bindings) {
    if (const Type* type = findType(name); type || name.size() > 1) return type;
    const Type*& type = bindings.types[name[0]];
    if (type) return type;
    const Kind kind = name == "I" ? Kind::Integer : name == "F" ? Kind::Float : Kind::IntegerVector;
    std::vector<const Type*> choices;
    for (const Type* choice : palette_) {
      if (name == "A" || choice->kind == kind) choices.push_back(choice);
    }
    return type = choices.empty() ? &*std::ranges::find(types(), kind, &Type::kind) : random_.pick(choices);
  }

  std::string fill(std::string_view sigil, std::string_view name, Bindings& bindings) {
    if (const Type* type = resolveType(name, bindings)) {
      if (sigil == "@") return std::string(type->name);
      if (sigil == "$=") return destination(*type);
      return sigil == "$!" ? literal(*type) : expression(*type);
    }
    if (name == "block") return block(nesting_, bindings.counters);
    if (name == "body") return block({nesting_.loops + 1, true}, std::exchange(bindings.counters, {}));
    if (name == "case") return block({nesting_.loops, true}, {});
    if (name == "call") return anyCall();
    if (name == "name") return newName();
    if (name != "counter") return symbol(name);
    return bindings.counters.emplace_back(Variable{newName(), findType("uint"), false}).name;
  }

  std::string expand(std::string_view rule, const Type* produced = nullptr) {
    Bindings bindings{{{'T', produced}}};
    std::string text;
    for (size_t start = 0; (start = rule.find_first_of("$@")) != std::string_view::npos;) {
      text += rule.substr(0, start);
      const size_t nameStart = rule.find_first_not_of("$@=!", start);
      size_t end = nameStart;
      while (end < rule.size() && (std::isalnum(rule[end]) || rule[end] == '_')) ++end;
      const bool numbered = rule.substr(end).starts_with('#');
      std::string once;
      std::string& filling = numbered ? bindings.texts[rule[end + 1]] : once;
      if (filling.empty()) {
        filling = fill(rule.substr(start, nameStart - start), rule.substr(nameStart, end - nameStart), bindings);
      }
      text += filling;
      rule.remove_prefix(numbered ? end + 2 : end);
    }
    return text.append(rule);
  }

  Random& random_;
  std::vector<const Type*> palette_;
  std::vector<Variable> scope_;
  std::vector<Variable> spares_;
  std::vector<Signature> functions_;
  Signature current_;
  Nesting nesting_;
  /// Statements that the current function may still get.
  unsigned budget_ = 0;
  unsigned depth_ = 0;
  unsigned names_ = 0;
};

/// Indents each line by the braces that are open at its start.
std::string indent(std::string_view source) {
  std::string text;
  size_t open = 0;
  for (const char c : source) {
    if (c == '}') --open;
    if (text.ends_with('\n')) text.append(2 * open, ' ');
    if (c == '{') ++open;
    text += c;
  }
  return text;
}

}  // namespace
}  // namespace spvopt::fuzz::general

namespace spvopt::fuzz {

Program generateGeneral(Random& random) {
  using namespace general;
  Program program{indent(Generator(random).source()), {kWorkgroups, 1, 1}, random.words(2)};
  program.buffers[0] = random.words(kInputWords);
  program.buffers[1] = random.words(kWorkgroups * kWorkgroupSize * kSlotWords);
  if (random.percent(50)) program.specConstants = {{0, random.below(6)}, {1, 0}};
  return program;
}

}  // namespace spvopt::fuzz
