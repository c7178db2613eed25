use std::path::{Path, PathBuf};

use uncore_cells::PropertyKind;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(thiserror::Error)]
pub enum Error {
    /// The block has no exact meaning as synchronous hardware.
    #[error("{instance}: {reason}")]
    Refused { instance: String, reason: String },

    #[error("cycle {cycle}: {instance}: {} `{property}` does not hold", kind.noun())]
    Property {
        cycle: u64,
        instance: String,
        property: String,
        kind: PropertyKind,
    },

    /// A block's `update` function panicked or never settled, or edited Verilog stopped itself.
    #[error("cycle {cycle}: the evaluation failed: {reason}")]
    Evaluation { cycle: u64, reason: String },

    #[error(
        "{0:?} cannot name a module: start with a letter, continue with letters, digits and \
         single underscores, end with a letter or digit, and avoid Verilog's and C's keywords"
    )]
    Name(String),

    #[error("`{0}` is not on PATH; install it with scripts/install-tools, or see `uncore tools`")]
    MissingTool(String),

    #[error("`{tool}` {reason}")]
    Tool { tool: String, reason: String },

    #[error("{}: {cause}", path.display())]
    File {
        path: PathBuf,
        cause: std::io::Error,
    },

    #[error("the run does not end within {0} cycles")]
    Overrun(u64),

    #[error("cannot compile the netlist: {0}")]
    Compile(String),
}

impl Error {
    /// Names the file in an I/O error, for `map_err`.
    pub fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File {
            path: path.to_owned(),
            cause,
        }
    }
}

// A test that returns this error prints it with `Debug`.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
