//! What a job is about, and a packet says.

use uncore_cells::prelude::*;

use crate::protocol::Event;
use crate::{CLUSTER, LINE, LINE_BITS};

/// A cluster's number.
pub type Number = Bits<CLUSTER>;
/// A bit for each cluster.
pub type Set = Bits<16>;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Header {
    /// The word that was missed. A line's words travel from this one on, and wrap.
    pub word: Bits<LINE_BITS>,
    pub line: Bits<LINE>,
    pub home: Number,
    /// The requester, and in a reply the number of acknowledgements to expect.
    pub argument: Number,
    pub event: Event,
    pub repeated: Bit,
}
