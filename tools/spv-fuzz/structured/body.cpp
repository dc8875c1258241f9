#include "spv-fuzz/structured/body.hpp"

#include <algorithm>

namespace spvopt::fuzz {

Id typeOf(Kind kind) {
  constexpr const char* kTypes[] = {"%u32", "%bool", "%Option"};
  return kTypes[static_cast<size_t>(kind)];
}

Label Body::newLabel() {
  blocks_.emplace_back();
  return static_cast<Label>(blocks_.size() - 1);
}

Label Body::commonDominator(Label a, Label b) const {
  while (a != b) {
    Label& deeper = at(a).depth > at(b).depth ? a : b;
    deeper = at(deeper).dominator;
  }
  return a;
}

void Body::begin(Label label) {
  Block& block = at(label);
  for (const Label source : block.sources) {
    if (at(source).depth == 0) continue;
    block.dominator = block.dominator == Label::None ? source : commonDominator(block.dominator, source);
  }
  if (order_.empty() || block.dominator != Label::None) block.depth = at(block.dominator).depth + 1;
  order_.push_back(label);
  current_ = label;
}

void Body::end(Words terminator, const std::vector<Label>& targets) {
  write(terminator);
  for (const Label target : targets) {
    std::vector<Label>& sources = at(target).sources;
    if (std::ranges::count(sources, current_) == 0) sources.push_back(current_);
  }
  current_ = Label::None;
}

Id Body::addVariable(const Id& pointerType, const Id& initializer) {
  Id result = newId();
  variables_ += " " + result + " = OpVariable " + pointerType + " Function " + initializer + '\n';
  return result;
}

void Body::write(Words words) {
  std::string& code = at(current_).code;
  for (const std::string& word : words) code.append(" ").append(word);
  code += '\n';
}

Id Body::compute(Words words) {
  Id result = newId();
  at(current_).code.append(" ").append(result).append(" =");
  write(words);
  return result;
}

Id Body::offer(Kind kind, const Id& value) {
  at(current_).values.push_back({kind, value});
  return value;
}

Id Body::pickConstant(Kind kind) {
  switch (kind) {
  case Kind::Number: return constant(random_.below(random_.percent(70) ? 3 : kConstants));
  case Kind::Truth: return random_.percent(50) ? "%true" : "%false";
  case Kind::Option: return random_.percent(50) ? "%none" : "%some";
  default: return {};
  }
}

Id Body::pickAt(Kind kind, Label label) {
  const Id* found = nullptr;
  for (; label != Label::None; label = at(label).dominator) {
    const std::vector<Value>& values = at(label).values;
    for (auto value = values.rbegin(); value != values.rend(); ++value) {
      if (value->kind != kind) continue;
      found = &value->id;
      if (random_.percent(40)) return *found;
    }
  }
  return found ? *found : pickConstant(kind);
}

std::string Body::phiEntry(Kind kind, const Id& given, Label source) {
  Id value = given;
  if (value.empty()) value = random_.percent(60) ? pickConstant(kind) : pickAt(kind, source);
  return " " + value + " " + (*this)(source);
}

Id Body::addPhi(Kind kind, const Id& onEntry, const Id& onBackEdge) {
  Id result = newId();
  std::string text = " " + result + " = OpPhi " + typeOf(kind);
  for (const Label source : at(current_).sources) text += phiEntry(kind, onEntry, source);
  at(current_).phis.push_back({kind, text, onBackEdge});
  return offer(kind, result);
}

void Body::closeLoop(Label header, Label latch) {
  for (Phi& phi : at(header).phis) phi.text += phiEntry(phi.kind, phi.onBackEdge, latch);
}

std::string Body::text() const {
  std::string text;
  for (const Label label : order_) {
    text.append((*this)(label)).append(" = OpLabel\n");
    if (label == order_.front()) text += variables_;
    for (const Phi& phi : at(label).phis) text.append(phi.text) += '\n';
    text += at(label).code;
  }
  return text;
}

}  // namespace spvopt::fuzz
