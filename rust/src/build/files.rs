use std::path::{Path, PathBuf};
use std::{fs, io, process};

use super::about;
use crate::Error;

/// Returns the file `path`, or the modules below that folder in sorted order, each with the name of its output. The
/// search leaves out `out_dir` and links to folders.
pub fn find_modules(path: &Path, out_dir: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
    if !fs::metadata(path).map_err(|error| about(path, error))?.is_dir() {
        return Ok(vec![(path.to_owned(), path.file_name().unwrap_or_default().into())]);
    }
    let out_dir = out_dir.canonicalize().ok();
    let mut modules = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(relative) = pending.pop() {
        let folder = path.join(&relative);
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(|error| about(&folder, error))? {
            let name = relative.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if out_dir.is_none() || entry.path().canonicalize().ok() != out_dir {
                    pending.push(name);
                }
            } else if name.extension().is_some_and(|extension| extension == "spv") {
                modules.push((entry.path(), name));
            }
        }
    }
    modules.sort();
    Ok(modules)
}

/// Replaces a file atomically. One that holds these bytes already keeps its time, so nothing is rebuilt for it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}.tmp", process::id()));
    let result = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    result
}
