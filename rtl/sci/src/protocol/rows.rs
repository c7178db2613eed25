//! Every decision of the protocol. An event with no row is illegal. Away from a line's home,
//! its memory state is `Home`.

use super::notation::{Row, rows};

pub const ROWS: &[Row] = rows! {
    // A processor's miss waits unless a row serves it. Plain blocks are outside the protocol.
    Read | Write | Evict | Nothing | BlockRead | BlockWrite | BlockDone => and(MayIdle);

    // The home's processors. The home queues for its line like any writer, so it starves nobody.
    Evict if AtHome => grant(Dismiss);
    Read | Write memory Home if AtHome => grant(Give);
    Read memory Fresh => grant(Lend);
    Read in Invalid memory Gone if MayAsk => cache(JoiningToWrite) send(JoinWrite) to(Home);
    Write in Invalid memory Fresh | Gone if MayAsk
        => cache(JoiningToWrite) send(JoinWrite) to(Home);

    // Other nodes' processors. Only the head writes, so the others roll out first.
    Evict in Invalid unless AtHome => grant(Dismiss);
    Read | Write in OnlyDirty => grant(Give);
    Read in OnlyFresh | HeadFresh | HeadDirty | Mid | Tail => grant(Lend);
    Read in Invalid if MayAsk unless AtHome => cache(JoiningToRead) send(JoinRead) to(Home);
    Write in Invalid if MayAsk unless AtHome => cache(JoiningToWrite) send(JoinWrite) to(Home);
    Write in OnlyFresh | HeadFresh if MayAsk => cache(Upgrading) send(Upgrade) to(Home);
    Write in HeadDirty if MayAsk => cache(Purging) send(Purge) to(Next);
    Write | Evict in Mid if MayAsk
        => cache(Unlinking) recall(Invalidate) send(NewPrevious) with(Previous) to(Next);
    Write | Evict in Tail if MayAsk
        => cache(Bypassing) recall(Invalidate) send(NewNext) to(Previous);
    Evict in OnlyFresh if MayAsk => cache(Releasing) recall(Invalidate) send(Release) to(Home);
    Evict in OnlyDirty if MayAsk
        => cache(Flushing) recall(Invalidate) send(Flush) to(Home) and(Carries);
    Evict in HeadFresh if MayAsk
        => cache(ResigningFresh) recall(Invalidate) send(BeFreshHead) to(Next);
    Evict in HeadDirty if MayAsk
        => cache(ResigningDirty) recall(Invalidate) send(BeDirtyHead) to(Next);

    // Requests to memory, which has no pending state and refuses no joiner.
    JoinRead memory Home if AtHome
        => memory(Fresh) head(Sender) recall(Share) send(Fresh) and(Carries);
    JoinRead memory Fresh => head(Sender) send(Fresh) with(Head) and(Carries);
    JoinWrite memory Home | Fresh if AtHome
        => memory(Gone) head(Sender) recall(Invalidate) send(Fresh) with(Head) and(Carries);
    JoinRead | JoinWrite memory Gone => head(Sender) send(Gone) with(Head);
    Upgrade memory Fresh if FromHead => memory(Gone) recall(Invalidate) send(Done);
    SetHead memory Fresh | Gone if FromHead => head(Argument) send(Done);
    Release memory Fresh | Gone if FromHead => memory(Home) head(Nobody) send(Done);
    Flush memory Gone if FromHead => memory(Home) head(Nobody) send(Done) and(Stores);
    Upgrade | SetHead | Release | Flush if AtHome unless FromHead => send(Retry);

    // A joiner comes to the old head. If that is leaving, memory will never accept its request.
    Attach in OnlyFresh => cache(Tail) previous(Sender) send(Done);
    Attach in OnlyDirty => cache(Tail) previous(Sender) recall(Share) send(Done) and(Carries);
    Attach in HeadFresh => cache(Mid) previous(Sender) send(Done);
    Attach in HeadDirty => cache(Mid) previous(Sender) send(Done) and(Carries);
    Attach in HandingOver => cache(Dropped) next(Nobody) send(Moved) with(Next);
    Attach in Releasing => cache(Dropped) send(Moved);
    Attach in Flushing => cache(Dropped) recall(Invalidate) send(Moved) and(Carries);
    Attach in JoiningToRead | JoiningToWrite | AttachingFresh | AttachingDirty | AttachingToWrite
        | Upgrading | Purging | Unlinking | ResigningFresh | ResigningDirty | Bypassing | Dropped
        => send(Retry);

    Purge in Mid | Tail
        => cache(Invalid) previous(Nobody) next(Nobody) recall(Invalidate) send(Done) with(Next);
    Purge in Unlinking | Bypassing
        => cache(Dropped) previous(Nobody) next(Nobody) send(Done) with(Next);

    // The predecessor leaves. A node that is itself rolling out refuses, so it goes first.
    NewPrevious in Mid | Tail if FromPrevious => previous(Argument) send(Done);
    BeFreshHead in Mid if FromPrevious => cache(HeadFresh) previous(Nobody) send(Done);
    BeFreshHead in Tail if FromPrevious => cache(OnlyFresh) previous(Nobody) send(Done);
    BeDirtyHead in Mid if FromPrevious => cache(HeadDirty) previous(Nobody) send(Done);
    BeDirtyHead in Tail if FromPrevious => cache(OnlyDirty) previous(Nobody) send(Done);
    NewPrevious | BeFreshHead | BeDirtyHead except Mid | Tail if FromPrevious => send(Retry);
    NewPrevious | BeFreshHead | BeDirtyHead unless FromPrevious => send(Retry);

    // The successor leaves. A purging head refuses, since its purge may be on the way there.
    NewNext in HeadFresh | HeadDirty | Mid | Upgrading | Unlinking | ResigningFresh | ResigningDirty
        if FromNext => next(Argument) send(Done);
    NewNext in HeadFresh if FromNext unless HasArgument => cache(OnlyFresh);
    NewNext in HeadDirty if FromNext unless HasArgument => cache(OnlyDirty);
    NewNext in Mid if FromNext unless HasArgument => cache(Tail);
    NewNext except HeadFresh | HeadDirty | Mid | Upgrading | Unlinking | ResigningFresh
        | ResigningDirty if FromNext => send(Retry);
    NewNext unless FromNext => send(Retry);

    // Responses to a joiner.
    Fresh in JoiningToRead unless HasArgument => cache(OnlyFresh) grant(Lend) and(Stores);
    Fresh in JoiningToRead if HasArgument
        => cache(AttachingFresh) next(Argument) send(Attach) to(Argument) and(Stores);
    Fresh in JoiningToWrite if HasArgument
        => cache(AttachingToWrite) next(Argument) send(Attach) to(Argument) and(Stores);
    Gone in JoiningToRead if HasArgument
        => cache(AttachingDirty) next(Argument) send(Attach) to(Argument);
    Gone in JoiningToWrite if HasArgument
        => cache(AttachingToWrite) next(Argument) send(Attach) to(Argument);
    Moved in AttachingFresh | AttachingDirty | AttachingToWrite if HasArgument
        => next(Argument) send(Attach) to(Argument);
    Moved in AttachingFresh unless HasArgument
        => cache(OnlyFresh) next(Nobody) grant(Lend) and(Stores);
    Retry in AttachingFresh | AttachingDirty | AttachingToWrite => send(Attach) to(Next);
    Done in AttachingFresh => cache(HeadFresh) grant(Lend);
    Done in AttachingDirty => cache(HeadDirty) grant(Lend) and(Stores);
    Done in AttachingToWrite => cache(Purging) send(Purge) to(Next) and(Stores);

    // Responses to a writer. One whose upgrade is refused rolls out and joins again, since
    // asking again could shut out for ever the joiner that came first.
    Done in Upgrading if HasNext => cache(Purging) send(Purge) to(Next);
    Done in Purging if HasArgument => next(Argument) send(Purge) to(Argument);
    Retry in Upgrading if HasNext
        => cache(ResigningFresh) recall(Invalidate) send(BeFreshHead) to(Next);
    Retry in Upgrading unless HasNext
        => cache(Releasing) recall(Invalidate) send(Release) to(Home);

    // The rule against starvation: the processor is served in the step that wins the line.
    // A home then leaves its own list, and has nothing to carry, since its copy is its memory.
    Done in Upgrading unless HasNext => cache(OnlyDirty) grant(Give);
    Done in Purging unless HasArgument, AtHome => cache(OnlyDirty) next(Nobody) grant(Give);
    Fresh in JoiningToWrite unless HasArgument, AtHome
        => cache(OnlyDirty) grant(Give) and(Stores);
    Moved in AttachingDirty | AttachingToWrite unless HasArgument, AtHome
        => cache(OnlyDirty) next(Nobody) grant(Give) and(Stores);
    Done in Purging if AtHome unless HasArgument
        => cache(Flushing) next(Nobody) grant(Give) send(Release) to(Home);
    Fresh in JoiningToWrite if AtHome unless HasArgument
        => cache(Flushing) grant(Give) send(Release) to(Home) and(Stores);
    Moved in AttachingToWrite if AtHome unless HasArgument
        => cache(Flushing) next(Nobody) grant(Give) send(Release) to(Home) and(Stores);

    // Responses to a node that rolls out. If it has no next by now, the tail went first.
    Done in Unlinking => cache(Bypassing) send(NewNext) with(Next) to(Previous);
    Done in ResigningFresh | ResigningDirty => cache(HandingOver) send(SetHead) with(Next) to(Home);
    Done in Bypassing | HandingOver | Releasing | Flushing | Dropped
        => cache(Invalid) previous(Nobody) next(Nobody);
    Retry in Unlinking if HasNext => send(NewPrevious) with(Previous) to(Next);
    Retry in Unlinking unless HasNext => cache(Bypassing) send(NewNext) to(Previous);
    Retry in ResigningFresh if HasNext => send(BeFreshHead) to(Next);
    Retry in ResigningFresh unless HasNext => cache(Releasing) send(Release) to(Home);
    Retry in ResigningDirty if HasNext => send(BeDirtyHead) to(Next);
    Retry in ResigningDirty unless HasNext => cache(Flushing) send(Flush) to(Home) and(Carries);
    Retry in Bypassing => send(NewNext) with(Next) to(Previous);
    Retry in HandingOver => send(SetHead) with(Next) to(Home);
    Retry in Releasing => send(Release) to(Home);
    Retry in Flushing if AtHome => send(Release) to(Home);
    Retry in Flushing unless AtHome => send(Flush) to(Home) and(Carries);
    Retry in Dropped => cache(Invalid);
};
