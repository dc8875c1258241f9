#include "analysis/memory_order.hpp"

#include "analysis/post_dominators.hpp"
#include "support/assembled_module.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr const char* kLayout = R"(
  OpDecorate %Array ArrayStride 4
  OpDecorate %Data Block
  OpMemberDecorate %Data 0 Offset 0
)";

constexpr const char* kGlobals = R"(
  %buffer_semantics = OpConstant %uint 0x48
  %shared_semantics = OpConstant %uint 0x108
  %Array = OpTypeRuntimeArray %uint
  %Data = OpTypeStruct %Array
  %ptr_Data = OpTypePointer StorageBuffer %Data
  %ptr_buffer = OpTypePointer StorageBuffer %uint
  %ptr_private = OpTypePointer Private %uint
  %a = OpVariable %ptr_Data StorageBuffer
  %b = OpVariable %ptr_Data StorageBuffer
  %private = OpVariable %ptr_private Private
  %quiet = OpFunction %void None %fn
  %quiet_entry = OpLabel
  OpStore %private %u1
  OpReturn
  OpFunctionEnd
  %noisy = OpFunction %void None %fn
  %noisy_entry = OpLabel
  %noisy_b = OpAccessChain %ptr_buffer %b %u0 %u0
  OpStore %noisy_b %u1
  OpReturn
  OpFunctionEnd
)";

/// A function that loads a[0] as %first and as %second, with other code between the two and after them.
struct TwoLoads {
  explicit TwoLoads(const std::string& between, const std::string& after = "")
      : code({kLayout, kGlobals,
              "%a0 = OpAccessChain %ptr_buffer %a %u0 %u0\n%a1 = OpAccessChain %ptr_buffer %a %u0 %u1\n"
              "%b0 = OpAccessChain %ptr_buffer %b %u0 %u0\n%first = OpLoad %uint %a0\n" +
                  between + "\n%second = OpLoad %uint %a0\n" + after}) {}

  bool isWrittenBetween(const char* pointer) const {
    return order.mayWriteBetween(PointerPath(code[pointer]), code["first"], code["second"]);
  }
  MemoryOrder::Interval second() const { return {order.timeOf(code["second"]), order.timeOf(code["second"])}; }
  /// Whether the workgroup may write %a before the second load, with no barrier to order the two.
  bool hasUnorderedWrite() const {
    return order.mayWrite(code["a"], order.withUnorderedPast(code["second"], second()));
  }
  std::string synchronization() const {
    const char* text = order.describeSynchronization(*code["first"]->next());
    return text ? text : "";
  }

  AssembledModule code;
  Aliasing aliasing{code.main(), false};
  MemoryOrder order{code.main(), aliasing};
};

constexpr const char* kLoopStart = "OpBranch %loop\n%loop = OpLabel\n";
constexpr const char* kLoopEnd =
    "\nOpLoopMerge %done %loop None\nOpBranchConditional %unknown %loop %done\n%done = OpLabel";

TEST_CASE("an invocation sees only the writes that may touch its element", "[analysis]") {
  CHECK(TwoLoads("OpStore %a0 %u1").isWrittenBetween("a0"));
  CHECK_FALSE(TwoLoads("OpStore %a1 %u1").isWrittenBetween("a0"));
  CHECK_FALSE(TwoLoads("OpStore %b0 %u1").isWrittenBetween("a0"));
  CHECK_FALSE(TwoLoads("", "OpStore %a0 %u1").isWrittenBetween("a0"));
  const std::string either = "%either = OpSelect %ptr_buffer %unknown %a1 %b0\nOpStore %either %u1";
  CHECK(TwoLoads(either).isWrittenBetween("a0"));
  CHECK_FALSE(TwoLoads(either).isWrittenBetween("private"));
}

TEST_CASE("the rest of a loop runs before its next trip", "[analysis]") {
  const TwoLoads loop(kLoopStart, std::string("OpStore %a0 %u1") + kLoopEnd);
  CHECK(loop.isWrittenBetween("a0"));
  const Instruction* store = loop.code["second"]->next();
  CHECK(loop.order.mayReadAfter(PointerPath(loop.code["a0"]), store));
  CHECK_FALSE(loop.order.mayReadAfter(PointerPath(loop.code["b0"]), store));
}

