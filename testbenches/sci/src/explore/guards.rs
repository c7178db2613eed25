//! Each race's guard, and the table without it. The hardware has no switch for any of them.

use uncore_sci::protocol::CacheState::{self, *};
use uncore_sci::protocol::{Clues, Decision, Event, Grant, MemoryState, Recall, Situation};

use crate::rules::decide;

pub struct Guard {
    pub name: &'static str,
    pub rule: &'static str,
    /// What is decided without the guard, where that differs.
    pub(super) removed: fn(Situation, Clues) -> Option<Decision>,
}

/// Treats `events` in `states` as the table does in the state `mistaken`, but stays in the
/// true state, whose request is still in flight.
fn mistake(
    (situation, clues): (Situation, Clues),
    events: &[Event],
    states: &[CacheState],
    mistaken: CacheState,
) -> Option<Decision> {
    let applies = events.contains(&situation.event) && states.contains(&situation.cache);
    let pretended = Situation {
        cache: mistaken,
        ..situation
    };
    (applies && !situation.at_home).then(|| Decision {
        cache: situation.cache,
        ..decide(pretended, clues)
    })
}

const ATTACHING: [CacheState; 3] = [AttachingFresh, AttachingDirty, AttachingToWrite];

pub const GUARDS: &[Guard] = &[
    Guard {
        name: "joining-head",
        rule: "a head that is still joining makes the next joiner retry",
        removed: |s, c| mistake((s, c), &[Event::Attach], &ATTACHING, HeadDirty),
    },
    Guard {
        name: "purging-head",
        rule: "a head that is purging makes a joiner retry",
        removed: |s, c| mistake((s, c), &[Event::Attach], &[Purging], HeadDirty),
    },
    Guard {
        name: "leaving-head",
        rule: "a head that is rolling out sends a joiner on to its successor",
        removed: |s, c| mistake((s, c), &[Event::Attach], &[HandingOver], HeadFresh),
    },
    Guard {
        name: "tail-first",
        rule: "of two neighbours that roll out, the one nearer the head lets the other go first",
        removed: |s, c| {
            mistake(
                (s, c),
                &[Event::NewNext],
                &[ResigningFresh, Unlinking],
                Purging,
            )
        },
    },
    Guard {
        name: "known-neighbour",
        rule: "a node changes a pointer only for the neighbour that it knows",
        removed: |s, c| {
            let (from_previous, from_next) = (true, true);
            Some(decide(
                s,
                Clues {
                    from_previous,
                    from_next,
                    ..c
                },
            ))
        },
    },
    Guard {
        name: "tail-in-purge",
        rule: "a head that is purging does not let its successor leave",
        removed: |s, c| mistake((s, c), &[Event::NewNext], &[Purging], Upgrading),
    },
    Guard {
        name: "tail-in-flush",
        rule: "a dirty head whose tail left first writes the line back",
        removed: |s, c| {
            let applies = s.event == Event::Retry && s.cache == ResigningDirty && !c.has_next;
            applies.then(|| {
                decide(
                    Situation {
                        cache: ResigningFresh,
                        ..s
                    },
                    c,
                )
            })
        },
    },
    Guard {
        name: "store-in-flush",
        rule: "a store waits while its line is being flushed",
        removed: |s, c| mistake((s, c), &[Event::Write], &[Flushing], OnlyDirty),
    },
    Guard {
        name: "flush-by-head",
        rule: "memory takes a flush only from the head that it knows",
        removed: |s, c| {
            (s.event == Event::Flush).then(|| {
                decide(
                    s,
                    Clues {
                        from_head: true,
                        ..c
                    },
                )
            })
        },
    },
    Guard {
        name: "gone-at-home",
        rule: "the home's processors do not use memory while the line is gone",
        removed: |s, c| {
            let applies =
                matches!(s.event, Event::Read | Event::Write) && s.memory == MemoryState::Gone;
            applies.then(|| Decision {
                memory: s.memory,
                ..decide(
                    Situation {
                        memory: MemoryState::Home,
                        ..s
                    },
                    c,
                )
            })
        },
    },
    Guard {
        name: "recall-on-eviction",
        rule: "an eviction first takes a modified line back from its processor",
        removed: |s, c| {
            let recall = Recall::Nothing;
            (s.event == Event::Evict && s.cache == OnlyDirty).then(|| Decision {
                recall,
                ..decide(s, c)
            })
        },
    },
    Guard {
        name: "serve-first",
        rule: "a processor is served in the step that wins its line, against starvation",
        removed: |s, c| {
            let (decision, grant) = (decide(s, c), Grant::Nothing);
            let wins = decision.cache == OnlyDirty && s.cache != OnlyDirty;
            wins.then_some(Decision { grant, ..decision })
        },
    },
];
