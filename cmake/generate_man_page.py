"""generate_man_page.py SPV_OPT OUTPUT: writes the man page, with the flags as the program itself lists them."""
import re
import subprocess
import sys
from pathlib import Path

CLOSING = r""".SH ENVIRONMENT
.TP
.B SPV_OPT_FLAGS
Flags to add after those of the command line.
.SH EXIT STATUS
0 if every module was written, and otherwise 1. A module that fails leaves its output file as it was.
.SH NOTES
Under the name
.B spirv\-opt
it runs no pass unless a flag asks for one, assumes that buffers may alias, and does not copy to workgroup memory.
.SH SEE ALSO
.BR spirv\-opt (1),
.BR spirv\-val (1)
"""


def escape(text: str) -> str:
    return text.replace("\\", r"\e").replace("-", r"\-")


def flag_section(paragraph: str) -> list[str]:
    """A heading, then rows of a flag and its description with two or more spaces between them."""
    heading, *rows = paragraph.splitlines()
    lines = [".SS " + escape(heading.rstrip(":"))]
    for row in rows:
        flag, description = re.split(r" {2,}", row.strip(), maxsplit=1)
        lines += [".TP", rf"\fB{escape(flag)}\fR", escape(description)]
    return lines


def main() -> None:
    program, output = sys.argv[1:]

    def paragraphs(flag: str) -> list[str]:
        return subprocess.run([program, flag], check=True, capture_output=True, text=True).stdout.split("\n\n")

    usage, description, *sections = paragraphs("--help")
    version = paragraphs("--version")[0].splitlines()[0]
    synopsis = [escape(line.removeprefix("Usage:").strip()) for line in usage.splitlines()]
    lines = [f'.TH SPV\\-OPT 1 "" "{version}" "User Commands"', ".SH NAME", r"spv\-opt \- optimize SPIR\-V modules",
             ".SH SYNOPSIS", ".nf", *synopsis, ".fi", ".SH DESCRIPTION", escape(description), ".SH OPTIONS"]
    for section in sections:
        lines += flag_section(section)
    Path(output).write_text("\n".join([*lines, CLOSING]), encoding="utf-8")


if __name__ == "__main__":
    main()
