//! The shared memory: reads, swaps, posted writes, prefetches and flipped bits.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use uncore_harness::Value;

use super::history::{Content, Histories, Look, Place};
use super::{Verdict, expect_ok};

const PREFETCH_SLOTS: usize = 16;

#[derive(Clone, Default)]
struct AgentState {
    /// The writes since the last fence, and how many of them a `sync` has seen end.
    posted: Vec<(Place, u64)>,
    settled: usize,
    may_have_lost_one: bool,
    /// Each prefetch's place and start, and whether it may have been lost.
    prefetches: VecDeque<(Place, u64, bool)>,
    /// The lines of other PEs that its cache may hold, and from when.
    lines: FxHashMap<Place, u64>,
}

#[derive(Clone)]
pub struct Memory {
    pub histories: Histories,
    agents: Vec<AgentState>,
    written: FxHashSet<Place>,
    /// A bit has been flipped, so a word of unknown content may be unreadable.
    pub flipped: bool,
    /// A scatter had racing indexes, so that any word may hold anything.
    pub untracked: bool,
}

fn line((pe, address): Place) -> Place {
    (pe, address / 4)
}

impl Memory {
    pub fn new(agents: usize) -> Self {
        Self {
            histories: Histories::default(),
            agents: (0..agents).map(|_| AgentState::default()).collect(),
            written: FxHashSet::default(),
            flipped: false,
            untracked: false,
        }
    }

    pub fn begin_write(
        &mut self,
        place: Place,
        agent: Option<usize>,
        value: Option<u64>,
        now: u64,
        sure: bool,
    ) {
        self.written.insert(place);
        self.histories
            .begin(place, agent, value.map(Content::of), now, sure);
    }

    pub fn post(&mut self, agent: usize, place: Place, value: u64, now: u64, lossy: bool) {
        // A write to the agent's own memory takes no packet.
        let lossy = lossy && place.0 != agent;
        self.begin_write(place, Some(agent), Some(value), now, !lossy);
        let state = &mut self.agents[agent];
        state.posted.push((place, now));
        state.may_have_lost_one |= lossy;
    }

    /// The write that `agent` began at `start` was refused, so no fence vouches for it.
    pub fn retract(&mut self, agent: usize, start: u64, now: u64) {
        let posted = &mut self.agents[agent].posted;
        while let Some((place, _)) = posted.pop_if(|write| write.1 == start) {
            self.histories.end(place, Some(agent), start, false, now);
        }
    }

    /// Packets may be destroyed from now on, also those that are under way.
    pub fn doubt(&mut self) {
        for (agent, state) in self.agents.iter_mut().enumerate() {
            let under_way = state.posted[state.settled..].iter();
            for &(place, start) in under_way.filter(|(place, _)| place.0 != agent) {
                self.histories.doubt(place, Some(agent), start);
                state.may_have_lost_one = true;
            }
            state
                .prefetches
                .iter_mut()
                .for_each(|prefetch| prefetch.2 = true);
        }
    }

    pub fn fence(&mut self, agent: usize, result: &Value, now: u64) -> Verdict {
        let state = &mut self.agents[agent];
        state.settled = 0;
        for (place, start) in state.posted.drain(..) {
            self.histories
                .end(place, Some(agent), start, *result == Value::OK, now);
        }
        expect_ok(result, std::mem::take(&mut state.may_have_lost_one))
    }

    /// The words written since the last fence that may still be under way.
    pub fn posted(&self, agent: usize) -> usize {
        self.agents[agent].posted.len() - self.agents[agent].settled
    }

    pub fn flush(&mut self, agent: usize) {
        self.agents[agent].lines.clear();
    }

    /// The read that `agent` began at `start`. Only another PE's line can be stale.
    pub fn look(&mut self, agent: usize, place: Place, start: u64, cached: bool) -> Look {
        let mut since = start;
        if cached && place.0 != agent {
            since = *self.agents[agent].lines.entry(line(place)).or_insert(start);
        }
        Look {
            agent,
            start,
            since,
        }
    }

    /// The one content that the read can have seen, if there is only one.
    pub fn certain(&mut self, place: Place, look: Look) -> Option<Content> {
        let visible = self.histories.visible(place, look);
        let first = visible.first()?.content?;
        (!self.untracked && visible.iter().all(|write| write.content == Some(first)))
            .then_some(first)
    }

    pub fn may_fail(&mut self, place: Place, look: Look) -> bool {
        let bad = |content: Option<Content>| content.is_none_or(|it| it.damage() >= 2);
        self.flipped
            && (self.untracked
                || self
                    .histories
                    .visible(place, look)
                    .iter()
                    .any(|write| bad(write.content)))
    }

