#!/usr/bin/env python3
"""check-portability.py: fails if a system's header or macro, or a compiler's extension or flag, stands outside the
platform layer. It first tries its rules on the examples below.
"""
import doctest
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The public headers cannot include the layer, so export.h is its outpost among them.
LAYER = ("src/platform/", "tests/platform/", "cmake/Platform.cmake", "include/spvopt/export.h")

# Headers are allowed by name, since nobody can list those of all systems.
PORTABLE_HEADER = re.compile(
    r"[a-z_]+|(assert|ctype|errno|float|inttypes|limits|math|stdarg|stdbool|stddef|stdint|stdio|stdlib|string)\.h"
    r"|(spvopt|spirv|spirv-tools|glslang|shaderc|vulkan|CLI|nlohmann|catch2)/.*")
INCLUDE = re.compile(r"^\s*#\s*include\s*<(.*?)>", re.M)

# Names that start with two underscores, or with one and a capital, belong to the compiler and the system.
EXTENSION = re.compile(r"\b(?:__\w+|_[A-Z]\w+|gnu::\w+|clang::\w+|asm\b|typeof\b)|#\s*pragma\s+(?!once)\w+")
STANDARD_NAMES = {"__cplusplus", "__FILE__", "__LINE__", "__func__", "__VA_ARGS__", "__VA_OPT__", "__has_include",
                  "_Exit"}
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""", re.S)

FLAG = re.compile(
    r"(?<![\w}>/.-])(?:LINKER:|--param|-(?:[Wfm][a-zA-Z]|O[0-3gsz]\b|g\d?\b|l:|static|std=|pthread))[^\s)]*")
# The words after FLAGS, COMMAND or "--" are a program's, such as spv-opt's own -O0.
COMMENT_OR_COMMAND = re.compile(r"#[^\n]*|(?:\bFLAGS|\bCOMMAND| --)\s[^\n]*")

Finding = tuple[int, str]  # a line's number, and what stands there


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Finding]:
    for match in pattern.finditer(text):
        yield text.count("\n", 0, match.end()) + 1, match[pattern.groups]


def source_findings(text: str) -> list[Finding]:
    r"""
    >>> source_findings('#include <vector>\n#include <unistd.h>\n#include <sys/mman.h>\n#include <stdio.h>')
    [(2, 'unistd.h'), (3, 'sys/mman.h')]
    >>> source_findings('#ifdef _WIN32\n[[gnu::cold]] __int128 f() { return 1\'0 + __builtin_clz(1\'0); }')
    [(1, '_WIN32'), (2, 'gnu::cold'), (2, '__int128'), (2, '__builtin_clz')]
    >>> source_findings('#pragma once\n// __a\nf("__b", \'"\', R"(\n__c)", __LINE__);\n#pragma GCC unroll 2')
    [(5, '#pragma GCC')]
    """
    code = blank_out(COMMENT_OR_LITERAL, text)
    return ([(line, name) for line, name in matches(INCLUDE, code) if not PORTABLE_HEADER.fullmatch(name)] +
            [(line, name) for line, name in matches(EXTENSION, code) if name not in STANDARD_NAMES])


def cmake_findings(text: str) -> list[Finding]:
    r"""
    >>> cmake_findings('add_compile_options(-O2 $<$<BOOL:1>:-Wall>)\nset(CMAKE_CXX_FLAGS -fno-rtti LINKER:-z,now)')
    [(1, '-O2'), (1, '-Wall>'), (2, '-fno-rtti'), (2, 'LINKER:-z,now')]
    >>> cmake_findings('# -Wall\nadd_test(NAME spv-fuzz COMMAND spv-opt -O0)\nset(name ${name}-static)')
    []
    """
    return list(matches(FLAG, blank_out(COMMENT_OR_COMMAND, text)))


def file_findings(name: str) -> list[Finding]:
    if name.endswith((".cpp", ".hpp", ".c", ".h")):
        return source_findings((ROOT / name).read_text())
    if name.endswith((".cmake", "CMakeLists.txt")):
        return cmake_findings((ROOT / name).read_text())
    return []


def main() -> None:
    if doctest.testmod().failed:
        sys.exit("error: the rules fail their own examples")
    names = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard"],
                                    cwd=ROOT, text=True).splitlines()
    report = [f"{name}:{line}: {text} belongs in src/platform or cmake/Platform.cmake"
              for name in names if not name.startswith(LAYER) for line, text in file_findings(name)]
    if report:
        sys.exit("\n".join(report))


if __name__ == "__main__":
    main()
