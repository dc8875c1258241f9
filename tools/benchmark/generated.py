"""Measurements on generated modules."""
from pathlib import Path

from modules import SCALING_SHAPES, WORKLOADS, count, generate
from plot import Series, draw_log_log
from runner import Argument, Runner, Table, print_table


def compare_workloads(runner: Runner, names: list[str] | None) -> None:
    costs: Table = [["Workload", "Input kB", "spv-opt s", "spirv-opt s", "Speed-up", "spv-opt MiB", "spirv-opt MiB",
                     "Ratio"]]
    sizes: Table = [["Workload", "In", "spv-opt", "spirv-opt", "Ratio", "Locals left", "Calls left"]]
    ours, theirs = runner.scratch / "ours.spv", runner.scratch / "theirs.spv"
    for name in names or WORKLOADS:
        label = f"{name} {WORKLOADS[name].size}"
        module = generate(name, WORKLOADS[name].size, runner.scratch / "in.spv")
        our_cost, their_cost = runner.ours(module, "-o", ours), runner.theirs(module, "-o", theirs)
        costs.append([label, module.stat().st_size // 1000, f"{our_cost.seconds:.3f}", f"{their_cost.seconds:.2f}",
                      f"{their_cost.seconds / our_cost.seconds:.0f}x", f"{our_cost.peak_mib:.0f}",
                      f"{their_cost.peak_mib:.0f}", f"{our_cost.peak_mib / their_cost.peak_mib:.3f}"])
        left, their_count = count(ours), count(theirs).instructions
        sizes.append([label, count(module).instructions, left.instructions, their_count,
                      f"{left.instructions / their_count:.3f}", left.local_variables, left.calls])
    print_table("Time and peak memory of the whole process", costs)
    print_table("Instructions inside functions, without line markers", sizes)


def measure_scaling(runner: Runner, names: list[str] | None, counts_executed: bool) -> None:
    rows: Table = [["Shape", "Input MB", "Seconds", "MiB", "Memory / input", "Input growth", "Output growth",
                    "Time growth", "Memory growth", *(["Executed growth"] if counts_executed else [])]]
    for name in names or SCALING_SHAPES:
        size = 10 * SCALING_SHAPES[name].size
        modules = [generate(name, n, runner.scratch / f"{n}.spv") for n in (size // 10, size)]
        outputs = [module.with_suffix(".out") for module in modules]
        commands = [runner.our_command(["--skip-validation", module, "-o", output])
                    for module, output in zip(modules, outputs)]
        costs = runner.measure_in_turn(commands)
        figures = [(module.stat().st_size, output.stat().st_size, *cost)
                   for module, output, cost in zip(modules, outputs, costs)]
        input_bytes, _, seconds, peak_mib = figures[1]
        growth = [f"{large / small:.1f}x" for small, large in zip(*figures)]
        if counts_executed:
            growth.append(f"{runner.count_executed(commands[1]) / runner.count_executed(commands[0]):.1f}x")
        rows.append([f"{name} {size}", f"{input_bytes / 1e6:.1f}", f"{seconds:.3f}", f"{peak_mib:.0f}",
                     f"{peak_mib * 2**20 / input_bytes:.1f}", *growth])
    print_table("spv-opt --skip-validation, and its growth from a tenth of the size", rows)


def plot_time_against_size(runner: Runner, output: Path) -> None:
    series: Series = {"spirv-opt": [], "spv-opt": [], "spv-opt --skip-validation": []}
    rows: Table = [["post-inline", "Input kB", *series]]
    for size in (300, 1000, 3000, 10000, 30000):
        module = generate("post-inline", size, runner.scratch / "in.spv")
        arguments: list[Argument] = [module, "-o", runner.scratch / "out.spv"]
        costs = [runner.theirs(*arguments), runner.ours(*arguments), runner.ours("--skip-validation", *arguments)]
        kilobytes = module.stat().st_size / 1000
        for points, cost in zip(series.values(), costs):
            points.append((kilobytes, cost.seconds))
        rows.append([str(size), round(kilobytes), *(f"{cost.seconds:.4f}" for cost in costs)])
    output.write_text(draw_log_log(series, "Module size (kB)", "Time of the whole process (s)"))
    print_table(f"Seconds, as drawn in {output}", rows)
