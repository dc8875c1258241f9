#include "driver/spirv_opt_flags.hpp"

namespace spvopt {
namespace {

constexpr std::string_view kForwarded;

constexpr SpirvOptFlag kSpirvOptFlags[] = {
    {"--convert-local-access-chains", "--mem2reg"},
    {"--eliminate-dead-code-aggressive", "--dce"},
    {"--eliminate-dead-const", "--remove-dead-globals"},
    {"--eliminate-dead-functions", "--remove-dead-globals"},
    {"--eliminate-dead-variables", "--remove-dead-globals"},
    {"--eliminate-local-multi-store", "--mem2reg"},
    {"--eliminate-local-single-block", "--mem2reg"},
    {"--eliminate-local-single-store", "--mem2reg"},
    {"--ssa-rewrite", "--mem2reg"},

    {"--amd-ext-to-khr", kForwarded},
    {"--canonicalize-ids", kForwarded},
    {"--code-sink", kForwarded},
    {"--convert-relaxed-to-half", kForwarded},
    {"--convert-to-sampled-image", kForwarded, FlagValue::Required},
    {"--descriptor-array-scalar-replacement", kForwarded},
    {"--descriptor-composite-scalar-replacement", kForwarded},
    {"--descriptor-scalar-replacement", kForwarded},
    {"--eliminate-dead-input-components", kForwarded},
    {"--eliminate-dead-members", kForwarded},
    {"--fix-func-call-param", kForwarded},
    {"--fix-opextinst-opcodes", kForwarded},
    {"--fix-storage-class", kForwarded},
    {"--flatten-decorations", kForwarded},
    {"--graphics-robust-access", kForwarded},
    {"--inline-entry-points-opaque", kForwarded},
    {"--interface-variable-scalar-replacement", kForwarded},
    {"--interpolate-fixup", kForwarded},
    {"--legalize-hlsl", kForwarded},
    {"--legalize-multidim-array", kForwarded},
    {"--loop-fission", kForwarded, FlagValue::Required},
    {"--loop-fusion", kForwarded, FlagValue::Required},
    {"--loop-invariant-code-motion", kForwarded},
    {"--loop-peeling", kForwarded},
    {"--loop-peeling-threshold", kForwarded, FlagValue::Required},
    {"--loop-unroll-partial", kForwarded, FlagValue::Required},
    {"--loop-unswitch", kForwarded},
    {"--merge-return", kForwarded},
    {"--modify-maximal-reconvergence", kForwarded, FlagValue::Required},
    {"--relax-float-ops", kForwarded},
    {"--remove-dont-inline", kForwarded},
    {"--remove-duplicates", kForwarded},
    {"--replace-desc-array-access-using-var-index", kForwarded},
    {"--replace-invalid-opcode", kForwarded},
    {"--resolve-binding-conflicts", kForwarded},
    {"--split-combined-image-sampler", kForwarded},
    {"--spread-volatile-semantics", kForwarded},
    {"--strength-reduction", kForwarded},
    {"--strip-debug", kForwarded},
    {"--struct-packing", kForwarded, FlagValue::Required},
    {"--switch-descriptorset", kForwarded, FlagValue::Required},
    {"--trim-capabilities", kForwarded},
    {"--unify-const", kForwarded},
    {"--upgrade-memory-model", kForwarded},
    {"--workaround-1209", kForwarded},
    {"--wrap-opkill", kForwarded},
};

}  // namespace

std::span<const SpirvOptFlag> spirvOptFlags() { return kSpirvOptFlags; }

}  // namespace spvopt
