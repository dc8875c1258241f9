#!/usr/bin/env python3
"""generate_capabilities.py GRAMMAR_DIR OUT_FILE: list what in a module may need each capability that can be removed.

The tables are those of src/edit/capabilities.cpp. Names that the installed headers lack are left out.
"""
from __future__ import annotations

import json
import pathlib
import sys
from collections import defaultdict

Feature = tuple[str, int]  # A kind of operand, or one of the kinds in UNLISTED_NEEDS, and its value.

# Every use of these capabilities shows in the grammar or in UNLISTED_NEEDS. Others, such as VariablePointers, also
# permit code that looks ordinary, and so are never removed.
REMOVABLE = """
    Geometry GeometryPointSize GeometryStreams Tessellation TessellationPointSize TransformFeedback
    MeshShadingEXT MeshShadingNV RayTracingKHR RayTracingNV RayQueryKHR
    RayTracingPositionFetchKHR RayQueryPositionFetchKHR
    ClipDistance CullDistance DrawParameters MultiView MultiViewport
    ShaderLayer ShaderViewportIndex ShaderViewportIndexLayerEXT
    SampleRateShading InterpolationFunction DerivativeControl DemoteToHelperInvocation StencilExportEXT
    FragmentBarycentricKHR FragmentShadingRateKHR FragmentFullyCoveredEXT FragmentDensityEXT SampleMaskPostDepthCoverage
    FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT FragmentShaderShadingRateInterlockEXT
    ComputeDerivativeGroupQuadsNV ComputeDerivativeGroupLinearNV
    DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    Int8 Int16 Int64 Float16 Float64 Int64Atomics Int64ImageEXT
    StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
    StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
    AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT
    AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT
    GroupNonUniform GroupNonUniformVote GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformShuffleRelative
    GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformQuad GroupNonUniformRotateKHR
    CooperativeMatrixKHR CooperativeMatrixNV ShaderClockKHR
    ImageQuery ImageGatherExtended MinLod SparseResidency InputAttachment Sampled1D Image1D SampledBuffer ImageBuffer
    SampledCubeArray ImageCubeArray
    StorageImageExtendedFormats StorageImageReadWithoutFormat StorageImageWriteWithoutFormat
    ShaderNonUniform RuntimeDescriptorArray UniformBufferArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
    SampledImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexing
""".split()

OPERAND_KINDS = ["ExecutionModel", "ExecutionMode", "StorageClass", "Decoration", "BuiltIn", "Dim", "ImageFormat",
                 "ImageOperands", "Scope"]

STORAGE_8 = "StorageBuffer8BitAccess StoragePushConstant8"
STORAGE_16 = "StorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16"
# The needs that only the prose of the specifications states.
UNLISTED_NEEDS = {
    ("IntWidth", "8"): f"Int8 {STORAGE_8}",
    ("IntWidth", "16"): f"Int16 {STORAGE_16}",
    ("IntWidth", "64"): "Int64 Int64ImageEXT",
    ("FloatWidth", "8"): STORAGE_8,
    ("FloatWidth", "16"): f"Float16 {STORAGE_16}",
    ("FloatWidth", "64"): "Float64",
    ("ExecutionModel", "Fragment"): "InterpolationFunction",
    ("Scope", "Subgroup"): "GroupNonUniform",
    ("Dim", "Cube"): "SampledCubeArray",
    ("Op", "OpImageRead"): "StorageImageReadWithoutFormat",
    ("Op", "OpImageSparseRead"): "StorageImageReadWithoutFormat",
    ("Op", "OpImageWrite"): "StorageImageWriteWithoutFormat",
    ("Op", "OpTypeRuntimeArray"): "RuntimeDescriptorArray",
    # With a descriptor heap, an index may be non-uniform without the decoration.
    ("Capability", "DescriptorHeapEXT"):
        "UniformBufferArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing "
        "SampledImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexing",
    # The instructions of these two take a group operation, which has capabilities of its own.
    ("Capability", "Groups"): "GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformClustered",
    ("Capability", "GroupUniformArithmeticKHR"):
        "GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformClustered",
}


class Grammar:
    def __init__(self, path: pathlib.Path) -> None:
        core = json.loads(path.read_text(encoding="utf-8"))
        self.values: dict[tuple[str, str], int] = {}
        self.listed: dict[Feature, set[str]] = defaultdict(set)
        self.extensions: set[tuple[int, str]] = set()
        entries = [("Op", entry["opname"], entry["opcode"], entry) for entry in core["instructions"]]
        entries += [(kind["kind"], entry["enumerant"], int(str(entry["value"]), 0), entry)
                    for kind in core["operand_kinds"] if kind["kind"] in [*OPERAND_KINDS, "Capability"]
                    for entry in kind["enumerants"]]
        for kind, name, value, entry in entries:
            self.values.update({(kind, alias): value for alias in [name, *entry.get("aliases", [])]})
            self.listed[kind, value].update(entry.get("capabilities", []))
            if kind == "Capability":
                self.extensions.update((value, extension) for extension in entry.get("extensions", []))
        for (kind, name), needs in UNLISTED_NEEDS.items():
            if name.isdigit() or (kind, name) in self.values:
                self.listed[kind, int(name) if name.isdigit() else self.values[kind, name]].update(needs.split())

    def capabilities(self, names: set[str]) -> set[int]:
        return {self.values["Capability", name] for name in names if ("Capability", name) in self.values}

    def implied(self, capability: int) -> set[int]:
        """The capability and all that it declares implicitly."""
        direct = self.capabilities(self.listed["Capability", capability])
        return {capability}.union(*map(self.implied, direct))


def needs(grammar: Grammar, removable: set[int]) -> list[tuple[str, int, int]]:
    """A feature keeps each capability that enables it, also through another. Shader is declared anew if need be."""
    enables = {capability: grammar.implied(capability) - grammar.capabilities({"Shader", "Matrix"})
               for capability in removable}
    rows = []
    for (kind, value), names in sorted(grammar.listed.items()):
        if kind == "Capability":
            kept = (grammar.implied(value) - {value}) & removable
        else:
            listed = grammar.capabilities(names)
            kept = {capability for capability in removable if enables[capability] & listed}
        rows += [(kind, value, capability) for capability in sorted(kept)]
    return rows


def main() -> None:
    source, out = map(pathlib.Path, sys.argv[1:])
    grammar = Grammar(source / "spirv.core.grammar.json")
    removable = grammar.capabilities(set(REMOVABLE))
    arrays = [
        ("Capability", "kRemovable", [f"Capability{{{value}}}" for value in sorted(removable)]),
        ("Need", "kNeeds", [f"{{{{FeatureKind::{kind}, {value}}}, Capability{{{capability}}}}}"
                            for kind, value, capability in needs(grammar, removable)]),
        ("CapabilityExtension", "kExtensions",
         [f'{{Capability{{{value}}}, "{name}"}}' for value, name in sorted(grammar.extensions)]),
    ]
    text = "// Generated from the SPIR-V grammar.\n"
    for element, name, rows in arrays:
        text += f"constexpr {element} {name}[] = {{\n" + ",\n".join(rows) + "};\n"
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(text)


if __name__ == "__main__":
    main()
