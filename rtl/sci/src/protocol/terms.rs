//! The states, events and actions of the protocol.

use uncore_cells::prelude::*;

/// How many cache states, events and kinds of [`Who`] there are.
pub const STATES: usize = CacheState::Dropped as usize + 1;
pub const EVENTS: usize = Event::BlockDone as usize + 1;
pub const ROLES: usize = Who::Home as usize + 1;

// The places of the nodes that a decision names.
pub const PREDECESSOR: usize = 0;
pub const SUCCESSOR: usize = 1;
pub const HEAD: usize = 2;
pub const TARGET: usize = 3;
pub const ARGUMENT: usize = 4;
pub const NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum MemoryState {
    /// No list.
    Home,
    /// A list, and memory is valid.
    Fresh,
    /// A list, and memory is stale.
    Gone,
}

/// A line's state in a remote cache. Each state after `Tail` has one request in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum CacheState {
    Invalid,
    OnlyFresh,
    OnlyDirty,
    HeadFresh,
    HeadDirty,
    Mid,
    Tail,
    /// Asks memory to become the head.
    JoiningToRead,
    JoiningToWrite,
    /// Introduces itself to the old head.
    AttachingFresh,
    AttachingDirty,
    AttachingToWrite,
    /// A fresh head asks memory for the right to write.
    Upgrading,
    Purging,
    /// Rolling out, first step: tells the successor.
    Unlinking,
    ResigningFresh,
    ResigningDirty,
    /// Rolling out, second step: tells the predecessor, which for a head is memory.
    Bypassing,
    HandingOver,
    Releasing,
    Flushing,
    /// Was taken out of the list while rolling out, and waits only for its response.
    Dropped,
}

/// What reaches a directory. From `JoinRead` on, it is also a packet's command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Event {
    Nothing,
    // From the node's own processors.
    Read,
    Write,
    Evict,
    // Requests to memory.
    JoinRead,
    JoinWrite,
    Upgrade,
    SetHead,
    Release,
    Flush,
    // Requests to a cache.
    Attach,
    Purge,
    NewPrevious,
    BeFreshHead,
    BeDirtyHead,
    NewNext,
    // Responses.
    Done,
    Retry,
    Fresh,
    Gone,
    /// The old head has left; the argument is its successor.
    Moved,
    // Plain blocks, which are outside the protocol.
    BlockRead,
    BlockWrite,
    BlockDone,
}

/// A node, by its part in the event. The entry's pointers are those from before the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Who {
    Nobody,
    Sender,
    Argument,
    Previous,
    Next,
    Head,
    Home,
}

/// What the node's processors must give up first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Recall {
    Nothing,
    Share,
    Invalidate,
}

/// The answer to the processor that waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, LogicState, Packed)]
pub enum Grant {
    Nothing,
    Dismiss,
    Lend,
    Give,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, LogicStruct, Packed)]
pub struct Situation {
    pub event: Event,
    pub cache: CacheState,
    pub memory: MemoryState,
    /// This node is the line's home.
    pub at_home: Bit,
    /// A processor's event may use the node's one requester.
    pub may_ask: Bit,
}

/// How the event's node numbers compare with the entry's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, LogicStruct, Packed)]
pub struct Clues {
    pub has_argument: Bit,
    pub has_next: Bit,
    pub from_previous: Bit,
    pub from_next: Bit,
    pub from_head: Bit,
}

/// The next entries, and the actions in their order: recall, store, grant, send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, LogicStruct, Packed)]
pub struct Decision {
    pub cache: CacheState,
    pub memory: MemoryState,
    pub predecessor: Who,
    pub successor: Who,
    pub head: Who,
    pub recall: Recall,
    /// Keep the line that came with the event, if one did.
    pub stores: Bit,
    pub grant: Grant,
    pub send: Event,
    pub target: Who,
    pub argument: Who,
    /// The packet carries the line.
    pub carries: Bit,
    /// The event can happen in this state.
    pub legal: Bit,
}
