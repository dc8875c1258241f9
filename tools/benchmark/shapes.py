"""Modules that grow in one direction each, to catch work that is quadratic in it."""
import random
from collections.abc import Callable, Sequence

from workloads import GLSL_HEAD, MODULE_HEAD

Lines = Sequence[str]


def module(body: Lines, *, variables: Lines = (), declarations: Lines = (), functions: Lines = (),
           entry_points: Lines = (), modes: Lines = (), names: Lines = (), decorations: Lines = ()) -> str:
    """An entry point around `body`, which reads %seed and defines %result. %k0 to %k63 are constants."""
    head = MODULE_HEAD
    for before, lines in [("OpExecutionMode", entry_points), ("%file", modes), ("OpDecorate", [*names, *decorations])]:
        at = head.index("\n" + before) + 1
        head = head[:at] + "".join(line + "\n" for line in lines) + head[at:]
    return "\n".join([
        head,
        *(f"%k{i} = OpConstant %u32 {i}" for i in range(64)),
        *declarations,
        "%main = OpFunction %void None %fn\n%entry = OpLabel",
        *variables,
        "%ids = OpLoad %uvec3 %gid\n%id = OpCompositeExtract %u32 %ids 0",
        "%first = OpAccessChain %p_word %in %k0 %id\n%seed = OpLoad %u32 %first",
        *body,
        "%slot = OpAccessChain %p_word %out %k0 %id\nOpStore %slot %result\nOpReturn\nOpFunctionEnd",
        *functions,
    ]) + "\n"


def chain(count: int, step: Callable[[int, str, str], str]) -> list[str]:
    """Takes %seed to %result through `count` steps. step(i, source, target) gives the code of one."""
    values = ["%seed", *(f"%x{i}" for i in range(1, count)), "%result"]
    return [step(i, values[i], values[i + 1]) for i in range(count)]


def mix(name: str, source: str, target: str, operand: str) -> str:
    """Two instructions that no algebra folds into their neighbours."""
    return f"%{name} = OpIMul %u32 {source} {source}\n{target} = OpBitwiseXor %u32 %{name} {operand}"


def load_and_mix(i: int, pointer: str, source: str, target: str) -> str:
    return f"%loaded{i} = OpLoad %u32 {pointer}\n{mix(f'm{i}', source, target, f'%loaded{i}')}"


def mix_variable(name: str, variable: str, operand: str) -> str:
    old, new = f"%{name}a", f"%{name}b"
    return f"{old} = OpLoad %u32 {variable}\n{mix(name, old, new, operand)}\nOpStore {variable} {new}"


def many_functions(count: int, rng: random.Random) -> str:
    functions = [f"""%f{i} = OpFunction %u32 None %unary
%p{i} = OpFunctionParameter %u32
%b{i} = OpLabel
%v{i} = OpVariable %p_u32 Function
OpStore %v{i} %p{i}
{mix_variable(f'm{i}', f'%v{i}', f'%k{rng.randrange(1, 64)}')}
%r{i} = OpLoad %u32 %v{i}
OpReturnValue %r{i}
OpFunctionEnd""" for i in range(count)]
    calls = chain(count, lambda i, source, target: f"{target} = OpFunctionCall %u32 %f{i} {source}")
    return module(calls, declarations=["%unary = OpTypeFunction %u32 %u32"], functions=functions)


def many_entry_points(count: int, rng: random.Random) -> str:
    functions = [f"""%e{i} = OpFunction %void None %fn
%b{i} = OpLabel
%s{i} = OpAccessChain %p_word %out %k0 %k{rng.randrange(64)}
{mix_variable(f'm{i}', f'%s{i}', '%k7')}
OpReturn
OpFunctionEnd""" for i in range(count)]
    return module([mix("m", "%seed", "%result", "%k1")], functions=functions,
                  entry_points=[f'OpEntryPoint GLCompute %e{i} "e{i}"' for i in range(count)],
                  modes=[f"OpExecutionMode %e{i} LocalSize 1 1 1" for i in range(count)])


