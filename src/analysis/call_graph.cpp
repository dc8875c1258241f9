#include "analysis/call_graph.hpp"

#include "ir/opcodes.hpp"

namespace spvopt {

bool isExported(const Instruction& global) {
  const Annotation* linkage = global.findDecoration(Decoration::LinkageAttributes);
  return linkage && LinkageType{linkage->arguments().back().word()} != LinkageType::Import;
}

CallGraph::CallGraph(const Module& module) : nodes_(module) {
  for (const Section section : {Section::EntryPoints, Section::Globals, Section::Trailing}) {
    for (const Instruction* instruction : module.section(section)) {
      if (instruction->isDebug()) continue;
      for (Instruction* value : instruction->values()) {
        if (value->is(Op::Function)) visitRoot(value->asFunction());
      }
    }
  }
  for (Function* function : module.functions()) {
    if (isExported(*function)) visitRoot(function);
  }
}

void CallGraph::visitRoot(Function* root) {
  struct Step {
    Function* function;
    bool finishes;
  };
  nodes_[root].isRoot = true;
  std::vector<Step> steps{{root, false}};
  while (!steps.empty()) {
    const auto [function, finishes] = steps.back();
    steps.pop_back();
    const State state = nodes_[function].state;
    if (finishes) {
      nodes_[function].state = State::Done;
      bottomUp_.push_back(function);
    }
    if (state != State::Unseen) continue;
    nodes_[function].state = State::Open;
    steps.push_back({function, true});
    for (const Block* block : function->blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (!mayTakeAddress(instruction->op())) continue;
        for (Instruction* value : instruction->values()) {
          if (!value->is(Op::Function)) continue;
          Node& named = nodes_[value];
          if (instruction->is(Op::FunctionCall)) {
            ++named.callCount;
          } else {
            named.isRoot = true;
          }
          if (named.state == State::Open) named.isRecursive = true;
          if (named.state == State::Unseen) steps.push_back({value->asFunction(), false});
        }
      }
    }
  }
}

}  // namespace spvopt
