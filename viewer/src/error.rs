use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {reason}", path.display())]
    BadInput { path: PathBuf, reason: String },

    #[error(
        "{}: {what}, which is too much for one page; narrow it with --scope, --cycles or --time",
        path.display()
    )]
    TooLarge { path: PathBuf, what: String },
}

impl Error {
    /// The reason may quote the file, so it is kept to one line of harmless characters.
    pub(crate) fn bad(path: &Path, reason: impl ToString) -> Self {
        const LONGEST: usize = 400;
        let reason = reason.to_string();
        let tame = |letter: char| if letter.is_control() { ' ' } else { letter };
        Self::BadInput {
            path: path.to_owned(),
            reason: reason.chars().map(tame).take(LONGEST).collect(),
        }
    }
}
