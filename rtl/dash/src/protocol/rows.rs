//! The names of the table's rows, which join its two halves.

use uncore_cells::prelude::*;

use super::{CopyState, LineState, Pending};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Rows {
    // What the actions need of the situation itself.
    pub state: LineState,
    pub copy: CopyState,
    pub pending: Pending,
    pub at_home: Bit,
    pub may_ask: Bit,
    pub for_home: Bit,
    pub settled: Bit,

    // A processor's miss. With none of these it is parked.
    pub lend: Bit,
    pub give: Bit,
    pub dismiss: Bit,
    pub displace: Bit,
    pub write_back: Bit,
    pub fetch: Bit,
    pub acquire: Bit,
    pub upgrade: Bit,
    pub home_reads: Bit,
    pub home_writes: Bit,

    /// Another cluster's request. The next three rows apply to it, or to the home's own.
    pub request: Bit,
    pub queue: Bit,
    pub refuse: Bit,
    pub forward: Bit,
    /// A forwarded request is a read.
    pub reads: Bit,
    pub share: Bit,
    pub hand_over: Bit,
    /// A line that is handed over needs no data.
    pub permit: Bit,
    pub take_back: Bit,

    // What an owner tells the home.
    pub shared_by_owner: Bit,
    pub written_back: Bit,
    pub transferred: Bit,

    // What the home asks of an owner or a sharer.
    pub not_the_owner: Bit,
    pub owner_shares: Bit,
    pub owner_yields: Bit,
    pub invalidate: Bit,
    pub overtake: Bit,
    pub postpone: Bit,

    // The answers to a cluster's request.
    pub refused: Bit,
    pub called: Bit,
    pub line_arrives: Bit,
    pub read_ends: Bit,
    pub read_is_stale: Bit,
    pub settle_debt: Bit,
    pub collect: Bit,
    pub win: Bit,
    pub count: Bit,
    pub close: Bit,
}
