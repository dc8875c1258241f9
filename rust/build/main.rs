//! Links libspvopt statically: that of an installed package, or else one that CMake builds from this checkout.

mod installed;
mod link;
mod source;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

type Result<T> = std::result::Result<T, String>;

/// Reads a variable of the environment, and has Cargo run this script again when it changes. Empty counts as unset.
fn setting(name: &str) -> Option<OsString> {
    println!("cargo:rerun-if-env-changed={name}");
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn cargo_variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn out_dir() -> PathBuf {
    std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

/// Returns the standard output of a command. The error holds all that it printed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{stdout}{}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(stdout.into_owned())
}

fn find_libraries() -> Result<Vec<link::Library>> {
    if setting("SPV_OPT_FROM_SOURCE").is_some_and(|value| value != "0") {
        return source::build();
    }
    installed::find()?.map_or_else(source::build, Ok)
}

fn main() -> ExitCode {
    match find_libraries().and_then(|libraries| link::link(&libraries)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
