#!/usr/bin/env python3
"""tidy.py BUILD_DIR [PATH...]: runs clang-tidy on every source file of the build, or on those under the paths.

clang-tidy spends most of its time in the standard headers, once for each file. So files are checked in groups, joined
into one. A group that fails is halved, down to single files, and only their findings count.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-14", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]

sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "cmake"))
from group_sources import group_numbers  # noqa: E402

Entry = dict[str, str]  # of compile_commands.json
Flags = tuple[str, ...]


def compiler_flags(entry: Entry) -> Flags:
    words = shlex.split(entry["command"])
    return tuple(word for word in words[1:words.index("-o")] if not word.startswith("-Werror"))


def make_groups(entries: list[Entry]) -> list[tuple[list[Path], Flags]]:
    """Lists of files that have the same flags and can be joined, each with its flags."""
    files_by_flags: dict[Flags, list[Path]] = defaultdict(list)
    groups: dict[tuple[Flags, int], list[Path]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry["file"]):
        files_by_flags[compiler_flags(entry)].append(Path(entry["file"]))
    for flags, files in files_by_flags.items():
        for file, number in zip(files, group_numbers(ROOT, files)):
            groups[flags, number].append(file)
    return [(files, flags) for (flags, _), files in groups.items()]


def findings(files: list[Path], flags: Flags) -> str:
    if len(files) == 1:
        result = subprocess.run([*TIDY, files[0], "--", *flags], capture_output=True, text=True)
        return f"{files[0]}:\n{result.stdout}{result.stderr}" if result.returncode != 0 else ""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("\n".join(file.read_text() for file in files))
        joined.flush()
        folders = sorted({f"-iquote{file.parent}" for file in files})
        # One file's local names may shadow another's constants; the compiler's warnings are the build's business.
        if subprocess.run([*TIDY, joined.name, "--", *flags, *folders, "-w"], capture_output=True).returncode == 0:
            return ""
    half = len(files) // 2
    return findings(files[:half], flags) + findings(files[half:], flags)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    wanted = [Path(path).resolve() for path in sys.argv[2:]] or [ROOT]
    entries = [entry for entry in json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
               if any(Path(entry["file"]).resolve().is_relative_to(path) for path in wanted)]
    if not entries:
        sys.exit("error: the build has no such source files")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        report = "".join(pool.map(lambda group: findings(*group), make_groups(entries)))
    print(f"{report}clang-tidy checked {len(entries)} files")
    sys.exit(1 if report else 0)


if __name__ == "__main__":
    main()
