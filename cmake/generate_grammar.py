#!/usr/bin/env python3
"""generate_grammar.py GRAMMAR_DIR OUT_DIR: turn the JSON grammar of SPIRV-Headers into C++.

spirv.hpp holds the enumerations, and grammar_tables.inc the operand tables behind src/ir/grammar.hpp.
"""
from __future__ import annotations

import json
import pathlib
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Loader = Callable[[str], Json]  # Gives an extended set's grammar, which is empty if the headers lack it.
Kinds = dict[str, tuple[str, int]]  # Operand kind -> its category, and its index among the enumerations.

# Import name -> grammar file. NonSemantic sets need none: all their operands are ids.
EXTENDED_SETS = {
    "GLSL.std.450": "glsl.std.450",
    "OpenCL.std": "opencl.std.100",
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
    "TOSA.001000.1": "tosa.001000.1",
    "Arm.MotionEngine.100": "arm.motion-engine.100",
}

# Names that the passes use and that older headers lack. They only let the code compile: the reader still
# refuses what the installed grammar does not describe.
NEWER_NAMES = {
    "Op": {
        "TypeUntypedPointerKHR": 4417, "UntypedVariableKHR": 4418, "UntypedAccessChainKHR": 4419,
        "UntypedInBoundsAccessChainKHR": 4420, "UntypedPtrAccessChainKHR": 4423,
        "UntypedInBoundsPtrAccessChainKHR": 4424, "UntypedArrayLengthKHR": 4425, "ExtInstWithForwardRefsKHR": 4433,
        "TypeCooperativeMatrixKHR": 4456, "CooperativeMatrixLoadKHR": 4457, "CooperativeMatrixStoreKHR": 4458,
        "CooperativeMatrixMulAddKHR": 4459, "CooperativeMatrixLengthKHR": 4460, "ConstantCompositeReplicateEXT": 4461,
        "SpecConstantCompositeReplicateEXT": 4462, "CompositeConstructReplicateEXT": 4463, "AbortKHR": 5121,
        "MemberDecorateIdEXT": 5127, "TypeVectorIdEXT": 5288, "CooperativeMatrixReduceNV": 5366,
        "TypeTensorLayoutNV": 5370, "TypeTensorViewNV": 5371, "ConditionalExtensionINTEL": 6248,
        "ConditionalEntryPointINTEL": 6249, "ConditionalCapabilityINTEL": 6250,
    },
    "ExecutionMode": {"MaximallyReconvergesKHR": 6023, "FPFastMathDefault": 6028},
    "Capability": {"UntypedPointersKHR": 4473, "FloatControls2": 6029},
}

OP_CLASSES = ["Other", "Type", "Constant", "Conversion", "Arithmetic", "Logical", "Bit", "Composite", "Derivative",
              "Image", "Atomic", "Barrier", "Group", "NonUniform"]
CLASS_NAMES = {"Relational_and_Logical": "Logical", "Non-Uniform": "NonUniform", "Constant-Creation": "Constant"}
SHAPES = {
    "LiteralString": "String", "LiteralContextDependentNumber": "TypedNumber",
    "LiteralExtInstInteger": "ExtendedOpcode", "LiteralSpecConstantOpInteger": "SpecOpcode",
    "PairLiteralIntegerIdRef": "CaseAndId", "PairIdRefLiteralInteger": "IdAndWord", "PairIdRefIdRef": "IdAndId",
}
QUANTIFIERS = {None: "One", "?": "Optional", "*": "Any"}


def number(value: int | str) -> int:
    return value if isinstance(value, int) else int(value, 0)


def all_names(entry: Json, key: str) -> list[str]:
    return [entry[key], *entry.get("aliases", [])]


def enumeration(name: str, base: str, values: dict[str, int]) -> str:
    values = {**NEWER_NAMES.get(name, {}), **values}
    lines = [f"  {name + key if key[0].isdigit() else key} = {value},\n" for key, value in values.items()]
    return f"enum class {name} : std::{base} {{\n{''.join(lines)}}};\n"


def opcodes(grammar: Json, prefix: str = "") -> dict[str, int]:
    return {name.removeprefix(prefix): instruction["opcode"]
            for instruction in grammar["instructions"] for name in all_names(instruction, "opname")}


def header(core: Json, load: Loader) -> str:
    parts = ["// Generated from the SPIR-V grammar.\n#pragma once\n#include <cstdint>\n"
             "// NOLINTBEGIN\nnamespace spvopt {\n",
             enumeration("Op", "uint16_t", opcodes(core, "Op")),
             enumeration("Glsl", "uint32_t", {"None": 0, **opcodes(load("glsl.std.450"))}),
             enumeration("DebugOp", "uint32_t", opcodes(load(debug_info_grammar(load)), "Debug"))]
    for kind in core["operand_kinds"]:
        if "enumerants" in kind:
            values = {name: number(entry["value"])
                      for entry in kind["enumerants"] for name in all_names(entry, "enumerant")}
            parts.append(enumeration(kind["kind"], "uint32_t", values))
    return "".join(parts) + "}  // namespace spvopt\n// NOLINTEND\n"


