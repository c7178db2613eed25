//! What the tables say of one line, and how they must agree when nothing is under way.

use uncore_dash::protocol::{CopyState, LineState};

pub struct Record {
    pub state: LineState,
    pub presence: u64,
    /// By cluster.
    pub copies: Vec<CopyState>,
}

impl Record {
    pub fn sharers(&self) -> Vec<u64> {
        (0..16)
            .filter(|bit| self.presence >> bit & 1 == 1)
            .collect()
    }

    /// What is wrong, what it should be, and what it is.
    pub fn flaw(&self, home: usize) -> Option<[String; 3]> {
        let (state, sharers) = (self.state, self.sharers());
        let (expected, fits) = match state {
            LineState::Uncached => ("none", sharers.is_empty()),
            LineState::Shared => ("one or more other clusters", !sharers.is_empty()),
            LineState::Modified => ("one other cluster", sharers.len() == 1),
        };
        if !fits || sharers.contains(&(home as u64)) || self.presence >> self.copies.len() != 0 {
            let what = format!("the list of sharers of a line that is {state:?}");
            return Some([what, expected.to_owned(), format!("{sharers:?}")]);
        }
        self.copies.iter().enumerate().find_map(|(cluster, &copy)| {
            let expected = match state {
                _ if self.presence >> cluster & 1 == 0 => CopyState::Invalid,
                LineState::Modified => CopyState::Dirty,
                // A shared copy is dropped silently.
                _ if copy == CopyState::Invalid => copy,
                _ => CopyState::Shared,
            };
            (copy != expected).then(|| {
                let what = format!("cluster {cluster}'s copy");
                [what, format!("{expected:?}"), format!("{copy:?}")]
            })
        })
    }
}
