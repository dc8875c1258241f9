use std::path::Path;
use std::process::Command;

/// A fragment shader that stores a constant through a local variable.
pub const SIMPLE: &str = "tests/consumer/shader.spvasm";
/// A matrix product as rust-gpu emits it.
pub const KERNEL: &str = "tools/benchmark/kernels/matmul_rust_range.spvasm";

/// Assembles a shader of the repository, with the spirv-as on PATH.
pub fn assemble(name: &str) -> Vec<u8> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name);
    let output = Command::new("spirv-as").arg(source).args(["--target-env", "vulkan1.2", "-o", "-"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