def many_kernels(count: int, rng: random.Random) -> str:
    """Each entry point has a buffer of its own, and a loop that storage promotion rewrites and tiling plans for."""
    functions = [f"""%e{i} = OpFunction %void None %fn
%b{i} = OpLabel
%ids{i} = OpLoad %uvec3 %gid
%id{i} = OpCompositeExtract %u32 %ids{i} 0
%s{i} = OpAccessChain %p_word %buffer{i} %k0 %id{i}
OpBranch %head{i}
%head{i} = OpLabel
%at{i} = OpPhi %u32 %k0 %b{i} %step{i} %next{i}
%more{i} = OpULessThan %bool %at{i} %k{rng.randrange(16, 64)}
OpLoopMerge %exit{i} %next{i} None
OpBranchConditional %more{i} %next{i} %exit{i}
%next{i} = OpLabel
%p{i} = OpAccessChain %p_word %in %k0 %at{i}
%w{i} = OpLoad %u32 %p{i}
{mix_variable(f'm{i}', f'%s{i}', f'%w{i}')}
%step{i} = OpIAdd %u32 %at{i} %k1
OpBranch %head{i}
%exit{i} = OpLabel
OpReturn
OpFunctionEnd""" for i in range(count)]
    return module([mix("m", "%seed", "%result", "%k1")], functions=functions,
                  declarations=[f"%buffer{i} = OpVariable %p_Buffer StorageBuffer" for i in range(count)],
                  decorations=[f"OpDecorate %buffer{i} {decoration}" for i in range(count)
                               for decoration in ("DescriptorSet 1", f"Binding {i}")],
                  entry_points=[f'OpEntryPoint GLCompute %e{i} "e{i}" %gid' for i in range(count)],
                  modes=[f"OpExecutionMode %e{i} LocalSize 64 1 1" for i in range(count)])


def huge_block(count: int, rng: random.Random) -> str:
    """Loads and stores too, since each may be compared with all those before it."""
    return module(chain(count, lambda i, source, target: f"""%o{i} = OpAccessChain %p_word %out %k0 {source}
%l{i} = OpLoad %u32 %o{i}
{mix(f'm{i}', source, target, f'%l{i}')}
%s{i} = OpAccessChain %p_word %out %k0 %k{rng.randrange(64)}
OpStore %s{i} {target}"""))


def branch_chain(count: int, rng: random.Random) -> str:
    """As many variables as branches. All are live from the start to the end, and each branch changes one."""
    body = [f"%i{i} = OpIAdd %u32 %seed %k{i % 64}\nOpStore %v{i} %i{i}" for i in range(count)]
    for i in range(count):
        body.append(f"""%l{i} = OpLoad %u32 %v{i - 1 if i else 0}
%c{i} = OpULessThan %bool %l{i} %id
OpSelectionMerge %j{i} None
OpBranchConditional %c{i} %t{i} %j{i}
%t{i} = OpLabel
%p{i} = OpAccessChain %p_word %in %k0 %l{i}
%w{i} = OpLoad %u32 %p{i}
OpStore %v{i} %w{i}
OpBranch %j{i}
%j{i} = OpLabel""")
    body += chain(count, lambda i, source, target: load_and_mix(i, f"%v{i}", source, target))
    return module(body, variables=[f"%v{i} = OpVariable %p_u32 Function" for i in range(count)])


def with_state(body: Lines, variables: Lines = ()) -> str:
    """A module whose body works on the variable %state."""
    return module(["OpStore %state %seed", *body, "%result = OpLoad %u32 %state"],
                  variables=["%state = OpVariable %p_u32 Function", *variables])


def deep_nesting(depth: int, rng: random.Random) -> str:
    """Past a depth of 1023 it is valid only with --max-control-flow-nesting-depth."""
    opening = [f"""{mix_variable(f'm{i}', '%state', f'%k{rng.randrange(1, 64)}')}
%c{i} = OpUGreaterThan %bool %m{i}b %id
OpSelectionMerge %j{i} None
OpBranchConditional %c{i} %t{i} %j{i}
%t{i} = OpLabel""" for i in range(depth)]
    closing = [f"""OpBranch %j{i}
%j{i} = OpLabel
{mix_variable(f'n{i}', '%state', '%id')}""" for i in reversed(range(depth))]
    return with_state(opening + closing)


def huge_switch(cases: int, rng: random.Random) -> str:
    """SPIR-V allows 16383 cases."""
    switch = "OpSelectionMerge %join None\nOpSwitch %seed %join " + " ".join(f"{i} %c{i}" for i in range(cases))
    blocks = [f"""%c{i} = OpLabel
%p{i} = OpAccessChain %p_word %in %k0 %k{rng.randrange(64)}
%w{i} = OpLoad %u32 %p{i}
{mix_variable(f'm{i}', '%state', f'%w{i}')}
OpBranch %join""" for i in range(cases)]
    return with_state([switch, *blocks, "%join = OpLabel"])


