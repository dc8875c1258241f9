"""Compares the driver's static statistics of two SPIR-V modules, or of two folders of them."""
from dataclasses import dataclass, field
from pathlib import Path

from . import ToolError
from .driver import INSTRUCTIONS, LDS_BYTES, SCRATCH_BYTES, VGPRS, WAVES, Driver, Statistics

# The driver's name -> ours.
TITLES = {INSTRUCTIONS: "instructions", VGPRS: "VGPRs", WAVES: "waves per SIMD", LDS_BYTES: "LDS bytes",
          SCRATCH_BYTES: "scratch bytes"}


@dataclass
class Comparison:
    pairs: dict[str, tuple[Statistics, Statistics]] = field(default_factory=dict)  # by "module:entry point"
    failed: list[str] = field(default_factory=list)  # entry points that compile before, but not after
    skipped: list[str] = field(default_factory=list)  # modules in which nothing compiles before

    def totals(self) -> dict[str, tuple[int, int]]:
        """The sums before and after, over the entry points that compile in both."""
        pairs = self.pairs.values()
        return {title: (sum(a[key] for a, _ in pairs), sum(b[key] for _, b in pairs)) for key, title in TITLES.items()}

    def regressions(self) -> list[str]:
        found = [f"{entry}: is missing afterwards, or does not compile" for entry in self.failed]
        for entry, (before, after) in self.pairs.items():
            for key, worse in (WAVES, -1), (SCRATCH_BYTES, 1):
                if (after[key] - before[key]) * worse > 0:
                    found.append(f"{entry}: {TITLES[key]} {before[key]} -> {after[key]}")
        return found


def pair_files(before: Path, after: Path) -> dict[str, tuple[Path, Path]]:
    """Two modules, or each .spv below one folder and the file of the same relative path below the other."""
    if before.is_file() and after.is_file():
        return {before.name: (before, after)}
    if before.is_dir() and after.is_dir():
        names = [path.relative_to(before) for path in sorted(before.rglob("*.spv"))]
        return {str(name): (before / name, after / name) for name in names}
    raise ToolError(f"{before} and {after} must be two files or two folders")


def compare(driver: Driver, before: Path, after: Path) -> Comparison:
    files = pair_files(before, after)
    compiled = driver.statistics(sorted({path for pair in files.values() for path in pair if path.is_file()}))
    result = Comparison()
    for name, (old, new) in files.items():
        if not compiled.get(old):
            result.skipped.append(name)
        for entry, values in compiled.get(old, {}).items():
            if entry in compiled.get(new, {}):
                result.pairs[f"{name}:{entry}"] = values, compiled[new][entry]
            else:
                result.failed.append(f"{name}:{entry}")
    if not result.pairs and not result.failed:
        raise ToolError(f"{before} has no compute, vertex or fragment entry point that compiles")
    return result
