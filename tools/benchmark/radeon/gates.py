"""The limits that an optimized kernel is held to. Each function lists how a measurement misses one gate."""
import math
from dataclasses import dataclass

from .emulator import Counts
from .spirv import Binding

SPARE_INSTRUCTIONS = 40  # for the test that chooses between two versions of a loop
SPARE_VECTOR_MEMORY = 2
LOSS_FACTOR = 1.10
HAND_FACTOR = 1.25
ENOUGH_WAVES = 16


@dataclass
class Measurement:
    counts: Counts  # per wave
    vgprs: int
    waves: int  # per SIMD


def exceeded(*limits: tuple[str, float, float]) -> list[str]:
    return [f"{name} {value:g} > {limit:g}" for name, value, limit in limits if value > limit]


def losses(new: Measurement, naive: Measurement) -> list[str]:
    """The gate "no loss"."""
    found = exceeded(
        ("instrs", new.counts.instructions, LOSS_FACTOR * naive.counts.instructions + SPARE_INSTRUCTIONS),
        ("vmem", new.counts.vector_memory, naive.counts.vector_memory + SPARE_VECTOR_MEMORY),
    )
    needed_waves = min(naive.waves, ENOUGH_WAVES)
    if new.waves < needed_waves:
        found.append(f"waves {new.waves} < {needed_waves}")
    return found


def gaps(ours: Measurement, hand: Measurement) -> list[str]:
    """The gate "hand"."""
    return exceeded(
        ("instrs", ours.counts.instructions, HAND_FACTOR * hand.counts.instructions + SPARE_INSTRUCTIONS),
        ("lines", ours.counts.cache_lines, HAND_FACTOR * hand.counts.cache_lines),
        ("LDS", ours.counts.lds_cycles, HAND_FACTOR * hand.counts.lds_cycles),
    )


def same_buffer(a: bytearray, b: bytearray, tolerance: float) -> bool:
    if a == b or not tolerance or len(a) % 4:
        return a == b
    pairs = zip(memoryview(a).cast("f"), memoryview(b).cast("f"))
    return all(math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance) for x, y in pairs)


def differences(new: dict[Binding, bytearray], naive: dict[Binding, bytearray], tolerance: float) -> list[str]:
    """The gate "same results"."""
    return [f"buffer {binding[1]} differs" for binding, data in naive.items()
            if not same_buffer(new[binding], data, tolerance)]
