use uncore_cells::prelude::*;
use uncore_prim::several;

use super::notation::rows;
use super::terms::{ARGUMENT, EVENTS, HEAD, NAMED, PREDECESSOR, ROLES, STATES, SUCCESSOR, TARGET};
use super::{CacheState, Event, Grant, MemoryState, Recall, Who};

/// Every decision of the protocol: from a line's states and an event, to its next states and
/// the actions.
///
/// Each output has a bit for each variant of its enum, and is zero if the row says nothing of
/// it. An event with no row is illegal. Away from a line's home, its memory state is `Home`.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct ProtocolTable {
    pub event: Signal<In, Event>,
    pub cache: Signal<In, CacheState>,
    pub memory: Signal<In, MemoryState>,
    pub at_home: Signal<In, Bit>,
    pub may_ask: Signal<In, Bit>,
    pub has_argument: Signal<In, Bit>,
    pub has_next: Signal<In, Bit>,
    pub from_previous: Signal<In, Bit>,
    pub from_next: Signal<In, Bit>,
    pub from_head: Signal<In, Bit>,
    pub new_cache: Signal<Out, Bits<STATES>>,
    pub new_memory: Signal<Out, Bits<3>>,
    /// The new predecessor, successor and head, and the packet's target and argument.
    pub named: Vec<Signal<Out, Bits<ROLES>>>,
    pub recall: Signal<Out, Bits<3>>,
    pub grant: Signal<Out, Bits<4>>,
    pub send: Signal<Out, Bits<EVENTS>>,
    pub stores: Signal<Out, Bit>,
    pub carries: Signal<Out, Bit>,
    /// The event is legal even if nothing is done.
    pub may_idle: Signal<Out, Bit>,
    applies: Signal<Local, Bit>,
    who: Signal<Local, Who>,
    recalled: Signal<Local, Recall>,
    granted: Signal<Local, Grant>,
    short_code: Signal<Local, Bits<2>>,
    who_code: Signal<Local, Bits<3>>,
    long_code: Signal<Local, Bits<5>>,
}

impl ProtocolTable {
    pub fn new() -> Self {
        Self {
            named: several(NAMED),
            ..Self::default()
        }
    }
}