TEST_CASE("a search that meets too many writes of one variable gives up", "[analysis]") {
  std::string stores;
  for (int i = 0; i < 100; ++i) stores += "OpStore %a1 %u1\n";
  const TwoLoads crowded(stores);
  CHECK(crowded.isWrittenBetween("a0"));
  CHECK_FALSE(crowded.isWrittenBetween("b0"));
  CHECK(crowded.order.countAccesses(crowded.code["a"], {}) == 102);
}

TEST_CASE("any barrier parts one invocation's accesses, but only one on buffers lets in writes", "[analysis]") {
  const TwoLoads onShared("OpControlBarrier %u2 %u2 %shared_semantics");
  CHECK(onShared.isWrittenBetween("a0"));
  CHECK_FALSE(onShared.isWrittenBetween("private"));
  CHECK_FALSE(onShared.order.mayWrite(onShared.code["a"], {}));
  const TwoLoads onBuffers("OpControlBarrier %u2 %u2 %buffer_semantics");
  CHECK(onBuffers.order.mayWrite(onBuffers.code["a"], {}));
}

TEST_CASE("a barrier orders the workgroup's writes only with the right scope and semantics", "[analysis]") {
  const auto ordersStore = [](const std::string& code) {
    return !TwoLoads("OpStore %a1 %u1\n" + code).hasUnorderedWrite();
  };
  const std::string fence = "OpMemoryBarrier %u1 %buffer_semantics\n";
  const std::string wait = "OpControlBarrier %u2 %u2 %shared_semantics\n";
  CHECK(ordersStore("OpControlBarrier %u2 %u2 %buffer_semantics"));
  CHECK(ordersStore(fence + wait));
  CHECK_FALSE(ordersStore(fence));
  CHECK_FALSE(ordersStore(wait));
  CHECK_FALSE(ordersStore(fence + "OpStore %a1 %u2\n" + wait));
  CHECK_FALSE(ordersStore("OpControlBarrier %u3 %u2 %buffer_semantics"));
  CHECK_FALSE(ordersStore("OpControlBarrier %u2 %u3 %buffer_semantics"));
}

TEST_CASE("barriers, atomics and calls that touch shared memory synchronize", "[analysis]") {
  CHECK(TwoLoads("OpMemoryBarrier %u1 %buffer_semantics").synchronization() == "a barrier");
  CHECK(TwoLoads("%old = OpAtomicIAdd %uint %b0 %u1 %u0 %u1").synchronization() == "an atomic operation");
  CHECK(TwoLoads("%call = OpFunctionCall %void %noisy").synchronization() == "a call with effects");
  CHECK(TwoLoads("%call = OpFunctionCall %void %quiet").synchronization().empty());
  CHECK(TwoLoads("OpStore %b0 %u1").synchronization().empty());
}

TEST_CASE("a block post-dominates those that cannot avoid it", "[analysis]") {
  const AssembledModule code({.body = std::string(R"(
    OpSelectionMerge %join None
    OpBranchConditional %unknown %arm %join
    %arm = OpLabel
    OpBranch %join
    %join = OpLabel
    )") + kLoopStart + kLoopEnd + R"(
    OpSelectionMerge %last None
    OpBranchConditional %unknown %early %last
    %early = OpLabel
    OpReturn
    %last = OpLabel
  )"});
  const PostDominators tree(code.main());
  const auto postDominates = [&](const char* a, const char* b) {
    return tree.postDominates(code.block(a), code.block(b));
  };
  CHECK(postDominates("arm", "arm"));
  CHECK(postDominates("join", "entry"));
  CHECK(postDominates("done", "arm"));
  CHECK_FALSE(postDominates("arm", "entry"));
  CHECK_FALSE(postDominates("entry", "join"));
  CHECK_FALSE(postDominates("last", "done"));
}

}  // namespace
}  // namespace spvopt::test
