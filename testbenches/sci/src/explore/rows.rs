//! The protocol's table, derived from the block. A row is a distinct response to an event.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};

use uncore_coherence::variants;
use uncore_sci::protocol::{
    CacheState, Clues, Decision, Event, Grant, MemoryState, Recall, Situation, Who,
};

use crate::rules::{CASES, case_number, cases, decide};

type Case = (Situation, Clues);
type Flag = fn(&mut Case) -> &mut bool;

/// Each condition, with its words when false and when true.
const FLAGS: [(Flag, [&str; 2]); 7] = [
    (|case| &mut case.0.at_home, ["not at home", "at home"]),
    (
        |case| &mut case.0.may_ask,
        ["requester busy", "requester free"],
    ),
    (
        |case| &mut case.1.has_argument,
        ["argument is none", "argument is a node"],
    ),
    (|case| &mut case.1.has_next, ["no next", "has a next"]),
    (
        |case| &mut case.1.from_previous,
        ["not from previous", "from previous"],
    ),
    (|case| &mut case.1.from_next, ["not from next", "from next"]),
    (|case| &mut case.1.from_head, ["not from head", "from head"]),
];
/// A row for more states than this is the one for all that no other row names.
const MOST_LISTED: usize = 8;

struct Row {
    cases: Vec<Case>,
    reached: AtomicBool,
}

pub struct Rows {
    rows: Vec<Row>,
    numbers: Vec<Option<u8>>,
}

impl Rows {
    pub fn new() -> Self {
        let mut groups: HashMap<_, Vec<Case>> = HashMap::new();
        for case in cases().filter(has_row) {
            groups.entry(identity(case)).or_default().push(case);
        }
        let mut groups: Vec<Vec<Case>> = groups.into_values().collect();
        groups.sort_by_key(|cases| {
            let (situation, clues) = cases[0];
            (
                situation.event as u8,
                is_refusal(cases[0]),
                case_number(situation, clues),
            )
        });
        let mut numbers = vec![None; CASES];
        for (number, cases) in (0..).zip(&groups) {
            for &(situation, clues) in cases {
                numbers[case_number(situation, clues)] = Some(number);
            }
        }
        let rows = groups.into_iter().map(|cases| Row {
            cases,
            reached: AtomicBool::new(false),
        });
        let rows = rows.collect();
        Self { rows, numbers }
    }

