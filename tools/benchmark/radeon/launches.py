"""Finds kernels, and reads the launches that each lists in its `measure:` comments. docs/benchmarks.md has the keys."""
import math
import random
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import ToolError
from .spirv import Binding

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
SUFFIXES = (".comp", ".spvasm")
KEYS = ("buffers", "data", "push", "spec", "group", "groups", "tolerance", "twin", "want")


class ElementType(NamedTuple):
    code: str  # as the struct module spells it
    values: range


# Floats are small whole numbers, so that their sums are exact.
ELEMENT_TYPES = {
    "f32": ElementType("f", range(1, 8)),
    "f16": ElementType("e", range(1, 8)),
    "i32": ElementType("i", range(-8, 8)),
    "u32": ElementType("I", range(256)),
}


class Buffer(NamedTuple):
    element: ElementType
    length: int

    def fill(self, seed: int) -> bytes:
        values = random.Random(seed).choices(self.element.values, k=self.length)
        return struct.pack(f"<{self.length}{self.element.code}", *values)


@dataclass
class Launch:
    name: str
    buffers: list[Buffer]
    push: list[int]
    spec: list[int]
    group: list[int]
    groups: list[int]
    tolerance: float
    twin: Path | None
    want_hand: bool

    def inputs(self) -> dict[Binding, bytes]:
        return {(0, number): buffer.fill(seed=number) for number, buffer in enumerate(self.buffers)}


class Kernel(NamedTuple):
    source: Path
    launches: list[Launch]


def parse_word(text: str) -> int:
    return int.from_bytes(struct.pack("<f", float(text)), "little") if "." in text else int(text, 0) & 0xFFFFFFFF


def parse_words(text: str) -> list[int]:
    return [parse_word(word) for word in text.split(",") if word]


def parse_buffer(text: str, default_type: str) -> Buffer:
    name, _, size = text.rpartition(":")
    element, length = ELEMENT_TYPES.get(name or default_type), math.prod(map(int, size.split("*")))
    if not element:
        raise ValueError(f"the types of data are {', '.join(ELEMENT_TYPES)}")
    if length < 0:
        raise ValueError("a buffer's size is negative")
    return Buffer(element, length)


def parse_launch(source: Path, line: str) -> Launch:
    """Raises ValueError for a line that is not a name and known keys."""
    name, *settings = line.split() or [""]
    given = dict(setting.partition("=")[::2] for setting in settings)
    if not re.fullmatch(r"[\w-]+", name) or given.keys() - KEYS or "buffers" not in given:
        raise ValueError(f"expected a name, then buffers= and any of {', '.join(KEYS[1:])}")
    if given.get("want", "hand") != "hand":
        raise ValueError("want can only be hand")
    twin = source.parent / "hand" / f"{given.get('twin', source.stem)}.comp"
    if not twin.exists() and given.keys() & {"twin", "want"}:
        raise ValueError(f"there is no {twin}")
    group = (parse_words(given.get("group", "")) + [0, 0, 0])[:3]
    groups = parse_words(given.get("groups", ""))
    return Launch(
        name=name,
        buffers=[parse_buffer(text, given.get("data", "f32")) for text in given["buffers"].split(",")],
        push=parse_words(given.get("push", "")),
        spec=parse_words(given.get("spec", "")),
        group=group,
        groups=groups + [index + 1 for index in group[len(groups) :]],
        tolerance=float(given.get("tolerance", 0)),
        twin=twin if twin.exists() else None,
        want_hand="want" in given,
    )


def read_kernel(source: Path) -> Kernel:
    launches = []
    for line in re.findall(r"^(?://|;) measure:(.*)", source.read_text(errors="replace"), re.MULTILINE):
        try:
            launches.append(parse_launch(source, line))
        except (ValueError, OverflowError) as error:
            raise ToolError(f"{source}: cannot use `measure:{line}`: {error}") from None
    if not launches:
        raise ToolError(f"{source} has no `measure:` line")
    return Kernel(source, launches)


def find_kernels(names: Sequence[str]) -> list[Kernel]:
    """Each name is a file, a folder, or the name of one of the project's kernels. No name stands for all of those."""
    sources: dict[str, Path] = {}
    for name in names or [str(KERNELS)]:
        path = Path(name)
        choices = sorted(path.iterdir()) if path.is_dir() else [path, *(KERNELS / (name + s) for s in SUFFIXES)]
        found = [choice for choice in choices if choice.suffix in SUFFIXES and choice.is_file()]
        if not found:
            raise ToolError(f"{name} is no .comp or .spvasm file, no folder with any, and no kernel in {KERNELS}")
        for source in found:
            # The rows of the report and the files that a kernel is compiled to both go by its name.
            if not sources.setdefault(source.stem, source).samefile(source):
                raise ToolError(f"{sources[source.stem]} and {source} have the same name")
    return [read_kernel(source) for source in sources.values()]