rows! { ProtocolTable:
    // A processor's miss waits unless a row serves it. Plain blocks are outside the protocol.
    Read | Write | Evict | Nothing | BlockRead | BlockWrite | BlockDone => and(may_idle);

    // The home's processors. The home queues for its line like any writer, so it starves nobody.
    Evict if at_home => grant(Dismiss);
    Read | Write memory Home if at_home => grant(Give);
    Read memory Fresh => grant(Lend);
    Read in Invalid memory Gone if may_ask => cache(JoiningToWrite) send(JoinWrite) to(Home);
    Write in Invalid memory Fresh | Gone if may_ask
        => cache(JoiningToWrite) send(JoinWrite) to(Home);

    // Other nodes' processors. Only the head writes, so the others roll out first.
    Evict in Invalid unless at_home => grant(Dismiss);
    Read | Write in OnlyDirty => grant(Give);
    Read in OnlyFresh | HeadFresh | HeadDirty | Mid | Tail => grant(Lend);
    Read in Invalid if may_ask unless at_home => cache(JoiningToRead) send(JoinRead) to(Home);
    Write in Invalid if may_ask unless at_home => cache(JoiningToWrite) send(JoinWrite) to(Home);
    Write in OnlyFresh | HeadFresh if may_ask => cache(Upgrading) send(Upgrade) to(Home);
    Write in HeadDirty if may_ask => cache(Purging) send(Purge) to(Next);
    Write | Evict in Mid if may_ask
        => cache(Unlinking) recall(Invalidate) send(NewPrevious) with(Previous) to(Next);
    Write | Evict in Tail if may_ask
        => cache(Bypassing) recall(Invalidate) send(NewNext) to(Previous);
    Evict in OnlyFresh if may_ask => cache(Releasing) recall(Invalidate) send(Release) to(Home);
    Evict in OnlyDirty if may_ask
        => cache(Flushing) recall(Invalidate) send(Flush) to(Home) and(carries);
    Evict in HeadFresh if may_ask
        => cache(ResigningFresh) recall(Invalidate) send(BeFreshHead) to(Next);
    Evict in HeadDirty if may_ask
        => cache(ResigningDirty) recall(Invalidate) send(BeDirtyHead) to(Next);

    // Requests to memory, which has no pending state and refuses no joiner.
    JoinRead memory Home if at_home
        => memory(Fresh) head(Sender) recall(Share) send(Fresh) and(carries);
    JoinRead memory Fresh => head(Sender) send(Fresh) with(Head) and(carries);
    JoinWrite memory Home | Fresh if at_home
        => memory(Gone) head(Sender) recall(Invalidate) send(Fresh) with(Head) and(carries);
    JoinRead | JoinWrite memory Gone => head(Sender) send(Gone) with(Head);
    Upgrade memory Fresh if from_head => memory(Gone) recall(Invalidate) send(Done);
    SetHead memory Fresh | Gone if from_head => head(Argument) send(Done);
    Release memory Fresh | Gone if from_head => memory(Home) head(Nobody) send(Done);
    Flush memory Gone if from_head => memory(Home) head(Nobody) send(Done) and(stores);
    Upgrade | SetHead | Release | Flush if at_home unless from_head => send(Retry);

    // A joiner comes to the old head. If that is leaving, memory will never accept its request.
    Attach in OnlyFresh => cache(Tail) previous(Sender) send(Done);
    Attach in OnlyDirty => cache(Tail) previous(Sender) recall(Share) send(Done) and(carries);
    Attach in HeadFresh => cache(Mid) previous(Sender) send(Done);
    Attach in HeadDirty => cache(Mid) previous(Sender) send(Done) and(carries);
    Attach in HandingOver => cache(Dropped) next(Nobody) send(Moved) with(Next);
    Attach in Releasing => cache(Dropped) send(Moved);
    Attach in Flushing => cache(Dropped) recall(Invalidate) send(Moved) and(carries);
    Attach in JoiningToRead | JoiningToWrite | AttachingFresh | AttachingDirty | AttachingToWrite
        | Upgrading | Purging | Unlinking | ResigningFresh | ResigningDirty | Bypassing | Dropped
        => send(Retry);

    Purge in Mid | Tail
        => cache(Invalid) previous(Nobody) next(Nobody) recall(Invalidate) send(Done) with(Next);
    Purge in Unlinking | Bypassing
        => cache(Dropped) previous(Nobody) next(Nobody) send(Done) with(Next);

    // The predecessor leaves. A node that is itself rolling out refuses, so it goes first.
    NewPrevious in Mid | Tail if from_previous => previous(Argument) send(Done);
    BeFreshHead in Mid if from_previous => cache(HeadFresh) previous(Nobody) send(Done);
    BeFreshHead in Tail if from_previous => cache(OnlyFresh) previous(Nobody) send(Done);
    BeDirtyHead in Mid if from_previous => cache(HeadDirty) previous(Nobody) send(Done);
    BeDirtyHead in Tail if from_previous => cache(OnlyDirty) previous(Nobody) send(Done);
    NewPrevious | BeFreshHead | BeDirtyHead except Mid | Tail if from_previous => send(Retry);
    NewPrevious | BeFreshHead | BeDirtyHead unless from_previous => send(Retry);

    // The successor leaves. A purging head refuses, since its purge may be on the way there.
    NewNext in HeadFresh | HeadDirty | Mid | Upgrading | Unlinking | ResigningFresh | ResigningDirty
        if from_next => next(Argument) send(Done);
    NewNext in HeadFresh if from_next unless has_argument => cache(OnlyFresh);
    NewNext in HeadDirty if from_next unless has_argument => cache(OnlyDirty);
    NewNext in Mid if from_next unless has_argument => cache(Tail);
    NewNext except HeadFresh | HeadDirty | Mid | Upgrading | Unlinking | ResigningFresh
        | ResigningDirty if from_next => send(Retry);
    NewNext unless from_next => send(Retry);

    // Responses to a joiner.
    Fresh in JoiningToRead unless has_argument => cache(OnlyFresh) grant(Lend) and(stores);
    Fresh in JoiningToRead if has_argument
        => cache(AttachingFresh) next(Argument) send(Attach) to(Argument) and(stores);
    Fresh in JoiningToWrite if has_argument
        => cache(AttachingToWrite) next(Argument) send(Attach) to(Argument) and(stores);
    Gone in JoiningToRead if has_argument
        => cache(AttachingDirty) next(Argument) send(Attach) to(Argument);
    Gone in JoiningToWrite if has_argument
        => cache(AttachingToWrite) next(Argument) send(Attach) to(Argument);
    Moved in AttachingFresh | AttachingDirty | AttachingToWrite if has_argument
        => next(Argument) send(Attach) to(Argument);
    Moved in AttachingFresh unless has_argument
        => cache(OnlyFresh) next(Nobody) grant(Lend) and(stores);
    Retry in AttachingFresh | AttachingDirty | AttachingToWrite => send(Attach) to(Next);
    Done in AttachingFresh => cache(HeadFresh) grant(Lend);
    Done in AttachingDirty => cache(HeadDirty) grant(Lend) and(stores);
    Done in AttachingToWrite => cache(Purging) send(Purge) to(Next) and(stores);

    // Responses to a writer. One whose upgrade is refused rolls out and joins again, since
    // asking again could shut out for ever the joiner that came first.
    Done in Upgrading if has_next => cache(Purging) send(Purge) to(Next);
    Done in Purging if has_argument => next(Argument) send(Purge) to(Argument);
    Retry in Upgrading if has_next
        => cache(ResigningFresh) recall(Invalidate) send(BeFreshHead) to(Next);
    Retry in Upgrading unless has_next
        => cache(Releasing) recall(Invalidate) send(Release) to(Home);

    // The rule against starvation: the processor is served in the step that wins the line.
    // A home then leaves its own list, and has nothing to carry, since its copy is its memory.
    Done in Upgrading unless has_next => cache(OnlyDirty) grant(Give);
    Done in Purging unless has_argument, at_home => cache(OnlyDirty) next(Nobody) grant(Give);
    Fresh in JoiningToWrite unless has_argument, at_home
        => cache(OnlyDirty) grant(Give) and(stores);
    Moved in AttachingDirty | AttachingToWrite unless has_argument, at_home
        => cache(OnlyDirty) next(Nobody) grant(Give) and(stores);
    Done in Purging if at_home unless has_argument
        => cache(Flushing) next(Nobody) grant(Give) send(Release) to(Home);
    Fresh in JoiningToWrite if at_home unless has_argument
        => cache(Flushing) grant(Give) send(Release) to(Home) and(stores);
    Moved in AttachingToWrite if at_home unless has_argument
        => cache(Flushing) next(Nobody) grant(Give) send(Release) to(Home) and(stores);

    // Responses to a node that rolls out. If it has no next by now, the tail went first.
    Done in Unlinking => cache(Bypassing) send(NewNext) with(Next) to(Previous);
    Done in ResigningFresh | ResigningDirty => cache(HandingOver) send(SetHead) with(Next) to(Home);
    Done in Bypassing | HandingOver | Releasing | Flushing | Dropped
        => cache(Invalid) previous(Nobody) next(Nobody);
    Retry in Unlinking if has_next => send(NewPrevious) with(Previous) to(Next);
    Retry in Unlinking unless has_next => cache(Bypassing) send(NewNext) to(Previous);
    Retry in ResigningFresh if has_next => send(BeFreshHead) to(Next);
    Retry in ResigningFresh unless has_next => cache(Releasing) send(Release) to(Home);
    Retry in ResigningDirty if has_next => send(BeDirtyHead) to(Next);
    Retry in ResigningDirty unless has_next => cache(Flushing) send(Flush) to(Home) and(carries);
    Retry in Bypassing => send(NewNext) with(Next) to(Previous);
    Retry in HandingOver => send(SetHead) with(Next) to(Home);
    Retry in Releasing => send(Release) to(Home);
    Retry in Flushing if at_home => send(Release) to(Home);
    Retry in Flushing unless at_home => send(Flush) to(Home) and(carries);
    Retry in Dropped => cache(Invalid);
}
