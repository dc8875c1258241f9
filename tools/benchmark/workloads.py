"""Large compute modules of the kinds on which spirv-opt is slowest. Each function gives source text of a given size.

  post-inline V   one function with V local variables, as a linker leaves it after inlining
  call-tree   N   a struct nested N deep, read from a buffer field by field (2^N leaf calls)
  hash-rounds R   R add-rotate-xor blocks over a 16-word array that is passed by reference

Each reads uints from set 0, binding 0 and writes one uint per invocation to binding 1.
"""
import random

MODULE_HEAD = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %gid
OpExecutionMode %main LocalSize 64 1 1
%file = OpString "src/lib.rs"
OpDecorate %gid BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %in NonWritable
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%uvec3 = OpTypeVector %u32 3
%pair = OpTypeStruct %u32 %u32
%words = OpTypeRuntimeArray %u32
%Buffer = OpTypeStruct %words
%p_Buffer = OpTypePointer StorageBuffer %Buffer
%p_word = OpTypePointer StorageBuffer %u32
%p_gid = OpTypePointer Input %uvec3
%p_u32 = OpTypePointer Function %u32
%p_pair = OpTypePointer Function %pair
%fn = OpTypeFunction %void
%gid = OpVariable %p_gid Input
%in = OpVariable %p_Buffer StorageBuffer
%out = OpVariable %p_Buffer StorageBuffer
"""

GLSL_HEAD = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { uint dst[]; };
"""


