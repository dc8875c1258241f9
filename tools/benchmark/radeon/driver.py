"""Compiles SPIR-V with Mesa's RADV for a Radeon RX 6800 (navi21). No GPU is needed."""
import os
import re
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import ToolError, spirv
from .spirv import Binding

Statistics = dict[str, int]

# The driver's names for its statistics.
INSTRUCTIONS, VGPRS, WAVES = "Instructions", "VGPRs", "Subgroups per SIMD"
CODE_BYTES, LDS_BYTES, SCRATCH_BYTES = "Code size", "LDS size", "Scratch size"

MODULES_PER_PROCESS = 200


@dataclass
class Shader:
    """A compiled compute entry point, and what its waves expect in their scalar registers (SGPRs) at the start."""

    statistics: Statistics
    assembly: str
    local_size: tuple[int, ...]
    bindings: list[Binding]
    wave_size: int
    set_sgprs: dict[int, int]  # descriptor set -> the SGPR that points at it
    push_pointer_sgpr: int | None
    push_sgprs: dict[int, int]  # word of the push constants -> SGPR
    group_count_sgprs: range
    group_id_sgprs: dict[int, int]  # axis -> SGPR
    wave_info_sgpr: int | None


def parse_statistics(line: str) -> tuple[str, str, Statistics]:
    path, entry, *fields = line.split("\t")
    return path, entry, {name: int(value) for name, value in (field.split("=") for field in fields)}


def shader_binary(pipeline_cache: bytes) -> bytes:
    """The radv_shader_binary in a Mesa pipeline cache: the larger of its two entries."""
    entries, at = [], 36
    while at < len(pipeline_cache):
        _, key_size, size = struct.unpack_from("<III", pipeline_cache, at)
        at = (at + 12 + key_size + 7) & ~7
        entries.append(pipeline_cache[at : at + size])
        at += size
    return max(entries, key=len)


def read_shader(statistics: Statistics, texts: dict[str, str], module: bytes) -> Shader:
    """`texts` holds the sections that `spvopt-isa --dump` prints."""
    # The offsets are those of struct radv_shader_binary in the Mesa version that install_mesa.sh pins.
    binary = shader_binary(bytes.fromhex(texts["Cache"]))
    (rsrc2,) = struct.unpack_from("<I", binary, 48)  # the COMPUTE_PGM_RSRC2 register
    (inlined,) = struct.unpack_from("<Q", binary, 56)  # a bit for each word of the push constants
    wave_size = binary[75]
    places = [range(first, first + count) for first, count in struct.iter_unpack("<bB", binary[80:196])]
    set_places, push_pointer, push_words, group_count = places[:32], places[33], places[34], places[50]
    user_sgprs = rsrc2 >> 1 & 31
    known = 2 + sum(map(len, [*set_places, push_pointer, push_words, group_count]))  # s0 and s1 are for scratch
    if wave_size not in (32, 64) or known != user_sgprs or inlined.bit_count() != len(push_words):
        raise ToolError("the shader takes arguments that read_shader in driver.py does not know")
    axes = [axis for axis in range(3) if rsrc2 >> 7 + axis & 1]

    size = re.search(r"workgroup_size: (\d+), (\d+), (\d+)", texts["NIR Shader(s)"])
    if not size:
        raise ToolError("the driver does not give the workgroup size")
    return Shader(
        statistics=statistics,
        assembly=texts["Assembly"],
        local_size=tuple(map(int, size.groups())),
        bindings=spirv.bindings(module),
        wave_size=wave_size,
        set_sgprs={number: place[0] for number, place in enumerate(set_places) if place},
        push_pointer_sgpr=push_pointer[0] if push_pointer else None,
        push_sgprs=dict(zip((word for word in range(64) if inlined >> word & 1), push_words)),
        group_count_sgprs=group_count,
        group_id_sgprs={axis: user_sgprs + index for index, axis in enumerate(axes)},
        wave_info_sgpr=user_sgprs + len(axes) if rsrc2 >> 10 & 1 else None,
    )


@dataclass(frozen=True)
class Driver:
    isa: Path  # spvopt-isa, which talks to Vulkan
    mesa: Path  # the folder that install_mesa.sh fills

    @staticmethod
    def set_up(build: Path) -> "Driver":
        """Installs Mesa on first use, and checks that it starts."""
        isa = build / "spvopt-isa"
        if not isa.is_file():
            raise ToolError(f"there is no {isa}; make it with: cmake --build {build} --target spvopt-isa")
        done = subprocess.run([Path(__file__).with_name("install_mesa.sh")], stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise ToolError("Mesa's RADV could not be installed; `--traffic` does without it")
        driver = Driver(isa, Path(done.stdout.strip()))
        driver.run()
        return driver

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("VK_", "RADV_DEBUG"))}
        environment |= {
            "RADV_FORCE_FAMILY": "navi21",
            "MESA_SHADER_CACHE_DISABLE": "true",
            "NODEVICE_SELECT": "1",
            "VK_ICD_FILENAMES": str(self.mesa / "radeon.json"),
            "LD_LIBRARY_PATH": str(self.mesa / "lib"),
        }
        done = subprocess.run([self.isa, *arguments], env=environment, capture_output=True, errors="replace")
        if done.returncode:
            raise ToolError(f"the driver does not start (delete {self.mesa} to set it up again): {done.stderr.strip()}")
        return done

    def statistics(self, modules: Sequence[Path]) -> dict[Path, dict[str, Statistics]]:
        """The driver's statistics for each compute, vertex and fragment entry point that it can compile."""
        found: dict[Path, dict[str, Statistics]] = {module: {} for module in modules}
        for start in range(0, len(modules), MODULES_PER_PROCESS):
            for line in self.run(*modules[start : start + MODULES_PER_PROCESS]).stdout.splitlines():
                path, entry, values = parse_statistics(line)
                while entry in found[Path(path)]:  # Stages may share a name.
                    entry += "'"
                found[Path(path)][entry] = values
        return found

    def compile_kernel(self, module: Path) -> Shader:
        """Compiles a module with one compute entry point."""
        done = self.run("--dump", module)
        head, *parts = re.split(r"^== (.*)\n", done.stdout, flags=re.MULTILINE)
        if parts[::2].count("Assembly") != 1:
            raise ToolError(f"the driver did not compile exactly one compute entry point: {done.stderr.strip()[-300:]}")
        return read_shader(parse_statistics(head.strip())[2], dict(zip(parts[::2], parts[1::2])), module.read_bytes())
