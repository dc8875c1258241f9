#pragma once

#include "analysis/pointer_path.hpp"
#include "analysis/value_ranges.hpp"
#include "binary/reader.hpp"
#include "support/modules.hpp"

namespace spvopt::test {

/// A kernel of 16 x 4 invocations in SSA form, with its stores to `a` in the order of the source.
struct IndexedStores {
  explicit IndexedStores(const std::string& body)
      : module(readModule(optimized(compileGlsl("#version 450\n"
                                                "layout(local_size_x = 16, local_size_y = 4) in;\n"
                                                "layout(binding = 0) buffer A { uint a[]; };\n"
                                                "layout(push_constant) uniform P { uint n, m; } p;\n"
                                                "void main() { uint n = p.n, m = p.m; " +
                                                body + " }"),
                                    "--mem2reg"))),
        function(**module->functions().begin()),
        indices(function, workgroupSizeOf(function)),
        ranges(function, indices) {
    for (Block* block : controlFlowOf(function)->layout()) {
      for (Instruction* instruction : block->instructions()) {
        if (instruction->is(Op::Store)) stores.push_back(instruction);
      }
    }
  }

  PointerPath path(std::size_t store) const { return PointerPath(stores.at(store)->operand(0)); }
  Instruction* index(std::size_t store) const { return path(store).indices().back(); }

  std::unique_ptr<Module> module;
  Function& function;
  AffineIndices indices;
  ValueRanges ranges;
  std::vector<Instruction*> stores;
};

}  // namespace spvopt::test
