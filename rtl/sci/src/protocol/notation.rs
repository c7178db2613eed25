//! The notation of the protocol's rows, and the places of the table's inputs and outputs.

use super::terms::{EVENTS, NAMED, ROLES, STATES};

// The inputs have a bit for each event, cache state, memory state and fact.
pub const CACHE: usize = EVENTS;
pub const MEMORY: usize = CACHE + STATES;
pub const FACTS: usize = MEMORY + 3;
pub const INPUTS: usize = FACTS + Fact::FromHead as usize + 1;

// The outputs have one for each value of each field of a decision.
pub const NEW_CACHE: usize = 0;
pub const NEW_MEMORY: usize = NEW_CACHE + STATES;
pub const WHO: usize = NEW_MEMORY + 3;
pub const RECALL: usize = WHO + NAMED * ROLES;
pub const GRANT: usize = RECALL + 3;
pub const SEND: usize = GRANT + 4;
pub const EXTRAS: usize = SEND + EVENTS;
pub const ACTIONS: usize = EXTRAS + Extra::MayIdle as usize + 1;

/// The flags of a situation and its clues.
pub enum Fact {
    AtHome,
    MayAsk,
    HasArgument,
    HasNext,
    FromPrevious,
    FromNext,
    FromHead,
}

pub enum Extra {
    Stores,
    Carries,
    /// The event is legal even if nothing is done.
    MayIdle,
}

/// The inputs that a row tests, and the outputs that it then sets.
pub struct Row {
    /// Events, cache states and memory states. An empty list allows any.
    pub one_of: [&'static [usize]; 3],
    pub all_of: &'static [usize],
    pub none_of: &'static [usize],
    pub actions: &'static [usize],
}

/// Rows of the form `EVENTS CONDITIONS => ACTIONS;`. They have no order, and all that apply count.
macro_rules! rows {
    ($(
        $($event:ident)|+
        $(in $($state:ident)|+)?
        $(except $($other:ident)|+)?
        $(memory $($kept:ident)|+)?
        $(if $($met:ident),+)?
        $(unless $($unmet:ident),+)?
        =>
        $(cache($cache:ident))?
        $(memory($memory:ident))?
        $(previous($previous:ident))?
        $(next($next:ident))?
        $(head($head:ident))?
        $(recall($recall:ident))?
        $(grant($grant:ident))?
        $(send($send:ident))?
        $(with($argument:ident))?
        $(to($target:ident))?
        $(and($($extra:ident),+))?;
    )+) => {{
        use $crate::protocol::{notation::*, terms::*};
        &[$(Row {
            one_of: [
                &[$(Event::$event as usize),+],
                &[$($(CACHE + CacheState::$state as usize),+)?],
                &[$($(MEMORY + MemoryState::$kept as usize),+)?],
            ],
            all_of: &[$($(FACTS + Fact::$met as usize),+)?],
            none_of: &[
                $($(CACHE + CacheState::$other as usize,)+)?
                $($(FACTS + Fact::$unmet as usize,)+)?
            ],
            actions: &[
                $(NEW_CACHE + CacheState::$cache as usize,)?
                $(NEW_MEMORY + MemoryState::$memory as usize,)?
                $(names(PREDECESSOR, Who::$previous),)?
                $(names(SUCCESSOR, Who::$next),)?
                $(names(HEAD, Who::$head),)?
                $(RECALL + Recall::$recall as usize,)?
                $(GRANT + Grant::$grant as usize,)?
                $(SEND + Event::$send as usize,)?
                $(names(ARGUMENT, Who::$argument),)?
                $(names(TARGET, Who::$target),)?
                $($(EXTRAS + Extra::$extra as usize,)+)?
            ],
        }),+]
    }};
}

pub(super) use rows;

/// The output that puts `who` in one of a decision's places for a node.
pub const fn names(place: usize, who: super::Who) -> usize {
    WHO + place * ROLES + who as usize
}