    /// Judges a read. One that fetches a whole line fails if any word of it is bad.
    pub fn read(
        &mut self,
        place: Place,
        look: Look,
        whole_line: bool,
        result: &Value,
        lossy: bool,
    ) -> Verdict {
        let first = if whole_line { place.1 / 4 * 4 } else { place.1 };
        let mut fetched = first..first + if whole_line { 4 } else { 1 };
        if *result == Value::ERROR
            && (lossy || fetched.any(|at| self.may_fail((place.0, at), look)))
        {
            return Ok(());
        }
        let gives = |content: Content| match content.damage() {
            0 | 1 => content.value.into(),
            _ => Value::ERROR,
        };
        let visible = self.histories.visible(place, look);
        let contents = || {
            visible
                .iter()
                .map(|write| write.content.filter(|it| it.damage() <= 2))
        };
        let any_value = self.untracked || contents().any(|content| content.is_none());
        let allowed: Vec<Value> = contents().flatten().map(gives).collect();
        if allowed.contains(result) || (any_value && *result != Value::ERROR) {
            return Ok(());
        }
        Err(allowed
            .iter()
            .map(super::show)
            .collect::<Vec<_>>()
            .join(" or "))
    }

    /// Checks that no other swap has taken the same write out of memory.
    pub fn swap_out(&mut self, place: Place, look: Look, result: &Value) -> Verdict {
        let mut visible = self.histories.visible(place, look);
        visible.retain(|write| {
            write
                .content
                .is_none_or(|it| it.flips != 0 || Value::from(it.value) == *result)
        });
        if let [write] = &mut visible[..]
            && !self.untracked
            && write.content.is_some()
            && *result != Value::ERROR
            && std::mem::replace(&mut write.swapped_out, true)
        {
            return Err("a word that no other swap has taken".to_owned());
        }
        Ok(())
    }

    pub fn prefetch(
        &mut self,
        agent: usize,
        place: Place,
        start: u64,
        result: &Value,
        lossy: bool,
    ) -> Verdict {
        let queue = &mut self.agents[agent].prefetches;
        if queue.len() == PREFETCH_SLOTS {
            return super::expect_error(result);
        }
        if *result == Value::OK {
            queue.push_back((place, start, lossy));
        }
        expect_ok(result, lossy)
    }

    pub fn prefetches(&self, agent: usize) -> usize {
        self.agents[agent].prefetches.len()
    }

    pub fn pop(&mut self, agent: usize, result: &Value) -> Verdict {
        let Some((place, start, lossy)) = self.agents[agent].prefetches.pop_front() else {
            return super::expect_error(result);
        };
        self.read(
            place,
            Look {
                agent,
                start,
                since: start,
            },
            false,
            result,
            lossy,
        )
    }

    /// Ends a flip, which began as a write of unknown content by `host`.
    pub fn flip(&mut self, place: Place, host: usize, bit: u64, start: u64, now: u64) {
        let before = self.certain(
            place,
            Look {
                agent: host,
                start,
                since: start,
            },
        );
        if let Some(write) = self.histories.find(place, Some(host), start) {
            write.content = before.map(|it| Content {
                flips: it.flips ^ 1 << bit,
                ..it
            });
        }
        self.histories.end(place, Some(host), start, true, now);
    }

    /// A spare takes over from `pe`.
    pub fn replace(&mut self, pe: usize, now: u64) {
        self.histories.clear(pe, now);
        self.agents[pe] = AgentState::default();
    }

    /// Nothing is under way.
    pub fn rest(&mut self, now: u64) {
        let mut held_since: FxHashMap<Place, u64> = FxHashMap::default();
        for (agent, state) in self.agents.iter_mut().enumerate() {
            for &(place, start) in &state.posted[state.settled..] {
                self.histories
                    .end(place, Some(agent), start, false, now - 1);
            }
            if !state.may_have_lost_one {
                state.posted.clear();
            }
            state.settled = state.posted.len();
            let prefetched = state
                .prefetches
                .iter()
                .map(|&(place, start, _)| (line(place), start));
            for (line, since) in
                prefetched.chain(state.lines.iter().map(|(&line, &since)| (line, since)))
            {
                let earliest = held_since.entry(line).or_insert(since);
                *earliest = since.min(*earliest);
            }
        }
        for place in self.written.drain() {
            (self.histories).prune(place, held_since.get(&line(place)).copied().unwrap_or(now));
        }
    }
}
