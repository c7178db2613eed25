//! Writing files so that a failure leaves what was there before.

use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

/// Creates the folders above `path`, and returns the nearest.
pub fn make_parent(path: &Path) -> Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
    Ok(folder)
}

/// Replaces the file at `path` in one step, creating its folder if needed.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = make_parent(path)?;
    // `make_in` with a plain `create_new` gives the usual permissions, not a secret's.
    tempfile::Builder::new()
        .make_in(folder, |draft| std::fs::File::create_new(draft))
        .and_then(|mut draft| {
            draft.write_all(contents)?;
            Ok(draft.persist(path).map(drop)?)
        })
        .map_err(Error::at(path))
}
