// What version 0.1.0 promised. These lists may grow, but nothing may leave them. tests/package.sh uses the CMake
// targets, and command_line_test.cpp the exit codes and the syntax of -Oconfig and @list files.
#include <algorithm>
#include <optional>
#include <type_traits>

#include "driver/flags/spirv_opt_flags.hpp"
#include "driver/sample.hpp"
#include "spvopt/spvopt.h"
#include "spvopt/spvopt.hpp"
#include "support/paths.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kReleasedFlags = R"(
-j2 --jobs=2 -S --report=report.json --stats --time-report --print-all --list-passes --version -h --help
-Oconfig=flags.cfg -O0 -O -Os --mem2reg --inline --simplify --propagate-constants --split-phis --simplify-cfg
--thread-branches --convert-ifs --unroll --dce --copy-to-workgroup --remove-dead-globals --split-aggregates
--forward-copies --narrow-loads --share-loads --eliminate-redundant-loads --eliminate-dead-stores --combine-stores
--remove-unread-stores --promote-outputs --promote-storage --narrow-variables --build-in-place --promote-in-loops
--strip-debug --strip-nonsemantic --compact-ids --set-spec-const-default-value=0:1 --freeze-spec-const
--fold-spec-const-op-composite --remove-unused-interface-variables --dead-lanes --narrow-vectors --gather-lanes
--vectorize --preserve-bindings --preserve-interface --preserve-spec-constants --assume-aliasing --no-assume-aliasing
--promote-bindings=0:1,0:2 --no-copy-to-workgroup --workgroup-capacity=8 --require-workgroup-copy
--workgroup-min-reuse=8 --workgroup-pad=0.5 --workgroup-row-align=8 --workgroup-row-skew=8 --remarks
--target-env=vulkan1.2 --validate-input --validate-after-all --skip-validation --max-id-bound=1000
--before-hlsl-legalization --relax-logical-pointer --relax-struct-store --relax-block-layout
--uniform-buffer-standard-layout --scalar-block-layout --workgroup-scalar-block-layout --skip-block-layout
--allow-localsizeid --max-struct-members=1000 --max-struct-depth=1000 --max-local-variables=1000
--max-global-variables=1000 --max-switch-branches=1000 --max-function-args=1000 --max-control-flow-nesting-depth=1000
--max-access-chain-indexes=1000 --ccp --cfg-cleanup --combine-access-chains --convert-local-access-chains
--copy-propagate-arrays --eliminate-dead-branches --eliminate-dead-code-aggressive --eliminate-dead-const
--eliminate-dead-functions --eliminate-dead-inserts --eliminate-dead-variables --eliminate-insert-extract
--eliminate-local-multi-store --eliminate-local-single-block --eliminate-local-single-store --if-conversion
--inline-entry-points-exhaustive --inline-entry-points-opaque --local-redundancy-elimination --loop-unroll
--merge-blocks --private-to-local --reduce-load-size --redundancy-elimination --scalar-replacement
--simplify-instructions --ssa-rewrite --strip-reflect --vector-dce --amd-ext-to-khr --canonicalize-ids --code-sink
--convert-relaxed-to-half --convert-to-sampled-image=0:1 --descriptor-array-scalar-replacement
--descriptor-composite-scalar-replacement --descriptor-scalar-replacement --eliminate-dead-input-components
--eliminate-dead-members --fix-func-call-param --fix-opextinst-opcodes --fix-storage-class --flatten-decorations
--graphics-robust-access --interface-variable-scalar-replacement --interpolate-fixup --legalize-hlsl
--legalize-multidim-array --loop-fission=8 --loop-fusion=8 --loop-invariant-code-motion --loop-peeling
--loop-peeling-threshold=8 --loop-unroll-partial=8 --loop-unswitch --merge-return --modify-maximal-reconvergence=add
--relax-float-ops --remove-dont-inline --remove-duplicates --replace-desc-array-access-using-var-index
--replace-invalid-opcode --resolve-binding-conflicts --split-combined-image-sampler --spread-volatile-semantics
--strength-reduction --struct-packing=Data:std430 --switch-descriptorset=0:1 --trim-capabilities --unify-const
--upgrade-memory-model --workaround-1209 --wrap-opkill --scalar-replacement=8 --reduce-load-size=0.5
)";

/// An older SPIRV-Tools lacks some of the passes that these are forwarded to.
bool isForwarded(const std::string& flag) {
  const std::string name = flag.substr(0, flag.find('='));
  return std::ranges::any_of(spirvOptFlags(),
                             [&](const SpirvOptFlag& row) { return row.flag == name && row.ours.empty(); });
}

TEST_CASE_METHOD(SampleSandbox, "every released flag is still taken", "[release][cli]") {
  write("flags.cfg", "-Os");
  write("list", "in.spv");
  for (const std::string& flag : splitFlags(kReleasedFlags)) {
    succeed("spv-opt in.spv -o out.spv " + flag + (isForwarded(flag) ? " --version" : ""));
  }
  succeed("spv-opt in.spv --output=long.spv && spv-opt @list --out-dir=out && cmp long.spv out/in.spv");
}

