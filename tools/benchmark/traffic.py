"""The buffer traffic and time of the kernels in shaders/workgroup, without and with the copy to workgroup memory."""
import re
import subprocess
from pathlib import Path

from runner import Argument, CommandFailed, Runner, Table, print_table

KERNELS = Path(__file__).resolve().parents[2] / "shaders" / "workgroup"
SEEDED_BINDINGS = range(4)
SEEDED_WORDS = 1 << 18


def output_of(*command: Argument) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise CommandFailed(f"{' '.join(map(str, command))} failed\n{result.stdout[-1000:]}{result.stderr[:1000]}")
    return result.stdout


def dispatch_of(kernel: Path) -> list[str] | None:
    """The options of spv-run for the first `run:` line after which loads are meant to fall; None if there is none."""
    found = re.search(r"^(?://|;) run: (.*)\n(?://|;) want: .*loads/", kernel.read_text(), re.MULTILINE)
    if not found:
        return None
    words = [word.split("=", 1) for word in found[1].split()]
    data = dict(words).get("data", "u32")
    buffers = {str(binding): f"{SEEDED_WORDS}x{data}=random" for binding in SEEDED_BINDINGS}
    buffers.update(value.partition("=")[::2] for key, value in words if key == "buffer")
    return ([f"--{key}={value}" for key, value in words if key in ("groups", "push", "spec")] +
            [f"--buffer={binding}={contents}" for binding, contents in buffers.items()])


def measure(runner: Runner, module: Path, dispatch: list[str], device: list[str]) -> tuple[int, int, str, str]:
    """The scalars loaded from and stored to storage buffers, the milliseconds, and the device's name."""
    report = output_of(runner.build / "spv-run", module, *dispatch, *device, "--traffic", "--time")
    counts = re.findall(r"^(?:Physical)?StorageBuffer +(\d+) +(\d+)", report, re.MULTILINE)
    time = re.search(r"([\d.]+) ms .*?on (.*)", report)
    if not time:
        raise CommandFailed(f"spv-run gave no time for {module}:\n{report[-1000:]}")
    milliseconds, name = time.groups()
    return sum(int(loads) for loads, _ in counts), sum(int(stores) for _, stores in counts), milliseconds, name


def compare_traffic(runner: Runner, device: str | None) -> None:
    rows: Table = [["Kernel", "Loads before", "Loads after", "Fall", "Stores before", "Stores after", "ms before",
                    "ms after"]]
    source, module = runner.scratch / "kernel.spv", runner.scratch / "optimized.spv"
    for kernel in sorted(KERNELS.iterdir()):
        dispatch = dispatch_of(kernel)
        if dispatch is None:
            continue
        compiler = ["spirv-as"] if kernel.suffix == ".spvasm" else ["glslangValidator", "-V"]
        output_of(*compiler, "--target-env", "vulkan1.2", kernel, "-o", source)
        figures = []
        for flags in (["--no-copy-to-workgroup"], ["--workgroup-min-reuse=8"]):
            output_of(runner.build / "spv-opt", *runner.our_flags, *flags, source, "-o", module)
            figures.append(measure(runner, module, dispatch, ["--device", device] if device else []))
        loads, stores, times, names = zip(*figures)
        rows.append([kernel.stem, *loads, f"{loads[0] / loads[1]:.1f}x", *stores, *times])
    print_table(f"Scalars moved to and from storage buffers, and kernel time on {names[0]}", rows)
    if "llvmpipe" in names[0]:
        print("\nThis device is lavapipe, which runs on the CPU: its times tell nothing about a GPU.")
