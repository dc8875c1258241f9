"""Makes the benchmark's modules, and counts what a module holds."""
import array
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import shapes
import workloads


class Generator(NamedTuple):
    source: Callable[[int, random.Random], str]
    size: int  # Of a workload, or the smaller of the two that --scaling compares.
    glslang_flags: tuple[str, ...] = ()


WORKLOADS = {
    "post-inline": Generator(workloads.post_inline, 30000),
    "call-tree": Generator(workloads.call_tree, 9),
    "hash-rounds": Generator(workloads.hash_rounds, 100),
}

# call-tree is not among these, since its output grows exponentially.
SCALING_SHAPES = {
    "post-inline": WORKLOADS["post-inline"],
    "hash-rounds": WORKLOADS["hash-rounds"],
    "many-functions": Generator(shapes.many_functions, 3000),
    "many-entry-points": Generator(shapes.many_entry_points, 3000),
    "many-kernels": Generator(shapes.many_kernels, 500),
    "huge-block": Generator(shapes.huge_block, 8000),
    "branch-chain": Generator(shapes.branch_chain, 3000),
    "deep-nesting": Generator(shapes.deep_nesting, 2000),
    "huge-switch": Generator(shapes.huge_switch, 1600),
    "huge-array": Generator(shapes.huge_array, 6000),
    "many-constants": Generator(shapes.many_constants, 10000),
    "many-names": Generator(shapes.many_names, 5000),
    "many-members": Generator(shapes.many_members, 1000),
    "many-buffers": Generator(shapes.many_buffers, 1000),
    "debug-info": Generator(shapes.debug_info, 300, ("-gVS",)),
    "many-loops": Generator(shapes.many_loops, 2000),
}

GENERATORS = {**WORKLOADS, **SCALING_SHAPES}


def generate(name: str, size: int, output: Path) -> Path:
    """Writes the module. The same name and size give the same module."""
    generator = GENERATORS[name]
    source = generator.source(size, random.Random(1))
    glslang = ["glslangValidator", "--quiet", "-V", "--stdin", "-S", "comp", *generator.glslang_flags]
    tool = glslang if source.startswith("#version") else ["spirv-as", "-"]
    subprocess.run([*tool, "--target-env", "vulkan1.1", "-o", output], input=source, text=True, check=True)
    return output


class Counts(NamedTuple):
    instructions: int  # Inside functions, without line markers.
    local_variables: int
    calls: int


OP_LINE, OP_FUNCTION, OP_FUNCTION_CALL, OP_VARIABLE, OP_NO_LINE = 8, 54, 57, 59, 317


def count(path: Path) -> Counts:
    """Counts from the words, so that it does not rest on either optimizer."""
    words = array.array("I", path.read_bytes())
    if words[0] != 0x07230203:
        words.byteswap()
    opcodes, at = [], 5
    while at < len(words):
        opcodes.append(words[at] & 0xFFFF)
        at += max(words[at] >> 16, 1)
    code = opcodes[opcodes.index(OP_FUNCTION):] if OP_FUNCTION in opcodes else []
    return Counts(len(code) - code.count(OP_LINE) - code.count(OP_NO_LINE), code.count(OP_VARIABLE),
                  code.count(OP_FUNCTION_CALL))