def huge_array(length: int, rng: random.Random) -> str:
    """Every element is written and read at a constant index."""
    order = rng.sample(range(length), length)
    stores = [f"%p{i} = OpAccessChain %p_u32 %array %n{i}\n%v{i} = OpIAdd %u32 %seed %n{i}\nOpStore %p{i} %v{i}"
              for i in range(length)]
    loads = chain(length, lambda i, source, target: load_and_mix(i, f"%p{order[i]}", source, target))
    return module(stores + loads, variables=["%array = OpVariable %p_array Function"], declarations=[
        *(f"%n{i} = OpConstant %u32 {i}" for i in range(length + 1)),
        f"%array_type = OpTypeArray %u32 %n{length}\n%p_array = OpTypePointer Function %array_type"])


def many_constants(count: int, rng: random.Random) -> str:
    """Each step folds two constants into a new one."""
    constants = [f"%n{i} = OpConstant %u32 {rng.getrandbits(32)}" for i in range(count + 1)]
    steps = chain(count, lambda i, source, target: f"""%s{i} = OpIAdd %u32 %n{i} %n{i + 1}
{mix(f'm{i}', source, target, f'%s{i}')}""")
    return module(steps, declarations=constants)


def many_names(count: int, rng: random.Random) -> str:
    """Names and decorations, on values that stay and on variables that go."""
    steps = chain(count, lambda i, source, target: f"""OpStore %v{i} {source}
%l{i} = OpLoad %u32 %v{i}
{mix(f'm{i}', f'%l{i}', target, f'%k{rng.randrange(1, 64)}')}""")
    targets = [f"{kind}{i}" for i in range(count) for kind in "vlm"]
    return module(steps, variables=[f"%v{i} = OpVariable %p_u32 Function" for i in range(count)],
                  names=[f'OpName %{target} "{target}"' for target in targets],
                  decorations=[f"OpDecorate %{target} RelaxedPrecision" for target in targets])


def many_loops(count: int, rng: random.Random) -> str:
    return with_state([f"""OpStore %i{n} %k0
OpBranch %head{n}
%head{n} = OpLabel
%at{n} = OpLoad %u32 %i{n}
%more{n} = OpULessThan %bool %at{n} %k{rng.randrange(8, 64)}
OpLoopMerge %exit{n} %next{n} None
OpBranchConditional %more{n} %next{n} %exit{n}
%next{n} = OpLabel
%p{n} = OpAccessChain %p_word %in %k0 %at{n}
%w{n} = OpLoad %u32 %p{n}
{mix_variable(f'm{n}', '%state', f'%w{n}')}
%step{n} = OpIAdd %u32 %at{n} %k1
OpStore %i{n} %step{n}
OpBranch %head{n}
%exit{n} = OpLabel""" for n in range(count)],
                      variables=[f"%i{n} = OpVariable %p_u32 Function" for n in range(count)])


def many_members(count: int, rng: random.Random) -> str:
    """GLSL. Each member of a read-only block has decorations of its own, and is loaded twice."""
    members = "".join(f"  uint m{i};\n" for i in range(count))
    steps = "".join(f"  x = x * x + m{i};\n  dst[x & {rng.randrange(64)}u] = m{i};\n" for i in range(count))
    return glsl_kernel(f"layout(binding = 2) readonly buffer Wide {{\n{members}}};\n", steps)


def many_buffers(count: int, rng: random.Random) -> str:
    """GLSL. Any two might alias."""
    buffers = "".join(f"layout(set = 1, binding = {i}) buffer B{i} {{ uint b{i}[]; }};\n" for i in range(count))
    steps = "".join(f"  b{i}[x] = x;\n  x = x * x + b{rng.randrange(count)}[x];\n" for i in range(count))
    return glsl_kernel(buffers, steps)


def glsl_kernel(declarations: str, steps: str) -> str:
    """The steps work on x."""
    return f"""{GLSL_HEAD}{declarations}void main() {{
  uint x = src[gl_GlobalInvocationID.x];
{steps}  dst[gl_GlobalInvocationID.x] = x;
}}
"""


def debug_info(count: int, rng: random.Random) -> str:
    """GLSL, to be compiled with -gVS."""
    functions = "".join(f"""uint f{i}(uint x) {{
  uint a = x * x;
  uint b = a ^ {rng.getrandbits(31)}u;
  if (b < x) {{ uint c = src[b]; a += c; }}
  return a + b;
}}
""" for i in range(count))
    calls = "".join(f"  x = f{i}(x);\n" for i in range(count))
    return glsl_kernel(functions, calls)
