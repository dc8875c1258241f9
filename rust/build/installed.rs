//! Finds the static library of an installed package, through SPV_OPT_PREFIX or pkg-config.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::link::Library;
use crate::{cargo_variable, run, setting, Result};

const ARCHIVES: [&str; 2] = ["libspvopt.a", "spvopt-static.lib"];

/// Returns the libraries to link, in order, or `None` if nothing points to a package.
pub fn find() -> Result<Option<Vec<Library>>> {
    let folder = match setting("SPV_OPT_PREFIX") {
        Some(prefix) => Some(library_folder(Path::new(&prefix))?),
        None => ask_pkg_config(),
    };
    folder.map(|folder| libraries_in(&folder)).transpose()
}

fn archive_in(folder: &Path) -> Option<PathBuf> {
    ARCHIVES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn library_folder(prefix: &Path) -> Result<PathBuf> {
    // Cargo runs this script in the crate's folder, not in the user's.
    if prefix.is_relative() {
        return Err(format!("SPV_OPT_PREFIX must be an absolute path, and is {}", prefix.display()));
    }
    let multiarch = format!("lib/{}-linux-gnu", cargo_variable("CARGO_CFG_TARGET_ARCH"));
    let mut folders = ["lib", "lib64", &multiarch].into_iter().map(|name| prefix.join(name));
    folders.find(|folder| archive_in(folder).is_some()).ok_or_else(|| {
        format!("SPV_OPT_PREFIX is {}, which has no lib/libspvopt.a; it needs spv-opt 0.2 or later", prefix.display())
    })
}

fn ask_pkg_config() -> Option<PathBuf> {
    setting("PKG_CONFIG_PATH");
    setting("PKG_CONFIG_LIBDIR");
    // It would answer for the host.
    if cargo_variable("TARGET") != cargo_variable("HOST") {
        return None;
    }
    let program = setting("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into());
    let wanted = format!("spvopt >= {}", cargo_variable("CARGO_PKG_VERSION"));
    let answer = run(Command::new(program).args(["--variable=libdir", &wanted])).ok()?;
    Some(answer.trim_end().replace("\\ ", " ").into())
}

fn libraries_in(folder: &Path) -> Result<Vec<Library>> {
    let archive = archive_in(folder).ok_or_else(|| format!("{} has no libspvopt.a", folder.display()))?;
    let bundled: Vec<PathBuf> =
        fs::read_dir(folder.join("spvopt")).into_iter().flatten().flatten().map(|entry| entry.path()).collect();

    // The package bundles SPIRV-Tools unless it uses the system's shared libraries.
    let dependency = |name: &'static str| {
        let file = bundled.iter().find(|file| Library::is_file_of(file, name));
        file.map_or(Library::System(name), |file| Library::File(file.clone()))
    };
    Ok(vec![Library::File(archive), dependency("SPIRV-Tools-opt"), dependency("SPIRV-Tools")])
}
