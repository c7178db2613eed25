/// Why a run could not be made. A design that misbehaves is a [`Failure`](crate::Failure).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A name, a value or a file from the user is wrong.
    #[error("{0}")]
    BadInput(String),
    #[error(transparent)]
    Toolchain(#[from] uncore_toolchain::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
