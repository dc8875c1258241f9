"""Reports on the machine code that AMD's compiler makes: what kernels execute, and what whole modules take."""
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import zip_longest
from pathlib import Path

from radeon import ToolError
from radeon.comparison import compare
from radeon.driver import Driver
from radeon.launches import Kernel, find_kernels
from radeon.measure import Bench, Outcome
from runner import Runner, Table, print_table

CAVEAT = "These are counts from one vendor's compiler (Mesa's RADV, for a Radeon RX 6800), and not times."
ROW = "{:34}{:6}{:>8}{:>7}{:>7}{:>7}{:>7}{:>9}{:>6}{:>6}  {}"
HEADINGS = ["per wave", "", "instrs", "vmem", "lines", "LDS", "ideal", "barriers", "VGPRs", "waves", ""]
SUMMARIZED_LAUNCH = "long"


def print_launch(outcome: Outcome) -> None:
    title = f"{outcome.kernel}/{outcome.launch}"
    for variant, row in outcome.rows.items():
        if row.measurement is None:
            print(f"{title:34}{variant:6}ERROR: {row.misses['error']}", flush=True)
            return
        counts = row.measurement.counts
        numbers = [counts.instructions, counts.vector_memory, counts.cache_lines, counts.lds_cycles,
                   counts.ideal_lds_cycles, counts.barriers, row.measurement.vgprs, row.measurement.waves]
        notes = [f"MISS {gate}: {how}" for gate, how in row.misses.items()]
        if counts.strays:
            notes.append(f"note: {counts.strays:g} accesses out of range")
        print(ROW.format(title, variant, *map(round, numbers), "; ".join(notes)).rstrip(), flush=True)
        title = ""


def print_summary(outcomes: Sequence[Outcome]) -> None:
    """Two kernels to a row, which keeps the table to one screen."""
    def cells(outcome: Outcome) -> list[str | int]:
        counts = {variant: round(row.measurement.counts.instructions)
                  for variant, row in outcome.rows.items() if row.measurement}
        name = outcome.kernel + (" (misses)" if outcome.misses() else "")
        return [name, *(counts.get(variant, "") for variant in ("naive", "ours", "hand"))]

    kernels = [cells(outcome) for outcome in outcomes]
    half = (len(kernels) + 1) // 2
    rows: Table = [["Kernel", "Naive", "Ours", "Hand", "Kernel", "Naive", "Ours", "Hand"]]
    rows += [[*left, *right] for left, right in zip_longest(kernels[:half], kernels[half:], fillvalue=4 * [""])]
    print_table(f"Instructions per wave in the {SUMMARIZED_LAUNCH} launches", rows, text_columns=(0, 4))


def summarized_launches(kernels: Sequence[Kernel]) -> list[Kernel]:
    chosen = [Kernel(source, [launch]) for source, launches in kernels for launch in launches
              if launch.name == SUMMARIZED_LAUNCH]
    if not chosen:
        raise ToolError(f"no kernel has a launch that is named {SUMMARIZED_LAUNCH}")
    return chosen


def count_kernels(runner: Runner, names: Sequence[str], keep: Path | None, summary: bool, jobs: int | None) -> bool:
    """Returns whether every launch passes its gates."""
    kernels = summarized_launches(find_kernels(names)) if summary else find_kernels(names)
    optimizer = runner.build / "spv-opt"
    if not optimizer.is_file():
        raise ToolError(f"there is no {optimizer}")
    bench = Bench(Driver.set_up(runner.build), runner.our_command([]), keep or runner.scratch)
    bench.folder.mkdir(parents=True, exist_ok=True)

    print(CAVEAT, flush=True)
    if not summary:
        print(f"\n{ROW.format(*HEADINGS).rstrip()}", flush=True)
    outcomes = []
    with ProcessPoolExecutor(jobs) as pool:
        for of_kernel in pool.map(bench.judge, kernels):
            outcomes += of_kernel
            for outcome in [] if summary else of_kernel:
                print_launch(outcome)
    if summary:
        print_summary(outcomes)

    missed = [outcome for outcome in outcomes if outcome.misses()]
    print(f"\n{len(outcomes) - len(missed)} of {len(outcomes)} launches pass")
    for outcome in missed:
        print(f"  {outcome.kernel}/{outcome.launch} ({', '.join(outcome.misses())})")
    return not missed


def compare_statistics(runner: Runner, before: Path, after: Path) -> bool:
    """Returns whether every entry point still compiles, keeps its waves, and needs no more scratch memory."""
    result = compare(Driver.set_up(runner.build), before, after)
    rows: Table = [["Statistic", "Before", "After", "Change"]]
    rows += [[title, old, new, f"{new / old - 1:+.2%}" if old else ""] for title, (old, new) in result.totals().items()]
    print(CAVEAT)
    print_table(f"Sums over {len(result.pairs)} entry points", rows)
    regressions = result.regressions()
    print(f"\n{len(regressions)} regressions; {len(result.skipped)} modules are left out, as nothing in them compiles")
    for line in regressions:
        print(f"  {line}")
    return not regressions
