//! Searches every interleaving of a small machine for a broken promise, a deadlock or a livelock.

mod cycles;
mod space;

use std::hash::Hash;
use std::sync::Arc;

use serde::Serialize;
use stateright::{Checker, Model};

use self::space::{SOUND, Space};

/// The most actors. Each node is one, under its own number.
pub const ACTORS: usize = 16;
/// Each actor's new number.
pub type Renaming = [u8; ACTORS];
pub const SAME_NAMES: Renaming = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A protocol, with an abstract network and processors around it.
pub trait Machine: Send + Sync + 'static {
    type State: Clone + Eq + Hash + Send + Sync;
    type Step: Copy + Send + Sync;

    fn initial(&self) -> Self::State;

    /// Adds every step that the state allows.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Move<Self::State, Self::Step>>);

    /// The promise that the state breaks.
    fn fault(&self, state: &Self::State) -> Option<String>;

    /// A bit for each node with an unfinished operation. It must fall between two operations.
    fn waiting(&self, state: &Self::State) -> u32;

    fn describe(&self, state: &Self::State, step: Self::Step) -> String;

    /// One of the states that differ from `state` only in how alike nodes are numbered. The more
    /// of them give the same one, the fewer states are searched.
    fn representative(&self, state: Self::State) -> (Self::State, Renaming) {
        (state, SAME_NAMES)
    }
}

pub struct Move<State, Step> {
    pub step: Step,
    pub next: State,
    /// The part of the hardware that takes the step, and cannot put it off for ever.
    /// A processor's own choice has none.
    pub actor: Option<u8>,
}

#[derive(Debug, Serialize)]
pub struct CounterExample {
    pub fault: String,
    /// A shortest path to the fault, or to the cycle.
    pub steps: Vec<String>,
    /// For a livelock, the steps that then repeat for ever.
    pub cycle: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Findings {
    /// Those that differ only by a renaming count once.
    pub states: usize,
    pub transitions: usize,
    pub depth: usize,
    /// Every state was seen.
    pub complete: bool,
    pub counter_example: Option<CounterExample>,
}

/// Searches breadth first, and looks at no more than `limit` states.
pub fn search<M: Machine>(machine: M, limit: usize) -> Findings {
    let machine = Arc::new(machine);
    let mut findings = search_once(&machine, true, limit);
    // Renaming at every step would garble a counter-example, so it is found again without.
    if findings.counter_example.is_some() {
        let mut limits = std::iter::successors(Some(10_000_usize), |limit| limit.checked_mul(4));
        findings.counter_example =
            limits.find_map(|limit| search_once(&machine, false, limit).counter_example);
    }
    findings
}

fn search_once<M: Machine>(machine: &Arc<M>, renames: bool, limit: usize) -> Findings {
    // One thread keeps the search in order, and so the counter-example shortest.
    let space = Space::new(Arc::clone(machine), renames, limit);
    let checker = space.checker().threads(1).spawn_bfs().join();
    let broken = checker.discovery(SOUND).map(|path| *path.last_state());
    let (machine, seen) = (&**machine, checker.model().seen());
    let counter_example = match broken {
        Some(state) => Some(CounterExample {
            fault: (machine.fault(&seen.graph[state].state))
                .unwrap_or_else(|| "deadlock: an operation waits, and nothing can move".to_owned()),
            steps: seen.tell(machine, &seen.path_to(state)),
            cycle: Vec::new(),
        }),
        None => cycles::livelock(machine, &seen),
    };
    Findings {
        states: seen.graph.node_count().min(limit),
        transitions: seen.graph.edge_count(),
        depth: checker.max_depth() - 1,
        complete: broken.is_none() && seen.graph.node_count() <= limit,
        counter_example,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// States are numbers, of which all but 0 wait and 9 is broken.
    struct Toy(&'static [(u8, u8, Option<u8>)]);

    impl Machine for Toy {
        type State = u8;
        type Step = u8;

        fn initial(&self) -> u8 {
            0
        }

        fn moves(&self, state: &u8, moves: &mut Vec<Move<u8, u8>>) {
            for &(_, next, actor) in self.0.iter().filter(|(from, ..)| from == state) {
                let step = next;
                moves.push(Move { step, next, actor });
            }
        }

        fn fault(&self, state: &u8) -> Option<String> {
            (*state == 9).then(|| "nine".to_owned())
        }

        fn waiting(&self, state: &u8) -> u32 {
            (*state != 0).into()
        }

        fn describe(&self, state: &u8, step: u8) -> String {
            format!("{state}>{step}")
        }
    }

    fn verdict(edges: &'static [(u8, u8, Option<u8>)]) -> String {
        let found = search(Toy(edges), 100).counter_example;
        found.map_or("sound".to_owned(), |it| {
            format!("{} {:?} {:?}", &it.fault[..4], it.steps, it.cycle)
        })
    }

    #[test]
    fn a_fault_comes_with_its_shortest_path() {
        let edges = &[(0, 1, None), (1, 2, Some(0)), (2, 9, Some(0)), (1, 9, None)];
        assert_eq!(verdict(edges), r#"nine ["0>1", "1>9"] []"#);
    }

    #[test]
    fn waiting_for_a_processors_choice_is_a_deadlock() {
        assert_eq!(verdict(&[(0, 1, None), (1, 0, None)]), r#"dead ["0>1"] []"#);
    }

    #[test]
    fn a_cycle_is_a_livelock_only_if_it_is_fair() {
        const RETRY: [(u8, u8, Option<u8>); 5] = [
            (0, 1, None),
            (1, 2, Some(0)),
            (2, 1, Some(0)),
            (1, 0, Some(1)),
            (2, 0, Some(1)),
        ];
        assert_eq!(verdict(&RETRY), "sound");
        assert_eq!(verdict(&RETRY[..4]), r#"live ["0>1"] ["1>2", "2>1"]"#);
    }

    #[test]
    fn a_search_that_hits_its_limit_is_incomplete() {
        let edges = &[(0, 1, None), (1, 2, Some(0)), (2, 0, Some(0))];
        assert!(search(Toy(edges), 3).complete);
        assert!(!search(Toy(edges), 2).complete);
    }
}
