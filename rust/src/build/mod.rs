//! Optimizes files from a build script, in parallel.

mod files;
mod parallel;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{optimize_bytes, Error, Options};

/// The modules that a build script optimizes, such as those that `spirv-builder` has just written.
///
/// ```no_run
/// use spv_opt::{build::Batch, Options};
///
/// # let module = std::path::PathBuf::from("my_shader.spv");
/// Batch::new(Options::new().strip_debug()).input(module).run()?;
/// # Ok::<(), spv_opt::Error>(())
/// ```
///
/// The outputs go to `$OUT_DIR/spv-opt`, and the inputs stay as they are. Cargo shows the warnings and remarks.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    options: Options,
    inputs: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
    watches_inputs: bool,
}

/// A module that a [`Batch`] has written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The file that was read.
    pub input: PathBuf,
    /// The optimized file.
    pub output: PathBuf,
    /// As in [`Optimized`](crate::Optimized).
    pub warnings: Vec<String>,
    /// As in [`Optimized`](crate::Optimized).
    pub remarks: Vec<String>,
}

struct Job {
    input: PathBuf,
    output: PathBuf,
}

impl Batch {
    /// Starts a batch with no inputs.
    pub fn new(options: Options) -> Self {
        Self { options, inputs: Vec::new(), out_dir: None, watches_inputs: false }
    }

    /// Adds a file, or each `.spv` file below a folder.
    ///
    /// The output of a file has its name. So has a variable that holds the output's path while the crate is compiled:
    /// `include_bytes!(env!("my_shader.spv"))`. It replaces the one that `spirv-builder` sets. The outputs of a folder
    /// have their paths below that folder, and no variables.
    pub fn input(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(path.as_ref().to_owned());
        self
    }

    /// Adds each of these with [`input`](Self::input).
    pub fn inputs(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, Self::input)
    }

    /// Writes into this folder in place of `$OUT_DIR/spv-opt`.
    pub fn out_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Has Cargo run the build script again when an input changes. This is for inputs that the script does not write.
    pub fn rerun_if_changed(mut self) -> Self {
        self.watches_inputs = true;
        self
    }

    /// Optimizes all modules, and returns them in the order of the inputs. If some fail, the others are still written,
    /// and the error names each that failed.
    pub fn run(&self) -> Result<Vec<Module>, Error> {
        let results = self.run_each()?;
        let failures: Vec<_> = results.iter().filter_map(|result| Some(&*result.as_ref().err()?.0)).collect();
        if !failures.is_empty() {
            return Err(Error(failures.join("\n")));
        }
        results.into_iter().collect()
    }

    /// Like [`run`](Self::run), but leaves the failures of single modules to the caller. The batch does not start if it
    /// has no modules, an input is missing, or two inputs would share an output.
    pub fn run_each(&self) -> Result<Vec<Result<Module, Error>>, Error> {
        if self.watches_inputs {
            for input in &self.inputs {
                println!("cargo:rerun-if-changed={}", input.display());
            }
        }
        let jobs = self.plan()?;
        let results = parallel::map(&jobs, |job| job.run(&self.options));
        let named_inputs: BTreeSet<_> = self.inputs.iter().collect();
        for module in results.iter().flatten() {
            module.print_messages();
            if named_inputs.contains(&module.input) {
                module.print_variable();
            }
        }
        Ok(results)
    }

    fn output_folder(&self) -> Result<PathBuf, Error> {
        let folder = self.out_dir.clone().or_else(|| Some(PathBuf::from(env::var_os("OUT_DIR")?).join("spv-opt")));
        let folder = folder.ok_or_else(|| Error("OUT_DIR is not set; outside a build script, call out_dir".into()))?;
        // The compiler would look for a relative path beside the source file that includes it.
        Ok(env::current_dir().map_err(|error| about(&folder, error))?.join(folder))
    }

    fn plan(&self) -> Result<Vec<Job>, Error> {
        let folder = self.output_folder()?;
        let mut jobs = Vec::new();
        let mut inputs_by_output = BTreeMap::new();
        for path in &self.inputs {
            for (input, name) in files::find_modules(path, &folder)? {
                let output = folder.join(name);
                match inputs_by_output.insert(output.clone(), input.clone()) {
                    None => jobs.push(Job { input, output }),
                    Some(other) if other == input => {}
                    Some(other) => {
                        return Err(about(&output, format!("is the output of both {other:?} and {input:?}")));
                    }
                }
            }
        }
        if jobs.is_empty() {
            return Err(Error(format!("found no .spv file in {:?}", self.inputs)));
        }
        Ok(jobs)
    }
}

impl Module {
    fn print_messages(&self) {
        for line in self.warnings.iter().chain(&self.remarks).flat_map(|text| text.lines()) {
            println!("cargo:warning={}: {line}", self.input.display());
        }
    }

    fn print_variable(&self) {
        let name = self.output.file_name().unwrap_or_default().to_string_lossy();
        if !name.contains(['=', '\n']) {
            println!("cargo:rustc-env={name}={}", self.output.display());
        }
    }
}

impl Job {
    fn run(&self, options: &Options) -> Result<Module, Error> {
        let bytes = fs::read(&self.input).map_err(|error| about(&self.input, error))?;
        let optimized = optimize_bytes(&bytes, options).map_err(|error| about(&self.input, error))?;
        files::replace(&self.output, &optimized.to_bytes()).map_err(|error| about(&self.output, error))?;
        Ok(Module {
            input: self.input.clone(),
            output: self.output.clone(),
            warnings: optimized.warnings,
            remarks: optimized.remarks,
        })
    }
}

fn about(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error(format!("{}: {cause}", path.display()))
}
