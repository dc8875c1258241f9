// Liveness, reaching definitions and the call graph.
#include "analysis/call_graph.hpp"
#include "analysis/liveness.hpp"
#include "analysis/reaching_definitions.hpp"
#include "support/assembled_module.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr const char* kOutput = R"(
  %ptr_local = OpTypePointer Function %uint
  %ptr_shared = OpTypePointer Workgroup %uint
  %out = OpVariable %ptr_shared Workgroup
)";

/// A loop whose body holds an if and an else.
constexpr const char* kLoop = R"(
  OpBranch %header
  %header = OpLabel
  %i = OpPhi %uint %u0 %entry %next_i %latch
  %sum = OpPhi %uint %u0 %entry %next_sum %latch
  %goes_on = OpULessThan %bool %i %u3
  OpLoopMerge %exit %latch None
  OpBranchConditional %goes_on %body %exit
  %body = OpLabel
  %is_one = OpIEqual %bool %i %u1
  OpSelectionMerge %join None
  OpBranchConditional %is_one %then %else
  %then = OpLabel
  OpBranch %join
  %else = OpLabel
  OpBranch %join
  %join = OpLabel
  %step = OpPhi %uint %u1 %then %u2 %else
  OpBranch %latch
  %latch = OpLabel
  %next_sum = OpIAdd %uint %sum %step
  %next_i = OpIAdd %uint %i %u1
  OpBranch %header
  %exit = OpLabel
)";

TEST_CASE("a cycle of phis that no effect needs is dead, and so is the branch that feeds it", "[analysis]") {
  const AssembledModule code({.globals = kOutput, .body = std::string(kLoop) + "OpStore %out %i"});
  const Liveness needed(code.main(), Liveness::Branches::OnlyNeeded);
  CHECK(needed.isLive(code["next_i"]));
  CHECK(needed.isLive(code["goes_on"]));
  CHECK(needed.isConstructLive(code.block("header")));
  CHECK_FALSE(needed.isLive(code["sum"]));
  CHECK_FALSE(needed.isLive(code["is_one"]));
  CHECK_FALSE(needed.isConstructLive(code.block("body")));

  const Liveness all(code.main(), Liveness::Branches::AllLive);
  CHECK(all.isLive(code["is_one"]));
  CHECK(all.isConstructLive(code.block("body")));
  CHECK_FALSE(all.isLive(code["sum"]));
}

TEST_CASE("a live phi keeps the branch that chooses its value", "[analysis]") {
  const AssembledModule code({.globals = kOutput, .body = std::string(kLoop) + "OpStore %out %sum"});
  const Liveness liveness(code.main(), Liveness::Branches::OnlyNeeded);
  CHECK(liveness.isLive(code["step"]));
  CHECK(liveness.isLive(code["is_one"]));
  CHECK(liveness.isConstructLive(code.block("body")));
}

TEST_CASE("a loop that computes nothing live is dead", "[analysis]") {
  const AssembledModule code({.globals = kOutput, .body = std::string(kLoop) + "OpStore %out %u1"});
  const Liveness liveness(code.main(), Liveness::Branches::OnlyNeeded);
  CHECK_FALSE(liveness.isConstructLive(code.block("header")));
  CHECK_FALSE(liveness.isLive(code["goes_on"]));
}

