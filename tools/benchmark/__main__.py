"""Runs spv-opt beside spirv-opt and prints time, peak memory, instruction counts and their ratios.

  tools/bench                                   the three workloads
  tools/bench FOLDER...                         the .spv files under each folder, in a batch and file by file
  tools/bench --scaling [SHAPE...]              spv-opt alone, on each shape at one and ten times its size
  tools/bench --plot FILE.svg                   time against module size
  tools/bench --kernels [KERNEL...]             what AMD's compiler makes kernels execute: counts, not times
  tools/bench --kernels --traffic               buffer traffic and time, without and with the copy to workgroup memory
  tools/bench --kernels --device gpu            the same, on a GPU
  tools/bench --statistics BEFORE AFTER         AMD's compiler's static statistics of two modules or folders
  tools/bench --generate SHAPE SIZE OUT.spv     only write a module

docs/benchmarks.md gives the methods, and the `measure:` comments that a KERNEL needs.
"""
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import compare_folders
from generated import compare_workloads, measure_scaling, plot_time_against_size
from machine_code import compare_statistics, count_kernels
from modules import GENERATORS, SCALING_SHAPES, WORKLOADS, generate
from radeon import ToolError
from runner import CommandFailed, Runner
from traffic import compare_traffic


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/bench", description=__doc__, epilog="shapes: " + " ".join(GENERATORS),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER")
    add("--workloads", nargs="*", choices=WORKLOADS, metavar="NAME", help="the named workloads, or all three")
    add("--scaling", nargs="*", choices=SCALING_SHAPES, metavar="SHAPE", help="the named shapes, or all")
    add("--plot", type=Path, metavar="FILE.svg")
    add("--kernels", nargs="*", metavar="KERNEL", help="files, folders or names in tools/benchmark/kernels, or all")
    add("--summary", action="store_true", help="for --kernels: only the long launches, as a Markdown table")
    add("--keep", type=Path, metavar="DIR", help="for --kernels: keep the modules and their disassembly there")
    add("-j", "--jobs", type=int, metavar="N", help="for --kernels: the number of processes (default: one per core)")
    add("--traffic", action="store_true", help="for --kernels: run those of shaders/workgroup on a Vulkan device")
    add("--device", help="implies --traffic; as spv-run takes it (default: lavapipe)")
    add("--statistics", nargs=2, type=Path, metavar=("BEFORE", "AFTER"))
    add("--generate", nargs=3, metavar=("SHAPE", "SIZE", "OUT.spv"))
    add("--mem2reg", action="store_true", help="compare --mem2reg with spirv-opt's passes for the same, in place of -O")
    add("--skip-validation", action="store_true", help="give that flag to both optimizers")
    add("--flags", type=shlex.split, default=[], help="more flags for spv-opt, as in --flags=--assume-aliasing")
    add("--validator-flags", type=shlex.split, default=["--scalar-block-layout"],
        help="for all tools (default: --scalar-block-layout)")
    add("--spirv-opt", default="spirv-opt", metavar="PATH", help="the spirv-opt to compare with")
    add("--runs", type=int, default=3, help="take the fastest of this many runs (default: 3)")
    add("--cpu-time", action="store_true", help="measure user and system time, which a busy machine disturbs less")
    add("--executed", action="store_true", help="for folders and --scaling: count machine instructions with valgrind")
    arguments = parser.parse_args()
    if arguments.generate and not (arguments.generate[0] in GENERATORS and arguments.generate[1].isdigit()):
        parser.error("--generate needs one of the shapes and a whole number")
    counting_flags = arguments.summary or arguments.keep or arguments.jobs is not None
    if arguments.kernels is None and (counting_flags or arguments.traffic):
        parser.error("--summary, --keep, --jobs and --traffic go with --kernels")
    if (arguments.traffic or arguments.device) and (counting_flags or arguments.kernels):
        parser.error("--traffic and --device take no KERNEL, --summary, --keep or --jobs")
    if arguments.jobs is not None and arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return arguments


def make_runner(arguments: argparse.Namespace, scratch: Path) -> Runner:
    ours = ["--mem2reg"] if arguments.mem2reg else ["-O"]
    theirs = ["--scalar-replacement=0", "--ssa-rewrite"] if arguments.mem2reg else ["-O"]
    both = ["--skip-validation"] if arguments.skip_validation else []
    return Runner(Path(os.environ["SPVOPT_BUILD"]).resolve(), arguments.spirv_opt, ours + both + arguments.flags,
                  theirs + both, arguments.validator_flags, arguments.runs, arguments.cpu_time, scratch)


def describe(runner: Runner) -> None:
    version = subprocess.check_output([runner.spirv_opt, "--version"], stderr=subprocess.STDOUT, text=True).strip()
    if version.startswith("spv-opt"):
        sys.exit(f"error: {runner.spirv_opt} is the alias of spv-opt; name the real one with --spirv-opt")
    print(f"spv-opt {' '.join(runner.our_flags)} beside spirv-opt {' '.join(runner.their_flags)} ({version})")
    print(f"{'CPU' if runner.use_cpu_time else 'Wall-clock'} time, the fastest of up to {runner.runs} runs", flush=True)


def run(arguments: argparse.Namespace, scratch: Path) -> bool:
    """Returns False if a measurement misses a gate."""
    if arguments.generate:
        name, size, output = arguments.generate
        generate(name, int(size), Path(output))
        return True
    runner = make_runner(arguments, scratch)
    if arguments.kernels is not None and (arguments.traffic or arguments.device):
        compare_traffic(runner, arguments.device)
        return True
    if arguments.kernels is not None:
        return count_kernels(runner, arguments.kernels, arguments.keep, arguments.summary, arguments.jobs)
    if arguments.statistics:
        return compare_statistics(runner, *arguments.statistics)
    describe(runner)
    if arguments.workloads is not None or not (arguments.folders or arguments.plot or arguments.scaling is not None):
        compare_workloads(runner, arguments.workloads)
    if arguments.folders:
        compare_folders(runner, arguments.folders, arguments.executed)
    if arguments.scaling is not None:
        measure_scaling(runner, arguments.scaling, arguments.executed)
    if arguments.plot:
        plot_time_against_size(runner, arguments.plot)
    return True


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(0 if run(parse_arguments(), Path(folder)) else 1)
    except (CommandFailed, ToolError, subprocess.CalledProcessError, OSError) as failure:
        sys.exit(f"error: {failure}")
