// Random control flow, with all that the structured rules allow. Every loop ends, since each has a counter that every
// trip tests, or a back edge that is never taken.

#include "spv-fuzz/structured/flow.hpp"

#include <utility>

#include "spv-fuzz/structured/operations.hpp"

namespace spvopt::fuzz {
namespace {

/// Where the code at hand may branch to.
struct Scope {
  Label end = Label::None;  ///< Where it goes when it has run out.
  Label switchMerge = Label::None;
  Label loopMerge = Label::None;
  Label loopContinue = Label::None;
  bool isInContinueConstruct = false;
  uint32_t depth = 0;

  Scope inside(Label newEnd) const {
    Scope inner = *this;
    inner.end = newEnd;
    ++inner.depth;
    return inner;
  }
  Scope insideLoop(Label merge, Label continueTarget) const {
    return {continueTarget, Label::None, merge, continueTarget, isInContinueConstruct, depth + 1};
  }
  Scope insideContinueConstruct() const { return {.isInContinueConstruct = true, .depth = depth + 1}; }

  std::vector<Label> exits() const {
    std::vector<Label> labels{end, switchMerge, loopMerge, loopContinue};
    std::erase(labels, Label::None);
    return labels;
  }
};

class FlowWriter {
 public:
  FlowWriter(Random& random, uint32_t number, bool needsDistinctTargets)
      : random_(random),
        name_("%f" + std::to_string(number)),
        result_(Operations::resultOf(number)),
        needsDistinctTargets_(needsDistinctTargets),
        body_(random, name_ + "_"),
        code_(random, body_, number),
        constructsLeft_(random.between(1, 12)) {}

  std::string run() {
    body_.begin(body_.newLabel());
    code_.declareVariables();
    body_.offer(Kind::Number, body_.compute({"OpLoad %u32", name_ + "_inout"}));
    body_.offer(Kind::Number, name_ + "_in");
    do sequence({});
    while (isOpen() && constructsLeft_ > 0);
    if (isOpen()) leaveFunction();
    if (random_.percent(10)) orphans();
    const Id type = typeOf(result_);
    return name_ + " = OpFunction " + type + " None " + type + "_function\n" + name_ +
           "_in = OpFunctionParameter %u32\n" + name_ + "_inout = OpFunctionParameter %u32_local\n" + body_.text() +
           "OpFunctionEnd\n";
  }

 private:
  static constexpr uint32_t kDeepest = 5;

  bool isOpen() const { return body_.current() != Label::None; }

  /// Begins a block, at times with phis.
  void enter(Label label) {
    body_.begin(label);
    while (body_.isEntered(label) && random_.percent(45)) body_.addPhi(static_cast<Kind>(random_.below(3)));
  }

  void branchEitherWay(Label one, Label other, const Id& condition) {
    if (one == other && needsDistinctTargets_) return body_.branch(one);
    if (random_.percent(50)) std::swap(one, other);
    body_.branchIf(condition, one, other);
  }

  void leaveFunction() {
    if (random_.percent(70)) code_.recordVariables();
    if (random_.percent(30)) body_.write({"OpStore", name_ + "_inout", code_.number()});
    body_.end({"OpReturnValue", result_ == Kind::Number ? code_.number() : code_.option()});
  }

  /// Blocks that no edge and no header names.
  void orphans() {
    body_.begin(body_.newLabel());
    constructsLeft_ = 2;
    loop({});
    if (isOpen()) leaveFunction();
  }

  void statements() {
    while (random_.percent(40)) code_.statement();
  }

  void sequence(const Scope& scope) {
    for (uint32_t left = random_.below(4); left > 0 && isOpen(); --left) {
      if (constructsLeft_ > 0 && scope.depth < kDeepest && random_.percent(55)) {
        --constructsLeft_;
        construct(scope);
      } else if (scope.end != Label::None && random_.percent(25)) {
        exitIf(scope, code_.condition());
      } else {
        code_.statement();
      }
    }
  }

  void construct(const Scope& scope) {
    switch (random_.below(10)) {
    case 0:
    case 1: return multiway(scope, code_.selector());
    case 2: return match(scope, code_.option(), {});
    case 3:
    case 4:
    case 5: return loop(scope);
    case 6: return rustLoop(scope);
    default: return selection(scope, code_.condition());
    }
  }

  /// Ends the open block with a way out of the scope.
  void finish(const Scope& scope) {
    if (!isOpen()) return;
    const std::vector<Label> exits = scope.exits();
    const uint32_t choice = random_.below(100);
    if (choice < 7 && !scope.isInContinueConstruct) return leaveFunction();
    if (choice >= 35) return body_.branch(scope.end);
    const Label exit = random_.pick(exits);
    if (choice < 25) return body_.branch(exit);
    const Label other = random_.pick(exits);
    branchEitherWay(exit, other, code_.condition());
  }