TEST_CASE("the stores to a local are live only if it is read, or they are volatile", "[analysis]") {
  const AssembledModule code({.globals = kOutput, .body = R"(
    %read = OpVariable %ptr_local Function
    %unread = OpVariable %ptr_local Function
    %watched = OpVariable %ptr_local Function
    %a = OpIAdd %uint %u1 %u1
    OpStore %read %a
    %b = OpIAdd %uint %u1 %u2
    OpStore %read %b
    %c = OpIAdd %uint %u1 %u3
    OpStore %unread %c
    %dead_load = OpLoad %uint %unread
    %d = OpIAdd %uint %u2 %u2
    OpStore %watched %d Volatile
    %value = OpLoad %uint %read
    OpStore %out %value)"});
  const Liveness liveness(code.main(), Liveness::Branches::AllLive);
  CHECK(liveness.isLive(code["a"]));
  CHECK(liveness.isLive(code["b"]));
  CHECK_FALSE(liveness.isLive(code["c"]));
  CHECK_FALSE(liveness.isLive(code["unread"]));
  CHECK(liveness.isLive(code["d"]));
}

/// Solves one slot over kLoop, where `events` gives a block's reads and writes as a word such as "rw". Returns what
/// each read sees and then the inputs of each needed phi. A write is named by its block.
std::string reachingDefinitions(const std::map<std::string, std::string>& events) {
  using Definition = ReachingDefinitions::Definition;
  const AssembledModule code({.body = kLoop});
  ReachingDefinitions analysis(code.main());
  const ReachingDefinitions::Slot slot = analysis.addSlot();
  // The writes to a second slot must make no difference.
  const ReachingDefinitions::Slot otherSlot = analysis.addSlot();
  std::map<uint32_t, std::string> writers;
  std::vector<uint32_t> reads;
  for (Block* block : analysis.flow().dominatorOrder()) {
    analysis.noteWrite(otherSlot, block);
    if (!events.contains(block->name())) continue;
    for (const char event : events.at(block->name())) {
      if (event == 'r') reads.push_back(analysis.noteRead(slot, block));
      if (event == 'w') writers[analysis.noteWrite(slot, block)] = block->name();
    }
  }
  analysis.solve();

  const auto nameOf = [&](Definition definition) -> std::string {
    if (definition.kind == Definition::Phi) return "phi@" + analysis.phis()[definition.index].block->name();
    return definition.kind == Definition::Write ? writers.at(definition.index) : "initial";
  };
  std::string text = "reads";
  for (const uint32_t read : reads) text += " " + nameOf(analysis.definitionOf(read));
  for (const Block* block : code.main().blocks()) {
    for (const ReachingDefinitions::PhiSite& phi : analysis.phis()) {
      if (phi.block != block || !phi.isNeeded) continue;
      std::map<std::string, std::string> inputs;
      for (size_t i = 0; i < analysis.inputs(phi).size(); ++i)
        inputs[analysis.flow().predecessors(block)[i]->name()] = nameOf(analysis.inputs(phi)[i]);
      text += "; phi@" + block->name();
      for (const auto& [source, value] : inputs) text.append(" ").append(source).append(":").append(value);
    }
  }
  return text;
}

TEST_CASE("a read that one definition reaches needs no phi", "[analysis]") {
  CHECK(reachingDefinitions({{"exit", "rwr"}}) == "reads initial exit");
  CHECK(reachingDefinitions({{"entry", "w"}, {"join", "r"}}) == "reads entry");
  CHECK(reachingDefinitions({{"body", "w"}, {"then", "w"}, {"else", "r"}}) == "reads body");
}

TEST_CASE("phis stand on the iterated dominance frontier, as far as a read needs them", "[analysis]") {
  CHECK(reachingDefinitions({{"then", "w"}, {"else", "w"}, {"latch", "r"}}) ==
        "reads phi@join; phi@join else:else then:then");
  CHECK(reachingDefinitions({{"latch", "rw"}}) == "reads phi@header; phi@header entry:initial latch:latch");
  CHECK(reachingDefinitions({{"entry", "w"}, {"then", "w"}, {"exit", "r"}}) ==
        "reads phi@header; phi@header entry:entry latch:phi@join; phi@join else:phi@header then:then");
}

std::string callsTo(const std::string& caller, const std::vector<std::string>& callees) {
  std::string text;
  for (size_t i = 0; i < callees.size(); ++i)
    text += "%" + caller + std::to_string(i) + " = OpFunctionCall %void %" + callees[i] + "\n";
  return text;
}

std::string function(const std::string& name, const std::vector<std::string>& callees = {}) {
  return "%" + name + " = OpFunction %void None %fn %" + name + "_entry = OpLabel\n" + callsTo(name, callees) +
         "OpReturn OpFunctionEnd\n";
}

TEST_CASE("the call graph lists callees first, and counts only calls that can run", "[analysis]") {
  const AssembledModule code(
      {.globals = function("middle", {"leaf", "leaf"}) + function("leaf") + function("unused", {"leaf"}),
       .body = callsTo("main", {"middle", "leaf"})});
  const CallGraph graph(code.module());
  std::string order;
  for (const Function* listed : graph.bottomUp()) order += listed->name() + " ";
  CHECK(order == "leaf middle main ");
  CHECK(graph.callCount(code["leaf"]->asFunction()) == 3);
  CHECK(graph.isRoot(&code.main()));
  CHECK_FALSE(graph.isRoot(code["middle"]->asFunction()));
  CHECK_FALSE(graph.isRecursive(code["leaf"]->asFunction()));
}

TEST_CASE("an exported function is a root, and a cycle of calls closes at one function", "[analysis]") {
  const AssembledModule code(
      {.decorations = R"(OpDecorate %exported LinkageAttributes "exported" Export)",
       .globals = function("exported", {"even"}) + function("even", {"odd"}) + function("odd", {"even"})});
  const CallGraph graph(code.module());
  CHECK(graph.bottomUp().size() == 4);
  CHECK(graph.isRoot(code["exported"]->asFunction()));
  CHECK(graph.isRecursive(code["even"]->asFunction()));
  CHECK_FALSE(graph.isRecursive(code["exported"]->asFunction()));
}

}  // namespace
}  // namespace spvopt::test
