//! Builds the static library from the checkout that holds this crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::link::Library;
use crate::{cargo_variable, out_dir, run, setting, Result};

const SOURCES: [&str; 7] = ["CMakeLists.txt", "cmake", "driver", "include", "passes", "src", "rust/cmake"];

/// CMake reads these by itself, but only for a new build folder.
const CMAKE_SETTINGS: [&str; 7] = [
    "CMAKE_CXX_COMPILER_LAUNCHER",
    "CMAKE_GENERATOR",
    "CMAKE_PREFIX_PATH",
    "CMAKE_TOOLCHAIN_FILE",
    "CXX",
    "CXXFLAGS",
    "VULKAN_SDK",
];

const ADVICE: &str = "\
note: no installed spv-opt was used, so the crate builds its C++ sources. That takes CMake, a C++20 compiler, Python 3,
SPIRV-Tools and SPIRV-Headers: install a Vulkan SDK or the packages spirv-tools and spirv-headers, or name their prefix
in CMAKE_PREFIX_PATH. To use an installed or unpacked spv-opt instead, name its folder in SPV_OPT_PREFIX.";

/// Returns the libraries to link, in order.
pub fn build() -> Result<Vec<Library>> {
    let crate_dir = Path::new(env!("CARGO_MANIFEST_DIR"));
    for source in SOURCES {
        println!("cargo:rerun-if-changed={}", crate_dir.join("..").join(source).display());
    }
    if cargo_variable("TARGET") != cargo_variable("HOST") && setting("CMAKE_TOOLCHAIN_FILE").is_none() {
        return Err("a cross build needs CMAKE_TOOLCHAIN_FILE, or a package for the target in SPV_OPT_PREFIX".into());
    }
    let build_dir = out_dir().join("cmake");
    discard_if_settings_changed(&build_dir).map_err(|error| format!("{}: {error}", build_dir.display()))?;
    compile(&crate_dir.join("cmake"), &build_dir).map_err(|error| format!("{error}\n{ADVICE}"))?;

    let list = build_dir.join("libraries.txt");
    let files = fs::read_to_string(&list).map_err(|error| format!("{}: {error}", list.display()))?;
    Ok(files.lines().map(|file| Library::File(PathBuf::from(file))).collect())
}

fn discard_if_settings_changed(build_dir: &Path) -> std::io::Result<()> {
    let settings = format!("{:?}", CMAKE_SETTINGS.map(setting));
    let stamp = build_dir.join("settings.txt");
    if fs::read_to_string(&stamp).is_ok_and(|previous| previous != settings) {
        fs::remove_dir_all(build_dir)?;
    }
    fs::create_dir_all(build_dir)?;
    fs::write(stamp, settings)
}

fn compile(project: &Path, build_dir: &Path) -> Result<()> {
    let program = setting("CMAKE").unwrap_or_else(|| "cmake".into());
    let compile_with = |unity: &str| {
        // Cargo asks for no optimization in build scripts, which is where this library mostly runs.
        let arguments = ["-DCMAKE_BUILD_TYPE=Release", &format!("-DCMAKE_UNITY_BUILD={unity}")];
        run(Command::new(&program).arg("-S").arg(project).arg("-B").arg(build_dir).args(arguments))?;
        let arguments = ["--config", "Release", "--target", "spvopt_static", "--parallel", &cargo_variable("NUM_JOBS")];
        run(Command::new(&program).arg("--build").arg(build_dir).args(arguments))
    };
    // A unity build only saves time. Files that clash within a group can still be compiled one by one.
    compile_with("ON").or_else(|_| compile_with("OFF")).map(drop)
}
