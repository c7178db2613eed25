//! A scenario that gives every event, with every comparison's outcome, in every state.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;
use std::sync::LazyLock;

use uncore_coherence::variants;

use super::reference::{Arrival, Entries, react};
use super::{ID, name};

/// One line at home, and one of another home.
pub static EVERY_CASE: LazyLock<String> = LazyLock::new(|| tour(ID) + &tour(4));

fn arrivals(home: u64) -> Vec<Arrival> {
    let cases = variants().into_iter().flat_map(|event| {
        (0..8).map(move |choices| Arrival {
            event,
            home,
            at_home: home == ID,
            sender: 2 + (choices & 1),
            argument: 3 * (choices >> 1 & 1),
            may_ask: choices >> 2 == 1,
        })
    });
    cases.collect()
}

fn after(entries: Entries, arrival: Arrival) -> Entries {
    react(entries, arrival).map_or(entries, |reaction| reaction.entries)
}

/// Tries the next arrival in the present state, and goes to the nearest state that has one left.
fn tour(home: u64) -> String {
    let (arrivals, mut tried) = (arrivals(home), HashMap::new());
    let (mut text, mut here) = (String::new(), Entries::default());
    loop {
        let (mut seen, mut ways) = (HashSet::from([here]), VecDeque::from([(here, Vec::new())]));
        let way = loop {
            let Some((state, mut way)) = ways.pop_front() else {
                return text;
            };
            let count = tried.entry(state).or_insert(0);
            if let Some(&untried) = arrivals.get(*count) {
                *count += 1;
                way.push(untried);
                break way;
            }
            for &arrival in &arrivals {
                let next = after(state, arrival);
                if next != state && seen.insert(next) {
                    ways.push_back((next, [&way[..], &[arrival]].concat()));
                }
            }
        };
        for step in way {
            here = after(here, step);
            let (event, may_ask) = (name(step.event), u8::from(step.may_ask));
            let (sender, argument) = (step.sender, step.argument);
            writeln!(
                text,
                "n1 event {event} {home} 1 {sender} {argument} {may_ask}"
            )
            .expect("a string takes any text");
        }
    }
}
