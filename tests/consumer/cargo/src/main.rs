//! Checks that the program and its build script both optimize. tests/cargo.sh makes the rest of this project.

fn main() -> Result<(), spv_opt::Error> {
    let input = include_bytes!("../shader.spv");
    let optimized = spv_opt::optimize_bytes(input, &spv_opt::Options::new())?.to_bytes();
    assert!(optimized.len() < input.len());
    assert_eq!(optimized, include_bytes!(env!("shader.spv")));
    Ok(())
}
