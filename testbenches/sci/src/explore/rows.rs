//! The protocol's table, derived from the block.

use std::sync::LazyLock;

use uncore_coherence_bench::{Column, Rulebook, variant};
use uncore_sci::protocol::{
    CacheState, Clues, Decision, Event, Grant, MemoryState, Recall, Situation, Who,
};

use crate::rules::decide;

pub const COLUMNS: usize = 10;
type Case = [u8; COLUMNS];

fn columns() -> [Column; COLUMNS] {
    [
        Column::of::<Event>("event"),
        Column::of::<CacheState>("cache"),
        Column::of::<MemoryState>("memory"),
        Column::flag("not at home", "at home"),
        Column::flag("requester busy", "requester free"),
        Column::flag("argument is none", "argument is a node"),
        Column::flag("no next", "has a next"),
        Column::flag("not from previous", "from previous"),
        Column::flag("not from next", "from next"),
        Column::flag("not from head", "from head"),
    ]
}

pub fn case(situation: Situation, clues: Clues) -> Case {
    [
        situation.event as u8,
        situation.cache as u8,
        situation.memory as u8,
        situation.at_home.into(),
        situation.may_ask.into(),
        clues.has_argument.into(),
        clues.has_next.into(),
        clues.from_previous.into(),
        clues.from_next.into(),
        clues.from_head.into(),
    ]
}

fn respond(given: Case) -> Option<(Case, Decision)> {
    let mut situation = Situation {
        event: variant(given[0]),
        cache: variant(given[1]),
        memory: variant(given[2]),
        at_home: variant(given[3]),
        may_ask: variant(given[4]),
    };
    let clues = Clues {
        has_argument: variant(given[5]),
        has_next: variant(given[6]),
        from_previous: variant(given[7]),
        from_next: variant(given[8]),
        from_head: variant(given[9]),
    };
    let mut decision = has_row(situation, clues).then(|| decide(situation, clues))?;
    situation.cache = std::mem::take(&mut decision.cache);
    situation.memory = std::mem::take(&mut decision.memory);
    Some((case(situation, clues), decision))
}

pub fn rulebook() -> &'static Rulebook<COLUMNS> {
    static BOOK: LazyLock<Rulebook<COLUMNS>> =
        LazyLock::new(|| Rulebook::new(columns(), respond, actions));
    &BOOK
}

/// Leaves out the entries that no events can lead to, as the directory's proof shows. The search
/// fails if it meets one.
fn has_row(situation: Situation, clues: Clues) -> bool {
    use CacheState::{AttachingToWrite, Dropped, Flushing, Invalid, JoiningToWrite, Purging};
    let at_home = [
        Invalid,
        JoiningToWrite,
        AttachingToWrite,
        Purging,
        Flushing,
        Dropped,
    ];
    let possible = match situation.at_home {
        true => at_home.contains(&situation.cache),
        false => situation.memory == MemoryState::Home,
    };
    let of_protocol = (Event::Read as u8..=Event::Moved as u8).contains(&(situation.event as u8));
    possible && of_protocol && decide(situation, clues).legal
}

fn actions(decision: &Decision) -> Vec<String> {
    let name = |who: Who| format!("{who:?}").to_lowercase();
    let mut actions = Vec::new();
    for (new, old) in [
        (decision.predecessor, Who::Previous),
        (decision.successor, Who::Next),
        (decision.head, Who::Head),
    ] {
        if new != old {
            actions.push(format!("{} = {}", name(old), name(new)));
        }
    }
    if decision.recall != Recall::Nothing {
        actions.push(format!("recall {:?}", decision.recall));
    }
    if decision.stores {
        actions.push("store".to_owned());
    }
    if decision.grant != Grant::Nothing {
        actions.push(format!("grant {:?}", decision.grant));
    }
    if decision.send != Event::Nothing {
        let argument = match decision.argument {
            Who::Nobody => String::new(),
            who => format!("({})", name(who)),
        };
        let line = if decision.carries {
            " and the line"
        } else {
            ""
        };
        actions.push(format!(
            "{:?}{argument}{line} to {}",
            decision.send,
            name(decision.target)
        ));
    }
    actions
}
