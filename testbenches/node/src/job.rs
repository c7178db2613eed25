//! A scenario line, kept for as long as it runs.

use uncore_harness::Operation;

#[derive(Clone, Debug)]
pub struct Job {
    pub verb: &'static str,
    pub arguments: Vec<u64>,
}

impl Job {
    pub fn of(operation: &Operation) -> Self {
        let places = 0..operation.arguments.len();
        Self {
            verb: operation.verb,
            arguments: places.map(|place| operation.number(place)).collect(),
        }
    }

    /// The verb and its arguments, for a `match`.
    pub fn parts(&self) -> (&'static str, &[u64]) {
        (self.verb, &self.arguments)
    }

    pub fn transfer(&self) -> Option<Transfer> {
        let (writes, indexed) = match self.verb {
            "blt-read" => (false, false),
            "blt-write" => (true, false),
            "blt-gather" => (false, true),
            "blt-scatter" => (true, true),
            _ => return None,
        };
        let [pe, remote, step, local, stride, packets, words] =
            self.arguments[..].try_into().ok()?;
        Some(Transfer {
            writes,
            indexed,
            pe,
            remote,
            step,
            local,
            stride,
            packets,
            words,
        })
    }
}

impl std::fmt::Display for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.verb)?;
        (self.arguments.iter()).try_for_each(|argument| write!(f, " {argument}"))
    }
}

/// The arguments of a block transfer.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub writes: bool,
    pub indexed: bool,
    pub pe: u64,
    pub remote: u64,
    /// The remote stride, or the address of the index vector.
    pub step: u64,
    pub local: u64,
    pub stride: u64,
    pub packets: u64,
    pub words: u64,
}
