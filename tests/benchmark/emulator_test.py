"""Runs short programs of RDNA2 assembly on the emulator, and checks the gates and launches. It needs no driver."""
import struct
import unittest
from array import array

from radeon import emulator, gates, launches, spirv
from radeon.driver import CODE_BYTES, LDS_BYTES, SCRATCH_BYTES, Shader
from radeon.emulator import Counts, EmulationError, Result
from radeon.gates import Measurement

# After this, s[0:3] describes the one buffer, s6 is a push constant, v0 is the local id, and v1 is four times that.
PROLOGUE = """
s_load_dwordx4 s[0:3], s[4:5], null
v_lshlrev_b32_e32 v1, 2, v0
"""
STORE_V2 = """
buffer_store_dword v2, v1, s[0:3], 0 offen
s_endpgm
"""


def run(code: str, invocations: int = 32, words: int = 1024, push: int = 0) -> Result:
    """Element i of the buffer starts as i."""
    lines = [line.strip() for line in (PROLOGUE + code).splitlines() if line.strip()]
    shader = Shader(
        statistics={CODE_BYTES: 4 * len(lines), LDS_BYTES: 8192, SCRATCH_BYTES: 0},
        assembly="\n".join(line if line.endswith(":") else f"\t{line} ; 00000000" for line in lines),
        local_size=(invocations, 1, 1), bindings=[(0, 0)], wave_size=32, set_sgprs={0: 4}, push_pointer_sgpr=None,
        push_sgprs={0: 6}, group_count_sgprs=range(0), group_id_sgprs={}, wave_info_sgpr=None)
    return emulator.run(shader, {(0, 0): array("I", range(words)).tobytes()}, [push])


def first_words(result: Result, count: int) -> list[int]:
    return array("I", result.buffers[0, 0]).tolist()[:count]


class EmulatorTest(unittest.TestCase):
    def test_a_loop_counts_each_trip(self) -> None:
        result = run("""
            v_mov_b32_e32 v2, 0
            BB1:
            v_add_nc_u32_e32 v2, v2, v0
            s_nop 0
            s_sub_u32 s6, s6, 1
            s_cmp_lg_u32 s6, 0
            s_cbranch_scc1 BB1""" + STORE_V2, push=5)
        self.assertEqual(first_words(result, 32), [5 * lane for lane in range(32)])
        self.assertEqual(result.per_wave.instructions, 3 + 5 * 4 + 2)

    def test_inactive_lanes_store_nothing(self) -> None:
        result = run("v_mov_b32_e32 v2, -1 \n v_cmpx_gt_u32_e32 3, v0" + STORE_V2)
        self.assertEqual(first_words(result, 5), [emulator.WORD] * 3 + [3, 4])

    def test_float_constants_and_modifiers(self) -> None:
        result = run("v_cvt_f32_u32_e32 v2, v0 \n v_fma_f32 v2, -v2, 0.5, 4.0" + STORE_V2)
        self.assertEqual(struct.unpack_from("<32f", result.buffers[0, 0]), tuple(4 - lane / 2 for lane in range(32)))

    def test_cache_lines_follow_the_stride(self) -> None:
        for shift, lines in (2, 1), (3, 2), (7, 32):
            result = run(f"v_lshlrev_b32_e32 v3, {shift}, v0 \n buffer_load_dword v2, v3, s[0:3], 0 offen" + STORE_V2)
            self.assertEqual(first_words(result, 32), [lane << shift - 2 for lane in range(32)])
            self.assertEqual((result.per_wave.vector_memory, result.per_wave.cache_lines), (2, lines + 1))

    def test_bank_conflicts_follow_the_stride(self) -> None:
        for stride, cycles in (0, 1), (1, 1), (2, 2), (32, 32), (33, 1):
            counts = run(f"v_mul_u32_u24_e32 v3, {4 * stride}, v0 \n ds_read_b32 v2, v3 \n s_endpgm").per_wave
            self.assertEqual((counts.lds_cycles, counts.ideal_lds_cycles), (cycles, 1))

    def test_only_a_barrier_shows_a_wave_what_a_later_one_stores(self) -> None:
        reverse = "ds_write_b32 v1, v0 \n {} \n v_sub_nc_u32_e32 v3, 0xfc, v1 \n ds_read_b32 v2, v3" + STORE_V2
        result = run(reverse.format("s_barrier"), invocations=64)
        self.assertEqual(first_words(result, 64), list(reversed(range(64))))
        self.assertEqual(result.per_wave.barriers, 1)
        self.assertEqual(first_words(run(reverse.format(""), invocations=64), 32), [emulator.JUNK] * 32)

    def test_a_barrier_that_some_waves_skip_is_an_error(self) -> None:
        with self.assertRaisesRegex(EmulationError, "others wait at a barrier"):
            run("v_cmpx_gt_u32_e32 32, v0 \n s_cbranch_execz BB1 \n s_barrier \n BB1: \n s_endpgm", invocations=64)

    def test_stores_out_of_range_are_counted_and_dropped(self) -> None:
        result = run("v_mov_b32_e32 v2, 7" + STORE_V2, words=30)
        self.assertEqual((first_words(result, 32), result.per_wave.strays), ([7] * 30, 2))

    def test_an_unknown_opcode_is_named(self) -> None:
        with self.assertRaisesRegex(EmulationError, "lacks v_mul_f64"):
            run("v_mul_f64 v[2:3], v[0:1], v[0:1]")


