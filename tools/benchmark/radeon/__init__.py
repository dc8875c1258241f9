"""Counts what a kernel executes on a Radeon RX 6800, with no GPU.

Mesa's RADV compiles the kernel (driver), and an emulator runs one workgroup of the machine code (emulator).
"""


class ToolError(Exception):
    """A failure to show to the user without a traceback."""