def debug_info_grammar(load: Loader) -> str:
    versioned = "nonsemantic.shader.debuginfo.100"
    return versioned if load(versioned).get("instructions") else "nonsemantic.shader.debuginfo"


def op_class(instruction: Json) -> str:
    has_result = any(operand["kind"] == "IdResult" for operand in instruction.get("operands", []))
    if instruction["opname"].startswith("OpType"):
        return "Type" if has_result else "Other"
    given: str = instruction.get("class", "Other")
    name = CLASS_NAMES.get(given, given)
    return name if name in OP_CLASSES else "Other"


def first_of_each(entries: list[Json], key: str) -> list[tuple[int, Json]]:
    """Older grammars list each alias as an entry of its own."""
    unique: dict[int, Json] = {}
    for entry in entries:
        unique.setdefault(number(entry[key]), entry)
    return sorted(unique.items())


class Tables:
    """Flat arrays that refer to each other by offset, so that they need no relocation at start-up."""

    def __init__(self) -> None:
        self.operands: list[str] = []
        self.enumerants: list[str] = []
        self.enumerations: list[str] = []
        self.instructions: list[str] = []
        self.sets: list[str] = []
        self.text: list[str] = []
        self.text_size = 0

    def name(self, text: str) -> int:
        self.text.append(f'"{text}\\0"')
        self.text_size += len(text) + 1
        return self.text_size - len(text) - 1

    def add_operands(self, operands: list[Json], kinds: Kinds) -> str:
        first = len(self.operands)
        for operand in operands:
            kind = operand["kind"]
            shape, index = kinds.get(kind) or (SHAPES.get(kind, "Id" if kind.startswith("Id") else "Word"), 0)
            self.operands.append(f"{{Shape::{shape}, Repeat::{QUANTIFIERS[operand.get('quantifier')]}, {index}}}")
        return f"{{{first}, {len(operands)}}}"

    def add_kinds(self, grammar: Json, inherited: Kinds) -> Kinds:
        own = [kind for kind in grammar.get("operand_kinds", []) if "enumerants" in kind]
        kinds = {**inherited, **{kind["kind"]: (kind["category"], len(self.enumerations) + offset)
                                 for offset, kind in enumerate(own)}}
        for kind in own:
            entries = first_of_each(kind["enumerants"], "value")
            self.enumerations.append(f"{{{self.name(kind['kind'])}, {{{len(self.enumerants)}, {len(entries)}}}}}")
            for value, entry in entries:
                self.enumerants.append(f"{{{value}U, {self.add_operands(entry.get('parameters', []), kinds)}}}")
        return kinds

    def add_instructions(self, grammar: Json, kinds: Kinds) -> tuple[int, int]:
        first = len(self.instructions)
        for opcode, instruction in first_of_each(grammar["instructions"], "opcode"):
            operands = instruction.get("operands", [])
            has = [any(operand["kind"] == kind for operand in operands) for kind in ("IdResultType", "IdResult")]
            self.instructions.append(
                f"{{{opcode}, OpClass::{op_class(instruction)}, {str(has[0]).lower()}, {str(has[1]).lower()}, "
                f"{self.add_operands(operands[sum(has):], kinds)}, {self.name(instruction['opname'])}}}")
        return first, len(self.instructions) - first


def tables(core: Json, load: Loader) -> str:
    result = Tables()
    core_kinds = result.add_kinds(core, {})
    _, core_count = result.add_instructions(core, core_kinds)
    for name, file in EXTENDED_SETS.items():
        if grammar := load(file):
            first, count = result.add_instructions(grammar, result.add_kinds(grammar, core_kinds))
            result.sets.append(f"{{{result.name(name)}, {{{first}, {count}}}}}")
    arrays = [("OperandSpec", "kOperands", result.operands), ("Enumerant", "kEnumerants", result.enumerants),
              ("Enumeration", "kEnumerations", result.enumerations), ("OpInfo", "kInstructions", result.instructions),
              ("ExtendedSet", "kExtendedSets", result.sets)]
    text = "// Generated from the SPIR-V grammar.\n"
    for element, name, rows in arrays:
        text += f"constexpr {element} {name}[] = {{\n" + ",\n".join(rows) + "};\n"
    return text + f"constexpr std::size_t kCoreInstructionCount = {core_count};\n" + \
        "constexpr char kText[] =\n" + "\n".join(result.text) + ";\n"


def main() -> None:
    source, out = map(pathlib.Path, sys.argv[1:])

    def load(name: str) -> Json:
        path = source / f"extinst.{name}.grammar.json"
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    core = json.loads((source / "spirv.core.grammar.json").read_text(encoding="utf-8"))
    out.mkdir(parents=True, exist_ok=True)
    (out / "spirv.hpp").write_text(header(core, load))
    (out / "grammar_tables.inc").write_text(tables(core, load))


if __name__ == "__main__":
    main()
