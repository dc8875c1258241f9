"""group_sources.py ROOT FILE...: prints a CMake list with the number of a unity group for each file.

Two files share a group only if neither keeps to itself a name that the other defines or includes.
"""
import functools
import re
import sys
from pathlib import Path

GROUP_SIZE = 16
INCLUDE_FOLDERS = ("", "src", "include", "tools")

# What a line that starts in the first column defines: a type, an alias, a function or a constant.
DEFINITION = re.compile(r"^(?:(?:class|struct|enum class|enum|using) (\w+)|\w[^=({\n]*?[ *&](\w+)(?:\(|\[| =|\{))", re.M)
INCLUDE = re.compile(r'^#include "(.*)"', re.M)


@functools.cache
def defined_names(file):
    return {kind or other for kind, other in DEFINITION.findall(file.read_text())} - {"namespace"}


@functools.cache
def direct_includes(root, file):
    candidates = (root / folder / name for name in INCLUDE.findall(file.read_text()) for folder in INCLUDE_FOLDERS)
    return {header for header in candidates if header.is_file()}


def included_names(root, file):
    headers, pending = set(), [file]
    while pending:
        new = direct_includes(root, pending.pop()) - headers
        headers |= new
        pending += new
    return set().union(*map(defined_names, headers))


def group_numbers(root, files):
    groups = []
    for file in files:
        included = included_names(root, file)
        seen, own = defined_names(file) | included, defined_names(file) - included
        for number, (members, all_own, all_seen) in enumerate(groups):
            if len(members) < GROUP_SIZE and not own & all_seen and not seen & all_own:
                break
        else:
            number = len(groups)
            groups.append(([], set(), set()))
        members, all_own, all_seen = groups[number]
        members.append(file)
        all_own |= own
        all_seen |= seen
        yield number


if __name__ == "__main__":
    root = Path(sys.argv[1])
    print(*group_numbers(root, [root / name for name in sys.argv[2:]]), sep=";", end="")
