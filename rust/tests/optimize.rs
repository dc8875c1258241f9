mod common;

use common::{assemble, KERNEL, SIMPLE};
use spv_opt::{entry_points, optimize, optimize_bytes, optimize_for_next_stage, words_of, Level, Optimized, Options};

const LOAD_TWICE: &str = "rust/tests/load_twice.spvasm";
const PLUS_ZERO: &str = "rust/tests/plus_zero.spvasm";
const STAGES: &str = "rust/tests/stages.spvasm";

const OP_NAME: u32 = 5;
const OP_VARIABLE: u32 = 59;
const OP_LOAD: u32 = 61;
const OP_DECORATE: u32 = 71;
const OP_FADD: u32 = 129;
const OP_FMUL: u32 = 133;

fn run(shader: &str, options: Options) -> Optimized {
    optimize_bytes(&assemble(shader), &options).unwrap()
}

fn error_of(bytes: &[u8], options: Options) -> String {
    optimize_bytes(bytes, &options).unwrap_err().to_string()
}

fn count(module: &Optimized, opcode: u32) -> usize {
    let words = &module.words;
    let starts =
        std::iter::successors(Some(5), |&at| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len()));
    starts.filter(|&at| words[at] & 0xFFFF == opcode).count()
}

#[test]
fn the_library_has_the_version_of_the_crate() {
    assert_eq!(spv_opt::version(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_level_chooses_the_pipeline() {
    assert_eq!(count(&run(SIMPLE, Options::new()), OP_LOAD), 0);
    assert_eq!(count(&run(SIMPLE, Options::new().level(Level::None)), OP_LOAD), 1);
    assert!(run(KERNEL, Options::new().level(Level::Size)).words.len() < run(KERNEL, Options::new()).words.len());
}

#[test]
fn a_pass_flag_adds_to_the_level_and_a_level_flag_replaces_it() {
    assert_eq!(count(&run(SIMPLE, Options::new().strip_debug()), OP_LOAD), 0);
    assert_eq!(count(&run(SIMPLE, Options::new().flags(["--strip-debug", "-O0"])), OP_LOAD), 1);
    assert_eq!(count(&run(SIMPLE, Options::new().level(Level::None).flag("--mem2reg")), OP_LOAD), 0);
}

#[test]
fn options_reach_the_optimizer() {
    let plain = run(STAGES, Options::new());
    assert!(count(&plain, OP_NAME) > 0);
    assert_eq!(count(&run(STAGES, Options::new().strip_debug()), OP_NAME), 0);
    assert_eq!(count(&run(STAGES, Options::new().preserve_bindings()), OP_VARIABLE), count(&plain, OP_VARIABLE) + 1);
    assert_eq!(count(&run(LOAD_TWICE, Options::new()), OP_LOAD), 1);
    assert_eq!(count(&run(LOAD_TWICE, Options::new().assume_aliasing()), OP_LOAD), 2);
    assert_eq!(count(&run(PLUS_ZERO, Options::new()), OP_FADD), 1);
    assert_eq!(count(&run(PLUS_ZERO, Options::new().fast_math()), OP_FADD), 0);
    assert_eq!(run(STAGES, Options::new().target_env("vulkan1.2")), plain);
    assert!(error_of(&assemble(SIMPLE), Options::new().target_env("vulkan1.0")).contains("version"));
}

#[test]
fn entry_points_are_listed_kept_and_renamed() {
    let stages = words_of(&assemble(STAGES)).unwrap();
    assert_eq!(entry_points(&stages), ["main_vs@vert", "main_fs@frag"]);
    for name in entry_points(&stages) {
        assert_eq!(entry_points(&run(STAGES, Options::new().entry_point(&name)).words), [name]);
    }
    let renamed = run(STAGES, Options::new().entry_point("main_fs").rename_entry_point("main_fs", "ops::main"));
    assert_eq!(entry_points(&renamed.words), ["ops::main@frag"]);
    assert!(error_of(&assemble(STAGES), Options::new().entry_point("main")).contains("main_vs@vert, main_fs@frag"));
    assert!(entry_points(&stages[..3]).is_empty());
}

#[test]
fn the_next_stage_comes_from_memory() {
    let stages = words_of(&assemble(STAGES)).unwrap();
    let trim = |next_stage, options| optimize_for_next_stage(&stages, next_stage, &options);
    assert_eq!(count(&run(STAGES, Options::new()), OP_FMUL), 1);
    assert_eq!(count(&trim(&stages, Options::new().next_stage_entry_point("main_fs")).unwrap(), OP_FMUL), 0);
    let refusal = trim(&stages, Options::new().next_stage_entry_point("main_vs")).unwrap_err();
    assert!(refusal.to_string().contains("cannot follow"), "{refusal}");
    assert!(trim(&[], Options::new()).unwrap_err().to_string().starts_with("the next stage: "));
}

#[test]
fn words_and_bytes_of_either_order_give_the_same_module() {
    let input = run(SIMPLE, Options::new().level(Level::None));
    let expected = optimize(&input.words, &Options::new()).unwrap();
    let swapped: Vec<u32> = input.words.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(optimize(&swapped, &Options::new()).unwrap(), expected);
    let unaligned = [&[0], &input.to_bytes()[..]].concat();
    assert_eq!(optimize_bytes(&unaligned[1..], &Options::new()).unwrap(), expected);
}

#[test]
fn warnings_and_remarks_are_returned() {
    let warnings = run(SIMPLE, Options::new().flag("--set-spec-const-default-value=99:1")).warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("99"), "{warnings:?}");
    assert!(run(KERNEL, Options::new()).remarks.is_empty());
    assert!(run(KERNEL, Options::new().remarks()).remarks.iter().any(|remark| remark.contains("workgroup memory")));
}

#[test]
fn a_pass_is_forwarded_to_spirv_tools() {
    let relaxed = run(KERNEL, Options::new().flag("--relax-float-ops"));
    assert!(count(&relaxed, OP_DECORATE) > count(&run(KERNEL, Options::new()), OP_DECORATE));
}

#[test]
fn bad_input_is_an_error() {
    let module = assemble(SIMPLE);
    assert!(error_of(&module[..module.len() - 1], Options::new()).contains("no whole number of words"));
    assert!(error_of(&module, Options::new().flag("--no-such-flag")).contains("--no-such-flag"));
    assert!(error_of(&module, Options::new().flag("-O\0")).contains("null byte"));
    for length in (0..module.len()).step_by(4) {
        assert!(!error_of(&module[..length], Options::new()).is_empty());
    }
}
