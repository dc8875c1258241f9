"""The little that the counts need to know of a SPIR-V module."""
from array import array
from collections.abc import Iterator, Sequence

Binding = tuple[int, int]  # descriptor set, binding number

HEADER_WORDS = 5
OP_SPEC_CONSTANT, OP_DECORATE = 50, 71
SPEC_ID, BINDING, DESCRIPTOR_SET = 1, 33, 34


def find_instructions(words: Sequence[int], opcode: int) -> Iterator[int]:
    """The position of each instruction with this opcode."""
    at = HEADER_WORDS
    while at < len(words):
        if words[at] & 0xFFFF == opcode:
            yield at
        at += max(words[at] >> 16, 1)


def decorations(words: Sequence[int], decoration: int) -> dict[int, int]:
    """Id -> value, for each OpDecorate of one kind."""
    return {words[at + 1]: words[at + 3] for at in find_instructions(words, OP_DECORATE) if words[at + 2] == decoration}


def bindings(module: bytes) -> list[Binding]:
    words = array("I", module)
    sets = decorations(words, DESCRIPTOR_SET)
    return sorted({(sets.get(variable, 0), number) for variable, number in decorations(words, BINDING).items()})


def specialize(module: bytes, values: Sequence[int]) -> bytes:
    """Gives the 32-bit specialization constants 0, 1, ... these values."""
    words = array("I", module)
    spec_ids = decorations(words, SPEC_ID)
    value_of = {result: values[number] for result, number in spec_ids.items() if number < len(values)}
    for at in find_instructions(words, OP_SPEC_CONSTANT):
        words[at + 3] = value_of.get(words[at + 2], words[at + 3])
    return words.tobytes()
