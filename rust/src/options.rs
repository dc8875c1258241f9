/// The pipeline to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `-O0`: only the passes that other options name.
    None,
    /// `-O`: optimize for speed.
    #[default]
    Speed,
    /// `-Os`: optimize for size.
    Size,
}

impl Level {
    const ALL: [Self; 3] = [Self::None, Self::Speed, Self::Size];

    fn flag(self) -> &'static str {
        match self {
            Self::None => "-O0",
            Self::Speed => "-O",
            Self::Size => "-Os",
        }
    }
}

/// How to optimize. The defaults are those of the program `spv-opt`. A wrong value shows as an error of the run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    level: Level,
    flags: Vec<String>,
}

impl Options {
    /// Optimizes for speed, and keeps a module that is valid for Vulkan so.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the pipeline, which runs before the passes that other options name.
    pub fn level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// Validates for this environment alone, such as `vulkan1.2`.
    pub fn target_env(self, environment: &str) -> Self {
        self.flag(format!("--target-env={environment}"))
    }

    /// Keeps this entry point, and drops those that no call names. `main` stands for all of that name, and `main@frag`
    /// for one.
    pub fn entry_point(self, name: &str) -> Self {
        self.flag(format!("--entry-point={name}"))
    }

    /// Renames an entry point. All options take the names of the input.
    pub fn rename_entry_point(self, old: &str, new: &str) -> Self {
        self.flag(format!("--rename-entry-point={old}:{new}"))
    }

    /// Has [`optimize_for_next_stage`](crate::optimize_for_next_stage) count only the entry points of the next stage
    /// that such calls name.
    pub fn next_stage_entry_point(self, name: &str) -> Self {
        self.flag(format!("--next-stage-entry-point={name}"))
    }

    /// Removes names, source text, locations and debug information.
    pub fn strip_debug(self) -> Self {
        self.flag("--strip-debug")
    }

    /// Keeps unused resources.
    pub fn preserve_bindings(self) -> Self {
        self.flag("--preserve-bindings")
    }

    /// Allows for one buffer being bound twice. Without it, buffers with different bindings must not overlap.
    pub fn assume_aliasing(self) -> Self {
        self.flag("--assume-aliasing")
    }

    /// Folds float arithmetic inexactly, as far as Vulkan and the module allow. Without it, floats stay exact.
    pub fn fast_math(self) -> Self {
        self.flag("--fast-math")
    }

    /// Fills [`Optimized::remarks`](crate::Optimized::remarks).
    pub fn remarks(self) -> Self {
        self.flag("--remarks")
    }

    /// Adds a pass, option or validation flag of the command line. Passes run in the order given. `-O`, `-Os` or `-O0`
    /// among them takes the place of the [level](Self::level), so that passes can run before the pipeline.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Adds each of these with [`flag`](Self::flag).
    pub fn flags(self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        flags.into_iter().fold(self, Self::flag)
    }

    pub(crate) fn all_flags(&self) -> impl Iterator<Item = &str> {
        let names_level = self.flags.iter().any(|flag| Level::ALL.iter().any(|level| level.flag() == flag));
        (!names_level).then(|| self.level.flag()).into_iter().chain(self.flags.iter().map(String::as_str))
    }
}