    fn number(&self, (situation, clues): Case) -> Option<usize> {
        self.numbers[case_number(situation, clues)].map(usize::from)
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Marks the case's row, and tells whether it has one.
    pub fn reach(&self, situation: Situation, clues: Clues) -> bool {
        let number = self.number((situation, clues));
        if let Some(number) = number {
            self.rows[number].reached.store(true, Ordering::Relaxed);
        }
        number.is_some()
    }

    pub fn unreached(&self) -> Vec<String> {
        let rows = self
            .rows
            .iter()
            .filter(|row| !row.reached.load(Ordering::Relaxed));
        rows.map(|row| self.cells(row).join(" | ")).collect()
    }

    /// The event, the conditions, the next states and the actions.
    fn cells(&self, row: &Row) -> [String; 4] {
        let (situation, clues) = row.cases[0];
        let decision = decide(situation, clues);
        let mut next = Vec::new();
        if decision.cache != situation.cache {
            next.push(format!("{:?}", decision.cache));
        }
        if decision.memory != situation.memory {
            next.push(format!("memory {:?}", decision.memory));
        }
        let event = format!("{:?}", situation.event);
        [
            event,
            self.conditions(row),
            next.join(", "),
            actions(&decision),
        ]
    }

    fn conditions(&self, row: &Row) -> String {
        if is_refusal(row.cases[0]) {
            return "otherwise".to_owned();
        }
        // A condition is named if changing it alone can lead to another row.
        let matters = |change: &dyn Fn(&mut Case)| {
            row.cases.iter().any(|&case| {
                let mut changed = case;
                change(&mut changed);
                self.number(changed)
                    .is_some_and(|other| Some(other) != self.number(case))
            })
        };
        let mut words = Vec::new();
        let mut caches = variants::<CacheState>();
        caches.retain(|&cache| row.cases.iter().any(|case| case.0.cache == cache));
        let at_home = row.cases.iter().all(|case| case.0.at_home);
        if caches.len() == 1 || (!at_home && caches.len() <= MOST_LISTED) {
            words.push(either(&caches));
        }
        let mut memories = variants::<MemoryState>();
        memories.retain(|&memory| row.cases.iter().any(|case| case.0.memory == memory));
        if memories.len() < 3 && at_home {
            words.push(format!("memory {}", either(&memories)));
        }
        for (flag, names) in FLAGS {
            let value = |mut case: Case| *flag(&mut case);
            let first = value(row.cases[0]);
            if row.cases.iter().all(|&case| value(case) == first)
                && matters(&|case| *flag(case) = !first)
            {
                words.push(names[usize::from(first)].to_owned());
            }
        }
        words.join(", ")
    }

    pub fn page(&self) -> String {
        let mut page = "# The sharing-list protocol\n\n\
            `uncore explore numaq --table` writes this page from the block that is synthesized.\n\
            [NUMA-Q](numaq.md) explains the states and events.\n\n\
            ## Table\n\n\
            Pointers on the right of `=`, and in packets, are those from before the event.\n\n\
            | event | when | next state | actions |\n|---|---|---|---|\n"
            .to_owned();
        let (mut memory, mut cache) = (BTreeSet::new(), BTreeSet::new());
        for row in &self.rows {
            page += &format!("| {} |\n", self.cells(row).join(" | "));
            let (from, clues) = row.cases[0];
            let (to, event) = (decide(from, clues), from.event);
            if from.memory != to.memory {
                memory.insert(format!(
                    "    {:?} --> {:?}: {event:?}\n",
                    from.memory, to.memory
                ));
            }
            if from.cache != to.cache {
                cache.insert(format!(
                    "    {:?} --> {:?}: {event:?}\n",
                    from.cache, to.cache
                ));
            }
        }
        for (title, arrows) in [("Memory", memory), ("Cache", cache)] {
            let arrows: String = arrows.into_iter().collect();
            page += &format!("\n## {title} states\n\n```mermaid\nstateDiagram-v2\n{arrows}```\n");
        }
        page
    }
}

/// Leaves out the entries that no events can lead to, as the directory's proof shows. The search
/// fails if it meets one.
fn has_row(&(situation, clues): &Case) -> bool {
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

/// What makes a row: its event and decision, and each state that it changes.
fn identity((situation, clues): Case) -> impl std::hash::Hash + Eq {
    let mut decision = decide(situation, clues);
    let cache = (decision.cache != situation.cache).then_some((situation.cache, decision.cache));
    let memory =
        (decision.memory != situation.memory).then_some((situation.memory, decision.memory));
    (decision.cache, decision.memory) = Default::default();
    let local = matches!(situation.event, Event::Read | Event::Write | Event::Evict);
    let at_home = local && situation.at_home && !is_refusal((situation, clues));
    (situation.event, at_home, cache, memory, decision)
}

fn is_refusal((situation, clues): Case) -> bool {
    let decision = decide(situation, clues);
    let idle = decision.send == Event::Nothing && decision.grant == Grant::Nothing;
    decision.send == Event::Retry || (idle && decision.cache == situation.cache)
}

fn either(states: &[impl std::fmt::Debug]) -> String {
    let names: Vec<String> = states.iter().map(|state| format!("{state:?}")).collect();
    names.join(" or ")
}

fn actions(decision: &Decision) -> String {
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
    match actions.is_empty() {
        true => "none".to_owned(),
        false => actions.join("; "),
    }
}
