"""Compares the optimizers on a folder of modules."""
import shutil
import sys
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from modules import count
from runner import Argument, CommandFailed, Runner, Table, print_table, run_afresh

COST_HEADINGS = ("Folder", "spirv-opt", "File by file", "Speed-up", "Batch", "Speed-up", "Unvalidated: spirv-opt",
                 "Batch", "Speed-up", "File by file / spirv-val")


class Sample(NamedTuple):
    module: Path
    instructions_in: int
    instructions_ours: int
    instructions_theirs: int

    def size_ratio(self) -> float:
        return self.instructions_ours / max(self.instructions_theirs, 1)

    def is_too_large(self) -> bool:
        return self.instructions_ours > 1.05 * self.instructions_theirs + 5


class Way(Enum):
    """A way to process a folder. The batches are ours, and the others take a process for each file."""
    THEIRS = auto()
    THEIRS_UNVALIDATED = auto()
    OURS = auto()
    VALIDATOR = auto()
    BATCH = auto()
    BATCH_UNVALIDATED = auto()


def take_sample(runner: Runner, module: Path) -> Sample | None:
    """None for a module that spirv-opt refuses. A failure of ours ends the benchmark."""
    ours, theirs = runner.scratch / "ours.spv", runner.scratch / "theirs.spv"
    try:
        run_afresh(runner.their_command([module, "-o", theirs]))
    except CommandFailed:
        return None
    run_afresh(runner.our_command([module, "-o", ours]))
    return Sample(module, count(module).instructions, count(ours).instructions, count(theirs).instructions)


def plan_commands(runner: Runner, samples: list[Sample]) -> list[tuple[Way, list[Argument]]]:
    """They must run in order, since the validator checks what the command before it wrote."""
    inputs, output = runner.scratch / "batch", runner.scratch / "out.spv"
    shutil.rmtree(inputs, ignore_errors=True)
    inputs.mkdir()
    commands = []
    for number, sample in enumerate(samples):
        single: list[Argument] = [shutil.copyfile(sample.module, inputs / f"{number}.spv"), "-o", output]
        commands += [(Way.THEIRS, runner.their_command(single)),
                     (Way.THEIRS_UNVALIDATED, runner.their_command(["--skip-validation", *single])),
                     (Way.OURS, runner.our_command(single)),
                     (Way.VALIDATOR, runner.validator_command(output))]
    batch: list[Argument] = ["-j1", inputs, "--out-dir", runner.scratch / "batch-out"]
    return [*commands, (Way.BATCH, runner.our_command(batch)),
            (Way.BATCH_UNVALIDATED, runner.our_command(["--skip-validation", *batch]))]


def cost_row(name: str, ways: Iterable[Way], costs: Iterable[float]) -> list[str | int]:
    total = dict.fromkeys(Way, 0.0)
    for way, cost in zip(ways, costs):
        total[way] += cost

    def beside(ours: Way, theirs: Way) -> list[str]:
        return [f"{total[ours]:,.0f}", f"{total[theirs] / total[ours]:.1f}x"]

    return [name, f"{total[Way.THEIRS]:,.0f}", *beside(Way.OURS, Way.THEIRS), *beside(Way.BATCH, Way.THEIRS),
            f"{total[Way.THEIRS_UNVALIDATED]:,.0f}", *beside(Way.BATCH_UNVALIDATED, Way.THEIRS_UNVALIDATED),
            f"{total[Way.OURS] / total[Way.VALIDATOR]:.2f}"]


def compare_folders(runner: Runner, folders: list[Path], counts_executed: bool) -> None:
    sizes: Table = [["Folder", "Modules", "In", "spv-opt", "spirv-opt", "Ratio", "Worst ratio", "Over 5% + 5"]]
    worst: Table = [["Module", "spv-opt", "spirv-opt"]]
    times: Table = [list(COST_HEADINGS)]
    executed: Table = [list(COST_HEADINGS)]
    for folder in folders:
        modules = sorted(folder.rglob("*.spv"))
        samples = [sample for module in modules if (sample := take_sample(runner, module))]
        if not samples:
            sys.exit(f"error: {folder} holds no .spv file that spirv-opt accepts")
        total = Sample(folder, *map(sum, list(zip(*samples))[1:]))
        by_ratio = sorted(samples, key=Sample.size_ratio, reverse=True)
        too_large = [sample for sample in by_ratio if sample.is_too_large()]
        name = folder.resolve().name
        sizes.append([name, f"{len(samples)} of {len(modules)}", total.instructions_in, total.instructions_ours,
                      total.instructions_theirs, f"{total.size_ratio():.3f}", f"{by_ratio[0].size_ratio():.2f}",
                      len(too_large)])
        for sample in (too_large or by_ratio)[:5]:
            worst.append([f"{name}/{sample.module.relative_to(folder)}", sample.instructions_ours,
                          sample.instructions_theirs])

        ways, commands = zip(*plan_commands(runner, samples))
        times.append(cost_row(name, ways, (1e3 * cost.seconds for cost in runner.measure_in_turn(commands))))
        if counts_executed:
            executed.append(cost_row(name, ways, (runner.count_executed(command) / 1e6 for command in commands)))
    print_table("Instructions inside functions, without line markers, in the modules that spirv-opt accepts", sizes)
    print_table("The worst modules", worst)
    print_table("Milliseconds. A batch has one thread, and spirv-val checks our outputs", times)
    if counts_executed:
        print_table("Millions of machine instructions executed", executed)
