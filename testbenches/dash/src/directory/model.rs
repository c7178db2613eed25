//! What the directory should remember, and give for each event.

use std::collections::{BTreeSet, HashMap};

use uncore_dash::Header;
use uncore_dash::protocol::{
    CopyState, Decision, Event, Favour, LineState, Pending, Presence, Situation, Want,
};

use super::rules::rule;

/// A home and a line.
type Line = (u64, u64);

#[derive(Clone, Copy)]
pub struct Offer {
    pub job: Header,
    pub may_ask: bool,
    pub favour: Favour,
    pub can_forward: bool,
    pub can_invalidate: bool,
}

/// The outputs, of which those that mean nothing are absent.
#[derive(Debug, PartialEq)]
pub struct Outputs {
    pub decision: Decision,
    pub at_home: bool,
    pub subject: Line,
    pub others: u64,
    pub count: u64,
    pub owner: Option<u64>,
    pub creditor: Option<u64>,
    pub wanted: Option<Header>,
    pub retries: bool,
    pub free: bool,
}

#[derive(Default)]
pub struct Model {
    id: u64,
    remote_lines: u64,
    entries: HashMap<u64, (LineState, BTreeSet<u64>)>,
    places: HashMap<u64, (Line, CopyState)>,
    miss: Header,
    held: bool,
    called: bool,
    pending: Pending,
    received: u64,
    expected: u64,
    writer: u64,
}

fn line_of(header: Header) -> Line {
    (header.home.to_u64(), header.line.to_u64())
}

impl Model {
    pub fn new(id: u64, remote_lines: u64) -> Self {
        Self {
            id,
            remote_lines,
            ..Self::default()
        }
    }

    pub fn sought(&self) -> Line {
        line_of(self.miss)
    }

    /// Amends an offer as the controller would.
    pub fn amend(&self, mut offer: Offer) -> Offer {
        let (event, job) = (offer.job.event, &mut offer.job);
        let misses = matches!(event, Event::Read | Event::Write | Event::Evict);
        offer.may_ask &= misses && self.pending == Pending::Idle;
        if offer.may_ask && self.held {
            *job = self.miss;
        } else if misses {
            (job.argument, job.repeated) = (self.id.into(), false);
        } else if (Event::Nak as u8..=Event::Ack as u8).contains(&(event as u8)) {
            (job.home, job.line) = (self.miss.home, self.miss.line);
        }
        offer
    }

    /// The situation, and the line that is in the job's place.
    fn situation(&self, offer: Offer) -> (Situation, Line) {
        let (job, line) = (offer.job, line_of(offer.job));
        let (at_home, argument) = (line.0 == self.id, job.argument.to_u64());
        let entry = self.entries.get(&line.1).filter(|_| at_home);
        let needs_place = !at_home && matches!(job.event, Event::Read | Event::Write);
        let place = self.places.get(&(line.1 % self.remote_lines)).copied();
        let place = place.filter(|&(other, _)| other == line || needs_place);
        let (subject, copy) = place.unwrap_or((line, CopyState::Invalid));
        let now = Situation {
            event: job.event,
            state: entry.map_or(LineState::Uncached, |entry| entry.0),
            copy,
            pending: if line == self.sought() {
                self.pending
            } else {
                Pending::Idle
            },
            favour: offer.favour,
            at_home,
            victim: subject != line,
            may_ask: offer.may_ask,
            repeated: job.repeated,
            called: self.called,
            listed: entry.is_some_and(|entry| entry.1.contains(&argument)),
            for_home: argument == line.0,
            settled: match job.event {
                Event::Ack => (self.received + 1) % 16 == self.expected,
                _ => self.received == argument,
            },
            can_forward: offer.can_forward,
            can_invalidate: offer.can_invalidate,
        };
        (now, subject)
    }

    /// Changes nothing if the event cannot happen.
    pub fn apply(&mut self, offer: Offer) -> Option<Outputs> {
        let (now, subject) = self.situation(offer);
        let decision = rule(now)?;
        let (line, argument) = (line_of(offer.job), offer.job.argument.to_u64());
        let listed = match now.at_home {
            true => self.record(line.1, argument, decision),
            false => BTreeSet::new(),
        };
        let others = || listed.iter().filter(|&&cluster| cluster != argument);
        match decision.copy {
            same if same == now.copy => None,
            CopyState::Invalid => self.places.remove(&(line.1 % self.remote_lines)),
            copy => self.places.insert(line.1 % self.remote_lines, (line, copy)),
        };
        let count = others().count() as u64;
        self.track(
            offer,
            now,
            decision,
            if now.at_home { count } else { argument },
        );
        let idle = self.pending == Pending::Idle;
        let creditor = match now.pending {
            Pending::Postponing => self.writer,
            _ => argument,
        };
        Some(Outputs {
            decision,
            at_home: now.at_home,
            subject,
            others: others().map(|cluster| 1 << cluster).sum(),
            count,
            owner: listed
                .first()
                .copied()
                .filter(|_| now.state == LineState::Modified),
            creditor: decision.acknowledges.then_some(creditor),
            wanted: self.held.then_some(self.miss),
            retries: idle && self.held,
            free: idle && !self.held,
        })
    }

    /// Changes a line's entry, and gives those that it listed before.
    fn record(&mut self, line: u64, requester: u64, decision: Decision) -> BTreeSet<u64> {
        let (state, listed) = self.entries.entry(line).or_default();
        let before = listed.clone();
        *state = decision.state;
        if matches!(decision.presence, Presence::Clear | Presence::OnlyRequester) {
            listed.clear();
        }
        if matches!(
            decision.presence,
            Presence::AddRequester | Presence::OnlyRequester
        ) {
            listed.extend((requester != self.id).then_some(requester));
        }
        before
    }

    fn track(&mut self, offer: Offer, now: Situation, decision: Decision, count: u64) {
        if decision.pending != now.pending {
            self.pending = decision.pending;
            match decision.pending {
                Pending::Collecting => self.expected = count,
                Pending::Postponing => self.writer = offer.job.argument.to_u64(),
                _ => {}
            }
        }
        self.received = match self.pending {
            Pending::Idle => 0,
            _ => (self.received + u64::from(decision.counts)) % 16,
        };
        if offer.may_ask {
            self.miss = offer.job;
        }
        match decision.want {
            Want::Keep => {}
            Want::Take => self.held = true,
            Want::Refused => self.miss.repeated = true,
            Want::Called => (self.miss.repeated, self.called) = (true, true),
            Want::Done => (self.held, self.called) = (false, false),
        }
    }
}
