use spv_opt::{build::Batch, Options};

fn main() -> Result<(), spv_opt::Error> {
    // spirv-builder sets this variable to the module that it wrote, and the batch must replace it.
    println!("cargo:rustc-env=shader.spv=../shader.spv");
    Batch::new(Options::new()).input("shader.spv").rerun_if_changed().run().map(drop)
}
