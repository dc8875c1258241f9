//! Tells Cargo what to link.
//!
//! SPIRV-Tools may be a shared library that the loader would not find. A run path cannot help, since Cargo hands no
//! linker arguments on to the programs that depend on a crate. But an ELF program records the soname of each library
//! that it was linked with, and the loader takes a name with a slash as a path. So such programs are linked with an
//! import library: a stand-in with the same functions, whose soname is the full path of the real one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{cargo_variable, out_dir, run, setting, Result};

pub enum Library {
    File(PathBuf),
    /// A shared library that the linker and the loader find by its name.
    System(&'static str),
}

impl Library {
    /// Whether `file` is what a linker reads for the library `name`.
    pub fn is_file_of(file: &Path, name: &str) -> bool {
        library_name(file) == name && file.extension().is_some_and(|extension| extension != "dll")
    }
}

/// "SPIRV-Tools" for libSPIRV-Tools.a, libSPIRV-Tools.dll.a or SPIRV-Tools.lib.
fn library_name(file: &Path) -> &str {
    let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.trim_start_matches("lib").split('.').next().unwrap_or_default()
}

pub fn link(libraries: &[Library]) -> Result<()> {
    // The linker searches only this folder. That of a package might hide the libraries of other crates.
    let folder = out_dir().join("link");
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    fs::create_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    println!("cargo:rustc-link-search=native={}", folder.display());

    for library in libraries {
        match library {
            Library::File(file) => link_file(file, &folder)?,
            Library::System(name) => println!("cargo:rustc-link-lib=dylib={name}"),
        }
    }
    if let Some(name) = cxx_library() {
        println!("cargo:rustc-link-lib=dylib={name}");
    }
    Ok(())
}

fn link_file(file: &Path, folder: &Path) -> Result<()> {
    // A file that this script has just built is newer than the script's start, and would have it run again.
    if !file.starts_with(out_dir()) {
        println!("cargo:rerun-if-changed={}", file.display());
    }
    let name = library_name(file);
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    if file_name.contains(".so") {
        // Cargo puts the folder on LD_LIBRARY_PATH, so the stand-in must not have the name of the real library.
        make_import_library(file, &folder.join(format!("lib{name}-import.so")))?;
        println!("cargo:rustc-link-lib=dylib={name}-import");
    } else {
        fs::copy(file, folder.join(&*file_name)).map_err(|error| format!("{}: {error}", file.display()))?;
        let is_shared = file_name.ends_with(".dylib") || file_name.ends_with(".dll.a");
        println!("cargo:rustc-link-lib={}={name}", if is_shared { "dylib" } else { "static" });
    }
    Ok(())
}

fn make_import_library(library: &Path, output: &Path) -> Result<()> {
    let library = library.canonicalize().map_err(|error| format!("{}: {error}", library.display()))?;
    let nm = setting("NM").unwrap_or_else(|| "nm".into());
    let symbols = run(Command::new(nm).args(["--dynamic", "--defined-only", "--portability"]).arg(&library))?;
    let mut definitions = String::new();
    for line in symbols.lines() {
        if let [name, "T", ..] = line.split(' ').collect::<Vec<_>>()[..] {
            // Some linkers export their own _init and _fini.
            if name.contains("spv") {
                definitions += &format!("void {name}(void) {{}}\n");
            }
        }
    }
    let source = output.with_extension("c");
    fs::write(&source, definitions).map_err(|error| format!("{}: {error}", source.display()))?;

    let compiler = std::env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let mut command = Command::new(compiler);
    command.args(["-shared", "-fPIC", "-nostdlib", "-Xlinker", "-soname", "-Xlinker"]).arg(library);
    run(command.arg(source).arg("-o").arg(output)).map(drop)
}

fn cxx_library() -> Option<String> {
    if let Some(name) = setting("CXXSTDLIB") {
        return Some(name.to_string_lossy().into_owned());
    }
    match (cargo_variable("CARGO_CFG_TARGET_OS").as_str(), cargo_variable("CARGO_CFG_TARGET_ENV").as_str()) {
        (_, "msvc") => None,
        ("macos" | "ios" | "freebsd" | "openbsd", _) => Some("c++".into()),
        _ => Some("stdc++".into()),
    }
}
