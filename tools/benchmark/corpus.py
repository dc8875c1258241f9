"""Compares the optimizers on a folder of modules."""
import json
import shutil
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from modules import count
from runner import Argument, CommandFailed, Cost, Runner, Table, print_table


class Sample(NamedTuple):
    module: Path
    instructions_in: int
    instructions_ours: int
    instructions_theirs: int
    seconds_ours: float
    seconds_theirs: float
    seconds_validator: float

    def size_ratio(self) -> float:
        return self.instructions_ours / max(self.instructions_theirs, 1)

    def is_too_large(self) -> bool:
        return self.instructions_ours > 1.1 * self.instructions_theirs + 5


def take_sample(runner: Runner, module: Path) -> Sample | None:
    """None for a module that spirv-opt refuses. A failure of ours ends the benchmark."""
    ours, theirs = runner.scratch / "ours.spv", runner.scratch / "theirs.spv"
    try:
        their_cost = runner.theirs(module, "-o", theirs)
    except CommandFailed:
        return None
    our_cost = runner.ours(module, "-o", ours)
    return Sample(module, count(module).instructions, count(ours).instructions, count(theirs).instructions,
                  our_cost.seconds, their_cost.seconds, runner.validator(ours).seconds)


def measure_batch(runner: Runner, folder: Path, samples: list[Sample]) -> tuple[Cost, Cost, float]:
    """The cost of a batch on one thread, with and without validation, and our share of the time that it reports."""
    inputs, report = runner.scratch / "batch", runner.scratch / "report.json"
    shutil.rmtree(inputs, ignore_errors=True)
    for sample in samples:
        copy = inputs / sample.module.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sample.module, copy)
    arguments: list[Argument] = ["-j1", inputs, "--out-dir", runner.scratch / "batch-out"]
    shares = []
    for _ in range(runner.runs):
        runner.ours(*arguments, "--report", report)
        passes = [row for module in json.loads(report.read_text())["modules"] for row in module["passes"]]
        own = sum(row["seconds"] for row in passes if row["name"] != "validate")
        shares.append(own / sum(row["seconds"] for row in passes))
    return runner.ours(*arguments), runner.ours(*arguments, "--skip-validation"), statistics.median(shares)


def compare_folders(runner: Runner, folders: list[Path]) -> None:
    sizes: Table = [["Folder", "Modules", "In", "spv-opt", "spirv-opt", "Ratio", "Worst ratio", "Over 10% + 5"]]
    times: Table = [["Folder", "spirv-opt", "Batch -j1", "Speed-up", "Batch MiB", "Our share", "Unvalidated",
                     "File by file", "spirv-val", "Ratio"]]
    worst: Table = [["Module", "spv-opt", "spirv-opt"]]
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

        batch, unvalidated, own_share = measure_batch(runner, folder, samples)
        times.append([name, f"{total.seconds_theirs:.2f}", f"{batch.seconds:.3f}",
                      f"{total.seconds_theirs / batch.seconds:.1f}x", f"{batch.peak_mib:.0f}", f"{own_share:.1%}",
                      f"{unvalidated.seconds:.3f}", f"{total.seconds_ours:.2f}", f"{total.seconds_validator:.2f}",
                      f"{total.seconds_ours / total.seconds_validator:.2f}"])
    print_table("Instructions inside functions, without line markers, in the modules that spirv-opt accepts", sizes)
    print_table("The worst modules", worst)
    print_table("Seconds. spirv-opt and spirv-val take one process for each file; spirv-val checks our outputs", times)