TEST_CASE_METHOD(SampleSandbox, "version 1 of the report keeps its fields", "[release][cli]") {
  write("matmul.spv", asBytes(loadShader("workgroup/matmul_divisible.comp").input));
  const std::string unknownId = "--set-spec-const-default-value=99:1";
  CHECK(run("spv-opt matmul.spv invalid.spv " + unknownId + " -O --out-dir out --report=report.json").status == 1);
  write("check.py", R"(
import json
def check(value, **types):
    for name, kind in types.items():
        assert type(value[name]) is kind, name
report = json.load(open("report.json"))
check(report, version=int, tool_version=str, modules=list)
assert report["version"] == 1
good, bad = report["modules"]
check(good, input=str, output=str, ok=bool, before=dict, after=dict, passes=list, remarks=list, warnings=list)
check(bad, input=str, output=str, ok=bool, error=str)
assert good["ok"] and not bad["ok"] and "error" not in good and "before" not in bad
for size in good["before"], good["after"]:
    check(size, bytes=int, functions=int, blocks=int, instructions=int, local_variables=int, calls=int)
check(good["passes"][0], name=str, seconds=float, runs=int, changes=int)
check(good["remarks"][0], **{"pass": str, "place": str, "message": str})
assert type(good["warnings"][0]) is str
)");
  succeed("python3 check.py");
}

template <class Expected, class Actual>
constexpr bool is(const Actual& /*value*/) {
  return std::is_same_v<Expected, Actual>;
}

using promotion::Binding;
using promotion::Builder;
using promotion::Region;
using promotion::Storage;
using promotion::Value;
using Texts = std::vector<std::string>;
using Allocate = Value(Builder&, const Region&);
using Step = bool(Builder&, const Region&, Value);

static_assert(is<spvopt_result* (*)(const uint32_t*, size_t, const char* const*, size_t)>(&spvopt_optimize));
static_assert(is<const char* (*)(const spvopt_result*)>(&spvopt_result_error));
static_assert(is<const uint32_t* (*)(const spvopt_result*, size_t*)>(&spvopt_result_words));
static_assert(is<const char* (*)(const spvopt_result*, size_t)>(&spvopt_result_warning));
static_assert(is<const char* (*)(const spvopt_result*, size_t)>(&spvopt_result_remark));
static_assert(is<void (*)(spvopt_result*)>(&spvopt_result_destroy));
static_assert(is<const char* (*)()>(&spvopt_version));

static_assert(is<Result (*)(std::span<const uint32_t>, const Options&)>(&optimize));
static_assert(is<const char* (*)()>(&version));
static_assert(is<Allocate*>(&promotion::defaultAllocate));
static_assert(is<Step*>(&promotion::defaultCopyIn));
static_assert(is<Step*>(&promotion::defaultCopyOut));
static_assert(is<Step*>(&promotion::defaultRelease));
static_assert(Storage{0} == Storage::Local && Storage{1} == Storage::Workgroup);

static_assert(is<Value (Builder::*)()>(&Builder::uintType));
static_assert(is<Value (Builder::*)()>(&Builder::boolType));
static_assert(is<Value (Builder::*)(Value, uint32_t)>(&Builder::arrayType));
static_assert(is<Value (Builder::*)(Value, uint64_t)>(&Builder::constant));
static_assert(is<Value (Builder::*)(Storage, Value, std::string_view)>(&Builder::variable));
static_assert(is<Value (Builder::*)(std::string_view)>(&Builder::findVariable));
static_assert(is<Value (Builder::*)(Value, Value)>(&Builder::element));
static_assert(is<Value (Builder::*)(Value)>(&Builder::load));
static_assert(is<void (Builder::*)(Value, Value)>(&Builder::store));
static_assert(is<Value (Builder::*)(uint32_t, Value, const std::vector<Value>&)>(&Builder::emit));
static_assert(is<void (Builder::*)(Value, const std::function<void()>&)>(&Builder::ifThen));
static_assert(is<void (Builder::*)(const std::function<void(Value)>&)>(&Builder::forEachElement));
static_assert(is<void (Builder::*)(const std::function<void(Value, Value)>&)>(&Builder::forEachCopied));

// Designated initializers compile only while the fields keep their names and their order.
TEST_CASE("the released structs keep their fields", "[release]") {
  const promotion::Options callbacks{.bindings = {Binding{.set = 0, .binding = 1}},
                                     .allocate = promotion::defaultAllocate,
                                     .copyIn = promotion::defaultCopyIn,
                                     .copyOut = promotion::defaultCopyOut,
                                     .release = promotion::defaultRelease};
  const Result result = optimize(assembleText(kSample), {.flags = Texts{"-O"}, .promotion = callbacks});
  CHECK(result.words == optimize(assembleText(kSample)).words);
  CHECK_FALSE(Result{.words = Words(), .error = "failed", .warnings = Texts(), .remarks = Texts()});
  const Region region{.name = std::string(),
                      .binding = std::optional<Binding>(),
                      .storage = Storage::Local,
                      .elementType = Value{.handle = nullptr},
                      .shape = std::vector<uint32_t>(),
                      .elementCount = 1U,
                      .spare = Value()};
  CHECK_FALSE(region.spare);
}

}  // namespace
}  // namespace spvopt::test