def post_inline(variables: int, rng: random.Random) -> str:
    """Ten variables per inlined call; every eighth call branches and every 32nd loops."""
    declared, body = [], []
    for k in range(variables // 10):
        n = f"%c{k}_"
        declared += [f"{n}v{i} = OpVariable %p_u32 Function" for i in range(8)]
        declared += [f"{n}{name} = OpVariable %p_pair Function" for name in ("range", "moved")]
        body.append(f"OpLine %file {k + 1} 5\n{n}x0 = OpLoad %u32 %state")
        for i in range(6):
            op = rng.choice(["OpIAdd", "OpBitwiseXor", "OpISub"])
            body.append(f"OpStore {n}v{i} {n}x{i}\n{n}l{i} = OpLoad %u32 {n}v{i}")
            if i == 2:
                body.append(f"{n}x3 = OpIMul %u32 {n}l2 %k{rng.randrange(3, 64, 2)}")
            elif i == 4:
                body.append(f"{n}x5 = OpShiftRightLogical %u32 {n}l4 %k{rng.randrange(1, 20)}")
            else:
                other = f"{n}x4" if i == 5 else "%seed" if i == 0 else f"%k{rng.randrange(1, 64)}"
                body.append(f"{n}x{i + 1} = {op} %u32 {n}l{i} {other}")
        body.append(f"""OpLine %file {k + 1} 9
{n}lo = OpInBoundsAccessChain %p_u32 {n}range %k0
{n}hi = OpInBoundsAccessChain %p_u32 {n}range %k1
OpStore {n}lo {n}x6
OpStore {n}hi {n}x1
OpCopyMemory {n}moved {n}range
{n}mlo = OpAccessChain %p_u32 {n}moved %k0
{n}r = OpLoad %u32 {n}mlo
OpStore {n}v6 {n}r""")
        if k % 8 == 0:
            body.append(f"""{n}bit = OpBitwiseAnd %u32 {n}r %k4
{n}odd = OpINotEqual %bool {n}bit %k0
OpSelectionMerge {n}join None
OpBranchConditional {n}odd {n}then {n}join
{n}then = OpLabel
{n}src = OpAccessChain %p_word %in %k0 %k{rng.randrange(64)}
{n}word = OpLoad %u32 {n}src
{n}mixed = OpBitwiseXor %u32 {n}word {n}r
OpStore {n}mlo {n}mixed
OpBranch {n}join
{n}join = OpLabel
OpLine %file {k + 1} 13
{n}phi = OpPhi %u32 %k1 {n}then %k2 %before{k}
OpNoLine
{n}after = OpLoad %u32 {n}mlo
{n}sum = OpIAdd %u32 {n}after {n}phi
OpStore {n}v6 {n}sum""".replace(
                "OpSelectionMerge", f"OpBranch %before{k}\n%before{k} = OpLabel\nOpSelectionMerge"))
        if k % 32 == 1:
            body.append(f"""{n}trips = OpBitwiseAnd %u32 {n}r %k3
OpStore {n}v7 %k0
OpBranch {n}head
{n}head = OpLabel
{n}i = OpLoad %u32 {n}v7
{n}more = OpULessThan %bool {n}i {n}trips
OpLoopMerge {n}exit {n}next None
OpBranchConditional {n}more {n}next {n}exit
{n}next = OpLabel
{n}acc = OpLoad %u32 {n}v6
{n}scaled = OpIMul %u32 {n}acc %k33
OpStore {n}v6 {n}scaled
{n}i1 = OpIAdd %u32 {n}i %k1
OpStore {n}v7 {n}i1
OpBranch {n}head
{n}exit = OpLabel""")
        body.append(f"{n}result = OpLoad %u32 {n}v6\nOpStore %state {n}result")
    return "\n".join([
        MODULE_HEAD,
        *(f"%k{i} = OpConstant %u32 {i}" for i in range(64)),
        "%main = OpFunction %void None %fn\n%entry = OpLabel\n%state = OpVariable %p_u32 Function",
        *declared,
        "%ids = OpLoad %uvec3 %gid\n%id = OpCompositeExtract %u32 %ids 0",
        "%first = OpAccessChain %p_word %in %k0 %id\n%seed = OpLoad %u32 %first\nOpStore %state %seed",
        *body,
        "%final = OpLoad %u32 %state\n%slot = OpAccessChain %p_word %out %k0 %id",
        "OpStore %slot %final\nOpReturn\nOpFunctionEnd\n",
    ])


def call_tree(depth: int, rng: random.Random) -> str:
    text = GLSL_HEAD + """struct S0 { uint a; uint b; };
uint read0(inout S0 s, uint at) {
  if (at + 1u >= uint(src.length())) { s = S0(0u, 0u); return at; }
  s.a = src[at]; s.b = src[at + 1u]; return at + 2u;
}
uint fold0(S0 s) { return s.a * 31u ^ s.b; }
"""
    for n in range(1, depth + 1):
        text += f"""struct S{n} {{ S{n - 1} l; S{n - 1} r; }};
uint read{n}(inout S{n} s, uint at) {{ at = read{n - 1}(s.l, at); return read{n - 1}(s.r, at); }}
uint fold{n}(S{n} s) {{ return fold{n - 1}(s.l) * {rng.randrange(3, 999, 2)}u + fold{n - 1}(s.r); }}
"""
    return text + f"""void main() {{
  S{depth} s; read{depth}(s, gl_GlobalInvocationID.x);
  dst[gl_GlobalInvocationID.x] = fold{depth}(s);
}}
"""


def hash_rounds(blocks: int, rng: random.Random) -> str:
    quarters = ["0,4,8,12", "1,5,9,13", "2,6,10,14", "3,7,11,15",
                "0,5,10,15", "1,6,11,12", "2,7,8,13", "3,4,9,14"]
    calls = "\n".join(f"  s[{rng.randrange(16)}] ^= {rng.getrandbits(31)}u; block(s);" for _ in range(blocks))
    return GLSL_HEAD + f"""uint rotl(uint x, uint n) {{ return x << n | x >> (32u - n); }}
void quarter(inout uint s[16], int a, int b, int c, int d) {{
  s[a] += s[b]; s[d] = rotl(s[d] ^ s[a], 16u); s[c] += s[d]; s[b] = rotl(s[b] ^ s[c], 12u);
  s[a] += s[b]; s[d] = rotl(s[d] ^ s[a], 8u);  s[c] += s[d]; s[b] = rotl(s[b] ^ s[c], 7u);
}}
void block(inout uint s[16]) {{ {" ".join(f"quarter(s,{q});" for q in quarters)} }}
void main() {{
  uint id = gl_GlobalInvocationID.x;
  uint s[16];
  {" ".join(f"s[{i}] = src[id + {i}u];" for i in range(16))}
{calls}
  dst[id] = {" ^ ".join(f"s[{i}]" for i in range(16))};
}}
"""
