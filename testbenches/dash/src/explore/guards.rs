//! Each race's guard, and the table without it. The hardware has no switch for any of them.

use uncore_dash::protocol::Event::{
    Ack, Evict, ForwardedAcquire, ForwardedFetch, Invalidate, SharedData, Upgrade,
};
use uncore_dash::protocol::{CopyState, Decision, Favour, Pending, Situation};

use super::table::decide;

pub struct Guard {
    pub name: &'static str,
    pub rule: &'static str,
    /// What is decided without the guard, where that differs.
    pub removed: fn(Situation) -> Option<Decision>,
}

/// The decision for a mistaken view of the situation.
fn mistake(mut now: Situation, err: impl FnOnce(&mut Situation)) -> Decision {
    err(&mut now);
    decide(now)
}

/// Serves a forwarded request as an idle owner does, whatever its own request waits for.
fn as_owner(now: Situation, applies: bool) -> Option<Decision> {
    let pretend = |it: &mut Situation| (it.copy, it.pending) = (CopyState::Dirty, Pending::Idle);
    (applies && matches!(now.event, ForwardedFetch | ForwardedAcquire)).then(|| Decision {
        pending: now.pending,
        ..mistake(now, pretend)
    })
}

pub const GUARDS: &[Guard] = &[
    Guard {
        name: "former-owner",
        rule: "a former owner refuses a forwarded request",
        removed: |now| {
            as_owner(
                now,
                now.copy == CopyState::Invalid && now.pending == Pending::Closing,
            )
        },
    },
    Guard {
        name: "overtaken-read",
        rule: "a read's reply counts as a NAK if an invalidation came first",
        removed: |now| {
            let applies = now.event == SharedData && now.pending == Pending::Overtaken;
            applies.then(|| mistake(now, |it| it.pending = Pending::Reading))
        },
    },
    Guard {
        name: "early-write-back",
        rule: "a new owner writes nothing back until the home acknowledges the transfer",
        removed: |now| {
            let applies = now.event == Evict && now.copy == CopyState::Dirty;
            applies.then(|| mistake(now, |it| (it.pending, it.may_ask) = (Pending::Idle, true)))
        },
    },
    Guard {
        name: "collecting-owner",
        rule: "an owner that is collecting acknowledgements refuses a forwarded request",
        removed: |now| as_owner(now, now.pending == Pending::Collecting),
    },
    Guard {
        name: "collecting-home",
        rule: "a home that is collecting acknowledgements refuses requests",
        removed: |now| {
            let applies = now.at_home && !now.for_home && now.pending == Pending::Collecting;
            applies.then(|| Decision {
                pending: now.pending,
                ..mistake(now, |it| it.pending = Pending::Idle)
            })
        },
    },
    Guard {
        name: "early-ack",
        rule: "an acknowledgement that comes before its count is counted",
        removed: |now| {
            (now.event == Ack && now.pending == Pending::Writing).then(|| Decision {
                counts: false,
                ..decide(now)
            })
        },
    },
    Guard {
        name: "lost-upgrade",
        rule: "an upgrade from a cluster that is no longer listed gets the line again",
        removed: |now| (now.event == Upgrade).then(|| mistake(now, |it| it.listed = true)),
    },
    Guard {
        name: "silent-drop",
        rule: "a cluster that has dropped its copy still acknowledges the invalidation",
        removed: |now| {
            let dropped = now.copy == CopyState::Invalid && now.pending == Pending::Idle;
            (now.event == Invalidate && dropped).then(|| Decision {
                acknowledges: false,
                ..decide(now)
            })
        },
    },
    Guard {
        name: "full-mesh",
        rule: "a request that cannot be forwarded for lack of room gets a NAK",
        removed: |now| Some(mistake(now, |it| it.can_forward = true)),
    },
    Guard {
        name: "pending-entry",
        rule: "a write gets a NAK while the entry for invalidations is in use",
        removed: |now| Some(mistake(now, |it| it.can_invalidate = true)),
    },
    Guard {
        name: "turns",
        rule: "refused requests take turns at the home, against starvation",
        removed: |now| Some(mistake(now, |it| it.favour = Favour::Requester)),
    },
    Guard {
        name: "called-read",
        rule: "a read whose turn it is uses its line before it acknowledges an invalidation",
        removed: |now| Some(mistake(now, |it| it.called = false)),
    },
];