  void arm(Label label, const Scope& scope) {
    enter(label);
    sequence(scope);
    finish(scope);
  }

  void join(Label merge, const Scope& scope) {
    enter(merge);
    if (!body_.isEntered(merge)) {
      if (!scope.isInContinueConstruct && random_.percent(60)) body_.end({"OpUnreachable"});
    } else if (scope.depth < kDeepest && random_.percent(25)) {
      branchOnPhi(scope);
    }
  }

  /// What jump threading looks for.
  void branchOnPhi(const Scope& scope) {
    const auto kind = static_cast<Kind>(random_.below(3));
    const Id phi = body_.addPhi(kind);
    if (kind == Kind::Option) return match(scope, phi, {});
    if (kind == Kind::Number) return multiway(scope, phi);
    scope.end != Label::None&& random_.percent(40) ? exitIf(scope, phi) : selection(scope, phi);
  }

  void exitIf(const Scope& scope, const Id& condition) {
    const Label rest = body_.newLabel();
    branchEitherWay(random_.pick(scope.exits()), rest, condition);
    enter(rest);
  }

  void declareSelection(Label merge) {
    constexpr const char* kControls[] = {"Flatten", "DontFlatten"};
    body_.write({"OpSelectionMerge", body_(merge), random_.percent(90) ? "None" : random_.pick(kControls)});
  }

  void selection(const Scope& scope, const Id& condition) {
    const Label merge = body_.newLabel();
    const Scope inner = scope.inside(merge);
    const Label first = body_.newLabel();
    const Label second = body_.newLabel();
    const Label one = random_.percent(85) ? first : random_.pick(inner.exits());
    Label other = random_.percent(50) ? second : random_.percent(70) ? merge : random_.pick(inner.exits());
    if (one == other) other = second;
    declareSelection(merge);
    branchEitherWay(one, other, condition);
    for (const Label label : {first, second}) {
      if (body_.isEntered(label)) arm(label, inner);
    }
    join(merge, scope);
  }

  void multiway(const Scope& scope, const Id& selector) {
    const Label merge = body_.newLabel();
    std::vector<Label> cases(random_.between(1, 4));
    for (Label& label : cases) label = body_.newLabel();
    const Label fallback = random_.percent(cases.size() == 1 ? 20 : 40) ? merge : random_.pick(cases);
    std::string list;
    uint32_t value = 0;
    const auto addCase = [&](Label label) {
      list.append(std::to_string(value++)).append(" ").append(body_(label)) += ' ';
    };
    for (const Label label : cases) {
      if (label != fallback || random_.percent(20)) addCase(label);
      if (label != fallback && random_.percent(15)) addCase(label);
    }
    std::vector<Label> targets = cases;
    targets.push_back(random_.percent(15) ? merge : fallback);
    if (targets.back() != fallback) addCase(merge);
    targets.push_back(fallback);
    declareSelection(merge);
    body_.end({"OpSwitch", selector, body_(fallback), list}, targets);
    for (size_t i = 0; i < cases.size(); ++i) {
      Scope inner = scope.inside(i + 1 < cases.size() && random_.percent(30) ? cases[i + 1] : merge);
      inner.switchMerge = merge;
      arm(cases[i], inner);
    }
    join(merge, scope);
  }

  /// Branches on the tag of an Option. In a loop, the variable `again` is told whether it held a number.
  void match(const Scope& scope, const Id& option, const Id& again) {
    const Label merge = body_.newLabel();
    const Label some = body_.newLabel();
    const Label none = body_.newLabel();
    Scope inner = scope.inside(merge);
    const Id tag = body_.compute({"OpCompositeExtract %u32", option, "0"});
    if (scope.isInContinueConstruct || random_.percent(40)) {
      const Id isSome = body_.compute({"OpIEqual %bool", tag, "%c1"});
      declareSelection(merge);
      body_.branchIf(isSome, some, none);
    } else {
      const Label impossible = body_.newLabel();
      declareSelection(merge);
      body_.end({"OpSwitch", tag, body_(impossible), "0", body_(none), "1", body_(some)}, {none, some, impossible});
      body_.begin(impossible);
      body_.end({"OpUnreachable"});
      inner.switchMerge = merge;
    }
    if (again.empty()) {
      arm(none, inner);
    } else {
      body_.begin(none);
      body_.write({"OpStore", again, "%false"});
      body_.branch(random_.percent(70) ? merge : scope.loopMerge);
    }
    body_.begin(some);
    body_.offer(Kind::Number, body_.compute({"OpCompositeExtract %u32", option, "1"}));
    if (!again.empty()) body_.write({"OpStore", again, "%true"});
    sequence(inner);
    finish(inner);
    join(merge, scope);
  }

  /// A merge block, a case or a continue target may itself be the header.
  Label beginHeader(bool mayShare) {
    if (mayShare && body_.isBare() && body_.isEntered(body_.current()) && random_.percent(60)) return body_.current();
    const Label header = body_.newLabel();
    body_.branch(header);
    enter(header);
    return header;
  }

