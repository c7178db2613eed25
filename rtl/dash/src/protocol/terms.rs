//! The states, events and actions of the protocol.

use uncore_cells::prelude::*;
use uncore_coherence::Action;

/// A line's state in its home's directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum LineState {
    Uncached,
    Shared,
    Modified,
}

/// A line's state in a remote access cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum CopyState {
    Invalid,
    Shared,
    Dirty,
}

/// What a cluster's one request waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Pending {
    Idle,
    /// The home's acknowledgement of a write-back, or of a line that came from its owner.
    Closing,
    /// The right to write.
    Writing,
    /// The sharers' acknowledgements.
    Collecting,
    /// A shared copy.
    Reading,
    /// The same, but an invalidation came first, so the copy may be stale.
    Overtaken,
    /// The same, but the invalidation is not acknowledged until the copy has been used.
    Postponing,
}

/// What reaches a directory. From `Fetch` on, it is also a packet's command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Event {
    Nothing,
    // From the cluster's own processors.
    Read,
    Write,
    Evict,
    // On the request mesh, to the home.
    Fetch,
    Acquire,
    Upgrade,
    // On the request mesh, from the home.
    Invalidate,
    ForwardedFetch,
    ForwardedAcquire,
    // On the reply mesh, to the requester.
    Nak,
    /// A NAK that the home has kept back until the requester's turn.
    Call,
    SharedData,
    ExclusiveData,
    OwnerData,
    /// The answer to an `Upgrade` whose copy is still good.
    Permit,
    Ack,
    // On the reply mesh, to the home.
    SharingWriteBack,
    Transfer,
    WriteBack,
}

/// Whose turn it is at the home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Favour {
    Nobody,
    Requester,
    Another,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, LogicStruct, Packed)]
pub struct Situation {
    pub event: Event,
    pub state: LineState,
    pub copy: CopyState,
    /// `Idle` unless the cluster's request is for this line.
    pub pending: Pending,
    pub favour: Favour,
    pub at_home: Bit,
    /// `copy` is the state of another line, which has the place that a read or write needs.
    pub victim: Bit,
    /// A processor's event may use the cluster's one request.
    pub may_ask: Bit,
    /// The request has been refused before.
    pub repeated: Bit,
    /// The home has called this cluster's request.
    pub called: Bit,
    /// The requester's presence bit is set.
    pub listed: Bit,
    /// The requester is the line's home.
    pub for_home: Bit,
    /// With this event, as many acknowledgements have come as the count says.
    pub settled: Bit,
    /// The queue of forwarded requests has room, and the entry for invalidations is free.
    pub can_forward: Bit,
    pub can_invalidate: Bit,
}

/// What happens to the presence bits. The home's own is never set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Presence {
    Keep,
    Clear,
    AddRequester,
    OnlyRequester,
}

/// What happens to the miss that holds the cluster's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Want {
    Keep,
    Take,
    Refused,
    Called,
    Done,
}

/// What happens to the requester's turn at the home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Turn {
    Keep,
    Wait,
    End,
}

/// The next states, and the actions in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, LogicStruct, Packed)]
pub struct Decision {
    pub state: LineState,
    pub copy: CopyState,
    pub pending: Pending,
    pub presence: Presence,
    pub want: Want,
    pub turn: Turn,
    /// The event is an acknowledgement to count.
    pub counts: Bit,
    /// A line came with the event.
    pub stores: Bit,
    /// The bus does `action`, and if `drops` is high then invalidates the line.
    pub orders: Bit,
    pub action: Action,
    pub drops: Bit,
    /// To the home, to the owner, to the other sharers, to the requester, and to the home.
    pub request: Event,
    pub forward: Event,
    pub invalidates: Bit,
    pub reply: Event,
    pub notice: Event,
    /// The line goes with the reply, and with any notice but `Transfer`.
    pub carries: Bit,
    /// An `Ack` goes to the requester, or from `Postponing` to the writer that waits for it.
    pub acknowledges: Bit,
}
