"""Runs and measures whole processes."""
import re
import shutil
import subprocess
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Argument = str | Path
Table = list[list[str | int]]


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


class CommandFailed(Exception):
    pass


def run_afresh(command: Sequence[Argument]) -> subprocess.CompletedProcess[str]:
    """Removes the command's outputs first, since some file systems flush a file that replaces another."""
    for flag, output in zip(command, command[1:]):
        if flag == "-o":
            Path(output).unlink(missing_ok=True)
        elif flag == "--out-dir":
            shutil.rmtree(output, ignore_errors=True)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise CommandFailed(f"{' '.join(map(str, command))} failed:\n{result.stderr[:2000]}")
    return result


@dataclass
class Runner:
    build: Path
    spirv_opt: str
    our_flags: list[str]
    their_flags: list[str]
    validator_flags: list[str]
    runs: int
    use_cpu_time: bool
    scratch: Path

    def measure_once(self, command: Sequence[Argument]) -> Cost:
        result = run_afresh([self.build / "spvopt-measure", *command])
        wall, cpu, peak_kib = map(float, result.stdout.split())
        return Cost(cpu if self.use_cpu_time else wall, peak_kib / 1024)

    def measure(self, command: Sequence[Argument]) -> Cost:
        """The fastest of several runs. Noise matters little to a run of many seconds, which is not repeated."""
        costs = [self.measure_once(command)]
        while len(costs) < self.runs and sum(cost.seconds for cost in costs) < 5:
            costs.append(self.measure_once(command))
        return min(costs)

    def our_command(self, arguments: Sequence[Argument]) -> list[Argument]:
        return [self.build / "spv-opt", *self.our_flags, *self.validator_flags, *arguments]

    def ours(self, *arguments: Argument) -> Cost:
        return self.measure(self.our_command(arguments))

    def measure_in_turn(self, commands: Sequence[Sequence[Argument]]) -> list[Cost]:
        """The fastest run of each. They take turns, so that a change in the machine's speed meets them all."""
        rounds = [[self.measure_once(command) for command in commands] for _ in range(self.runs)]
        return [min(costs) for costs in zip(*rounds)]

    def count_executed(self, command: Sequence[Argument]) -> int:
        """The machine instructions that the process executes outside the kernel, which no other load changes."""
        profile = self.scratch / "cachegrind.out"
        run_afresh(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={profile}", *command])
        return int(re.findall(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)[0])

    def their_command(self, arguments: Sequence[Argument]) -> list[Argument]:
        return [self.spirv_opt, *self.their_flags, *self.validator_flags, *arguments]

    def theirs(self, *arguments: Argument) -> Cost:
        return self.measure(self.their_command(arguments))

    def validator_command(self, module: Path) -> list[Argument]:
        return ["spirv-val", *self.validator_flags, module]


def print_table(title: str, rows: Table, text_columns: Container[int] = (0,)) -> None:
    """As Markdown. The first row holds the headings, and all but the text columns are aligned to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * (width - 1) + ("-" if n in text_columns else ":") for n, width in enumerate(widths)])
    print(f"\n{title}\n")
    for row in cells:
        padded = [cell.ljust(widths[n]) if n in text_columns else cell.rjust(widths[n]) for n, cell in enumerate(row)]
        print("|", " | ".join(padded), "|", flush=True)