class GatesTest(unittest.TestCase):
    def test_no_loss(self) -> None:
        naive = Measurement(Counts(instructions=1000, vector_memory=10), vgprs=8, waves=32)
        self.assertEqual(gates.losses(Measurement(Counts(1140, 12), vgprs=64, waves=16), naive), [])
        self.assertEqual(gates.losses(Measurement(Counts(1141, 13), vgprs=64, waves=15), naive),
                         ["instrs 1141 > 1140", "vmem 13 > 12", "waves 15 < 16"])

    def test_hand(self) -> None:
        def measurement(instructions: int, lines: int, cycles: int) -> Measurement:
            return Measurement(Counts(instructions, cache_lines=lines, lds_cycles=cycles), vgprs=8, waves=32)

        hand = measurement(1000, 100, 200)
        self.assertEqual(gates.gaps(measurement(1290, 125, 250), hand), [])
        self.assertEqual(gates.gaps(measurement(1291, 126, 251), hand),
                         ["instrs 1291 > 1290", "lines 126 > 125", "LDS 251 > 250"])

    def test_results_are_exact_without_a_tolerance(self) -> None:
        one, near = ({(0, 2): bytearray(struct.pack("<f", value))} for value in (1, 1.000001))
        self.assertEqual(gates.differences(near, one, 0), ["buffer 2 differs"])
        self.assertEqual(gates.differences(near, one, 1e-5), [])


class LaunchesTest(unittest.TestCase):
    def test_a_launch(self) -> None:
        launch = launches.parse_launch(launches.KERNELS / "fir.comp", "long push=3,-1,0.5 group=2 buffers=2*3,f16:5")
        self.assertEqual(launch.push, [3, 0xFFFFFFFF, 0x3F000000])
        self.assertEqual((launch.group, launch.groups), ([2, 0, 0], [3, 1, 1]))
        self.assertEqual({binding: len(data) for binding, data in launch.inputs().items()}, {(0, 0): 24, (0, 1): 10})

    def test_bad_launches_are_refused(self) -> None:
        for line in "", "buffers=1", "a", "a buffers=f64:1", "a buffers=-1", "a buffers=1 b=2", "a buffers=1 want=hand":
            with self.subTest(line), self.assertRaises(ValueError):
                launches.parse_launch(launches.KERNELS / "fir.comp", line)

    def test_each_kernel_has_a_long_launch_and_each_twin_a_kernel(self) -> None:
        kernels = launches.find_kernels([])
        for kernel in kernels:
            self.assertIn("long", [launch.name for launch in kernel.launches], kernel.source)
        twins = {launch.twin for kernel in kernels for launch in kernel.launches if launch.twin}
        self.assertEqual(twins, set((launches.KERNELS / "hand").iterdir()))

    def test_specialization_sets_only_the_constants_that_are_given(self) -> None:
        def module(first: int) -> bytes:
            decorate, constant = 4 << 16 | spirv.OP_DECORATE, 4 << 16 | spirv.OP_SPEC_CONSTANT
            return array("I", [0] * spirv.HEADER_WORDS + [decorate, 8, spirv.SPEC_ID, 0, decorate, 9, spirv.SPEC_ID, 1,
                                                          constant, 1, 8, first, constant, 1, 9, 16]).tobytes()

        self.assertEqual(spirv.specialize(module(16), [32]), module(32))


if __name__ == "__main__":
    unittest.main()
