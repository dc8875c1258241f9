//! A SPIR-V optimizer. Every module that it returns has passed the Khronos validator.
//!
//! ```no_run
//! use spv_opt::Options;
//!
//! let input = std::fs::read("shader.spv")?;
//! let optimized = spv_opt::optimize_bytes(&input, &Options::new().target_env("vulkan1.2"))?;
//! for warning in &optimized.warnings {
//!     eprintln!("warning: {warning}");
//! }
//! std::fs::write("shader.opt.spv", optimized.to_bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Any number of threads may optimize at once. [`build::Batch`] does so for the files of a build script.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
#![deny(unsafe_code)]

pub mod build;
#[allow(unsafe_code)]
mod ffi;
mod options;

use std::fmt;

pub use ffi::{entry_points, version};
pub use options::{Level, Options};

/// An optimized module, and what the optimizer has to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimized {
    /// The module, in the host's byte order.
    pub words: Vec<u32>,
    /// What may be a mistake in the options or the module.
    pub warnings: Vec<String>,
    /// What the memory and loop passes did or left undone, if [`Options::remarks`] asks for it.
    pub remarks: Vec<String>,
}

impl Optimized {
    /// Returns the module as the contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_ne_bytes()).collect()
    }
}

/// Why a module was not optimized: it is invalid, an option is wrong, or a file cannot be read or written.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

// `unwrap`, and a `main` that returns an error, print this form. The validator's messages have several lines.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// Optimizes a module of either byte order, and validates the result.
pub fn optimize(words: &[u32], options: &Options) -> Result<Optimized, Error> {
    ffi::optimize(words, None, options)
}

/// Does the same for the contents of a `.spv` file, which need not be aligned.
pub fn optimize_bytes(bytes: &[u8], options: &Options) -> Result<Optimized, Error> {
    optimize(&words_of(bytes)?, options)
}

/// Like [`optimize`], but also removes the work for outputs that `next_stage` never reads. The result is right only in
/// a pipeline with that stage. A pair whose interfaces do not match is an error.
pub fn optimize_for_next_stage(words: &[u32], next_stage: &[u32], options: &Options) -> Result<Optimized, Error> {
    ffi::optimize(words, Some(next_stage), options)
}

/// Returns the words of the contents of a `.spv` file, which need not be aligned.
pub fn words_of(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    let words = bytes.chunks_exact(4);
    if !words.remainder().is_empty() {
        return Err(Error(format!("not a SPIR-V binary: its {} bytes are no whole number of words", bytes.len())));
    }
    Ok(words.map(|word| u32::from_ne_bytes([word[0], word[1], word[2], word[3]])).collect())
}
