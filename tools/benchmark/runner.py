"""Runs and measures whole processes."""
import subprocess
from collections.abc import Container, Iterable, Sequence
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
        measured = [self.build / "spvopt-measure", *command]
        result = subprocess.run(measured, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            raise CommandFailed(f"{' '.join(map(str, command))} failed:\n{result.stderr[:2000]}")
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

    def ours_in_turn(self, argument_lists: Iterable[Sequence[Argument]]) -> list[Cost]:
        """The fastest run of each. They take turns, so that a change in the machine's speed meets them all."""
        commands = [self.our_command(arguments) for arguments in argument_lists]
        rounds = [[self.measure_once(command) for command in commands] for _ in range(self.runs)]
        return [min(costs) for costs in zip(*rounds)]

    def theirs(self, *arguments: Argument) -> Cost:
        return self.measure([self.spirv_opt, *self.their_flags, *self.validator_flags, *arguments])

    def validator(self, module: Path) -> Cost:
        return self.measure(["spirv-val", *self.validator_flags, module])


def print_table(title: str, rows: Table, text_columns: Container[int] = (0,)) -> None:
    """As Markdown. The first row holds the headings, and all but the text columns are aligned to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * (width - 1) + ("-" if n in text_columns else ":") for n, width in enumerate(widths)])
    print(f"\n{title}\n")
    for row in cells:
        padded = [cell.ljust(widths[n]) if n in text_columns else cell.rjust(widths[n]) for n, cell in enumerate(row)]
        print("|", " | ".join(padded), "|", flush=True)
