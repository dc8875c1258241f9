"""group_sources.py ROOT FILE...: prints a CMake list with the number of a unity group for each file.

Two files share a group only if neither keeps to itself a name that the other defines or includes.
"""
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

GROUP_SIZE = 16
INCLUDE_FOLDERS = ("", "src", "include", "tools")

# What a line that starts in the first column defines: a type, an alias, a function or a constant.
DEFINITION = re.compile(
    r"^(?:(?:class|struct|enum class|enum|using) (\w+)|\w[^=({\n]*?[ *&](\w+)(?:\(|\[| =|\{))", re.M)
INCLUDE = re.compile(r'^#include "(.*)"', re.M)


@functools.cache
def defined_names(file: Path) -> set[str]:
    return {kind or other for kind, other in DEFINITION.findall(file.read_text())} - {"namespace"}


@functools.cache
def direct_includes(root: Path, file: Path) -> set[Path]:
    candidates = (root / folder / name for name in INCLUDE.findall(file.read_text()) for folder in INCLUDE_FOLDERS)
    return {header for header in candidates if header.is_file()}


def included_names(root: Path, file: Path) -> set[str]:
    headers: set[Path] = set()
    pending = [file]
    while pending:
        new = direct_includes(root, pending.pop()) - headers
        headers |= new
        pending += new
    return set().union(*map(defined_names, headers))


class Group:
    """The names that its files keep to themselves, and all the names that they see."""

    def __init__(self) -> None:
        self.size = 0
        self.own: set[str] = set()
        self.seen: set[str] = set()

    def admits(self, own: set[str], seen: set[str]) -> bool:
        return self.size < GROUP_SIZE and not own & self.seen and not seen & self.own

    def add(self, own: set[str], seen: set[str]) -> None:
        self.size += 1
        self.own |= own
        self.seen |= seen


def group_numbers(root: Path, files: list[Path]) -> Iterator[int]:
    groups: list[Group] = []
    for file in files:
        included = included_names(root, file)
        seen, own = defined_names(file) | included, defined_names(file) - included
        number = next((number for number, group in enumerate(groups) if group.admits(own, seen)), len(groups))
        if number == len(groups):
            groups.append(Group())
        groups[number].add(own, seen)
        yield number


if __name__ == "__main__":
    root = Path(sys.argv[1])
    print(*group_numbers(root, [root / name for name in sys.argv[2:]]), sep=";", end="")