  void declareLoop(Label merge, Label continueTarget) {
    constexpr const char* kControls[] = {"None", "None", "None", "Unroll", "Unroll", "DontUnroll"};
    body_.write({"OpLoopMerge", body_(merge), body_(continueTarget), random_.pick(kControls)});
  }

  struct Counter {
    Id value;
    Id next;
    Id limit;
  };

  void testCounter(const Counter& counter, Label stay, Label merge, Label declaredContinue = Label::None) {
    const bool staysIfTrue = random_.percent(60);
    const Id test = body_.compute({staysIfTrue ? "OpULessThan" : "OpSGreaterThanEqual", "%bool",
                                   random_.percent(70) ? counter.value : counter.next, counter.limit});
    body_.offer(Kind::Truth, test);
    if (declaredContinue != Label::None) declareLoop(merge, declaredContinue);
    staysIfTrue ? body_.branchIf(test, stay, merge) : body_.branchIf(test, merge, stay);
  }

  void loop(const Scope& scope) {
    enum Test : uint8_t { InHeader, InBody, InLatch, Never };
    const bool isOneBlock = random_.percent(15);
    const Id limit = body_.isBare() || random_.percent(50) ? Body::constant(random_.below(4)) : code_.selector();
    const Label header = beginHeader(!isOneBlock || !scope.isInContinueConstruct);
    const Label merge = body_.newLabel();
    const Label continueTarget = isOneBlock ? header : body_.newLabel();
    const auto test = static_cast<Test>(random_.between(isOneBlock ? InLatch : InHeader, Never));
    Counter counter{{}, body_.newId(), limit};
    counter.value = body_.addPhi(Kind::Number, Body::constant(random_.below(2)), counter.next);
    body_.write({counter.next, "= OpIAdd %u32", counter.value, Body::constant(random_.between(1, 2))});
    statements();

    if (!isOneBlock) {
      const Label first = random_.percent(90) ? body_.newLabel() : continueTarget;
      if (test == InHeader || (test == InBody && first == continueTarget)) {
        testCounter(counter, first, merge, continueTarget);
      } else if (test == InBody || random_.percent(60)) {
        declareLoop(merge, continueTarget);
        body_.branch(first);
      } else {
        const Id condition = code_.condition();
        declareLoop(merge, continueTarget);
        branchEitherWay(first, random_.percent(50) ? merge : continueTarget, condition);
      }
      if (first != continueTarget) {
        Label rest = first;
        if (test == InBody) {
          enter(first);
          statements();
          rest = body_.newLabel();
          testCounter(counter, rest, merge);
        }
        arm(rest, scope.insideLoop(merge, continueTarget));
      }
      enter(continueTarget);
      if (random_.percent(50)) sequence(scope.insideContinueConstruct());
    }

    const Label latch = body_.current();
    if (test == InLatch) {
      testCounter(counter, header, merge, isOneBlock ? header : Label::None);
    } else if (test == Never) {
      if (isOneBlock) declareLoop(merge, header);
      random_.percent(50) ? body_.branchIf("%false", header, merge) : body_.branchIf("%true", merge, header);
    } else if (random_.percent(25)) {
      branchEitherWay(header, merge, code_.condition());
    } else {
      body_.branch(header);
    }
    body_.closeLoop(header, latch);
    join(merge, scope);
  }

  void rustLoop(const Scope& scope) {
    const Id range = body_.addVariable("%Range_local");
    const Id item = body_.addVariable("%Option_local");
    const Id again = body_.addVariable("%bool_local");
    const Id start = Body::constant(random_.below(2));
    body_.write({"OpStore", range, body_.compute({"OpCompositeConstruct %Range", start, code_.selector(), "%false"})});
    const Label header = beginHeader(false);
    const Label merge = body_.newLabel();
    const Label continueTarget = body_.newLabel();
    const Label first = body_.newLabel();
    declareLoop(merge, continueTarget);
    body_.branch(first);
    body_.begin(first);
    code_.rangeNext(range, item);
    match(scope.insideLoop(merge, continueTarget), body_.compute({"OpLoad %Option", item}), again);
    if (isOpen()) body_.branch(continueTarget);
    body_.begin(continueTarget);
    body_.branchIf(body_.compute({"OpLoad %bool", again}), header, merge);
    body_.closeLoop(header, continueTarget);
    join(merge, scope);
  }

  Random& random_;
  std::string name_;
  Kind result_;
  bool needsDistinctTargets_;
  Body body_;
  Operations code_;
  uint32_t constructsLeft_;
};

}  // namespace

std::string writeFunction(Random& random, uint32_t number, bool needsDistinctTargets) {
  return FlowWriter(random, number, needsDistinctTargets).run();
}

}  // namespace spvopt::fuzz
