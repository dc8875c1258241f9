"""Runs each launch of a kernel unoptimized (naive), as its twin (hand) and after spv-opt (ours), and judges them."""
import functools
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import ToolError, emulator, gates, spirv
from .driver import VGPRS, WAVES, Driver, Shader
from .gates import Measurement
from .launches import Kernel, Launch
from .spirv import Binding

DEPENDENCY_TOOLS = Path(__file__).resolve().parents[3] / ".deps" / "bin"


@dataclass
class Row:
    """One variant of one launch."""

    measurement: Measurement | None = None  # None after an error
    misses: dict[str, str] = field(default_factory=dict)  # "results", "no loss", "hand" or "error" -> how


@dataclass
class Outcome:
    kernel: str
    launch: str
    rows: dict[str, Row] = field(default_factory=dict)  # by variant

    def misses(self) -> list[str]:
        return [f"{variant}: {gate}" for variant, row in self.rows.items() for gate in row.misses]


@functools.cache
def find_tool(name: str) -> str:
    """Prefers the pinned version, since the counts depend on the front end."""
    found = shutil.which(name, path=DEPENDENCY_TOOLS) or shutil.which(name)
    if not found:
        raise ToolError(f"{name} is neither in {DEPENDENCY_TOOLS} nor on PATH")
    return found


def make_module(command: Sequence[str | Path], output: Path) -> Path:
    done = subprocess.run([*command, "-o", output], capture_output=True, errors="replace")
    if done.returncode:
        message = (done.stdout + done.stderr).strip()
        raise ToolError(f"{os.path.basename(command[0])} failed ({done.returncode}): {message}")
    return output


def compile_source(source: Path, output: Path) -> Path:
    tool = find_tool("spirv-as" if source.suffix == ".spvasm" else "glslangValidator")
    return make_module([tool, "--target-env", "vulkan1.2", source], output)


@dataclass
class Bench:
    driver: Driver
    optimizer: Sequence[str | Path]
    folder: Path  # for the modules and their disassembly

    def compile_variant(self, kernel: Kernel, launch: Launch, variant: str) -> Shader:
        """Specialization comes after spv-opt, as it does in a program that ships the module."""
        module = self.folder / f"{kernel.source.stem}.{variant}.spv"
        if variant == "ours":
            make_module([*self.optimizer, self.folder / f"{kernel.source.stem}.naive.spv"], module)
        else:
            compile_source(launch.twin if variant == "hand" and launch.twin else kernel.source, module)
        if launch.spec:
            specialized = spirv.specialize(module.read_bytes(), launch.spec)
            module = module.with_suffix(f".{launch.name}.spv")
            module.write_bytes(specialized)
        shader = self.driver.compile_kernel(module)
        module.with_suffix(".s").write_text(shader.assembly)
        return shader

    def judge_launch(self, kernel: Kernel, launch: Launch, shaders: dict[str, Shader]) -> Outcome:
        """`shaders` holds the variants that an earlier launch has compiled, and gains the others."""
        outcome, inputs = Outcome(kernel.source.stem, launch.name), launch.inputs()
        measured: dict[str, Measurement] = {}
        outputs: dict[str, dict[Binding, bytearray]] = {}
        for variant in ["naive", "hand", "ours"] if launch.twin else ["naive", "ours"]:
            try:
                if variant not in shaders:
                    shaders[variant] = self.compile_variant(kernel, launch, variant)
                shader = shaders[variant]
                counts, outputs[variant] = emulator.run(shader, inputs, launch.push, launch.group, launch.groups)
                if all(outputs["naive"][binding] == data for binding, data in inputs.items()):
                    raise ToolError("the launch changes no buffer, so it checks nothing")
            except ToolError as error:
                outcome.rows[variant] = Row(misses={"error": str(error)})
                break
            this = measured[variant] = Measurement(counts, shader.statistics[VGPRS], shader.statistics[WAVES])
            misses = {
                "results": gates.differences(outputs[variant], outputs["naive"], launch.tolerance),
                "no loss": gates.losses(this, measured["naive"]),
                "hand": gates.gaps(this, measured["hand"]) if variant == "ours" and launch.want_hand else [],
            }
            outcome.rows[variant] = Row(this, {gate: ", ".join(how) for gate, how in misses.items() if how})
        return outcome

    def judge(self, kernel: Kernel) -> list[Outcome]:
        """Launches with the same twin and specialization constants share their machine code."""
        shaders: dict[tuple[Path | None, tuple[int, ...]], dict[str, Shader]] = {}
        return [self.judge_launch(kernel, launch, shaders.setdefault((launch.twin, tuple(launch.spec)), {}))
                for launch in kernel.launches]
