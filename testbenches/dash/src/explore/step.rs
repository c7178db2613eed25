//! One job of a cluster's controller: what the protocol is shown, and what follows its decision.

use uncore_coherence::Action;
use uncore_dash::protocol::{
    Decision, Event, Favour, LineState, Pending, Presence, Situation, Turn, Want,
};

use super::state::{Fault, HOME, Packet, Quad, State};

/// What happens next to a cluster's request.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A processor's new miss, on this line or on another that needs its place.
    Miss(Event),
    Rival(Event),
    /// The miss that holds the request comes again.
    Retry,
    Packet,
    Notice,
    Invalidation(u8),
    Ack,
}

pub struct Job {
    pub requester: u8,
    pub cause: Cause,
    pub packet: Packet,
}

impl Job {
    /// Takes the job's packet, if it has one, out of the network.
    pub fn begin(state: &mut State, requester: u8, cause: Cause) -> Self {
        let node = state.node(requester);
        let made = |event, target| Packet {
            event,
            target,
            ..Packet::default()
        };
        let packet = match cause {
            Cause::Miss(event) | Cause::Rival(event) => made(event, requester),
            Cause::Retry => made(node.want, requester),
            Cause::Packet => std::mem::take(&mut node.packet),
            Cause::Notice => std::mem::take(&mut node.notice),
            Cause::Invalidation(sharer) => {
                node.invalidations ^= 1 << sharer;
                made(Event::Invalidate, sharer)
            }
            Cause::Ack => {
                node.acks -= 1;
                made(Event::Ack, requester)
            }
        };
        Self {
            requester,
            cause,
            packet,
        }
    }

    pub fn situation(&self, state: &State, room: bool) -> Situation {
        let (here, asker) = (self.packet.target, self.requester);
        let (node, at_home) = (state.nodes[usize::from(here)], here == HOME);
        let (is_new, victim) = match self.cause {
            Cause::Miss(_) => (true, false),
            Cause::Rival(_) => (true, true),
            _ => (false, false),
        };
        let presence = if at_home { state.presence } else { 0 };
        Situation {
            event: self.packet.event,
            state: if at_home {
                state.line
            } else {
                LineState::Uncached
            },
            copy: node.copy,
            pending: if victim { Pending::Idle } else { node.pending },
            favour: match state.favoured.filter(|_| at_home) {
                None => Favour::Nobody,
                Some(favoured) if favoured == asker => Favour::Requester,
                Some(_) => Favour::Another,
            },
            at_home,
            victim,
            may_ask: self.cause == Cause::Retry || (is_new && !node.is_busy()),
            repeated: state.nodes[usize::from(asker)].repeated && !is_new,
            called: node.called,
            listed: presence >> asker & 1 == 1,
            for_home: asker == HOME,
            settled: match self.cause {
                Cause::Ack => node.received + 1 == node.expected,
                _ => node.received == self.packet.count,
            },
            can_forward: room,
            can_invalidate: room,
        }
    }

    pub fn finish(&self, state: &mut State, now: Situation, mut decision: Decision) {
        // The rest of a rival's miss is another line's story.
        if now.victim {
            (decision.request, decision.want) = (Event::Nothing, Want::Keep);
            match decision.pending {
                Pending::Closing => state.node(self.requester).want = Event::Evict,
                _ => decision.pending = state.node(self.requester).pending,
            }
        }
        // A full queue takes nothing.
        if !now.can_forward {
            (decision.forward, decision.invalidates) = (Event::Nothing, false);
        }
        self.move_data(state, decision);
        self.send(state, now, decision);
        self.remember(state, now, decision);
        if now.at_home {
            self.record(state, decision);
        }
        // The home has read the flag, and a refusal will set it again.
        if now.at_home
            && (now.may_ask || matches!(now.event, Event::Fetch | Event::Acquire | Event::Upgrade))
        {
            state.node(self.requester).repeated = false;
        }
        state.forget();
    }

    /// A processor that may write the line does so at once.
    fn move_data(&self, state: &mut State, decision: Decision) {
        let node = state.node(self.packet.target);
        if decision.stores {
            node.store_is_latest = self.packet.latest;
        }
        if !decision.orders {
            return;
        }
        if node.quad == Quad::Modified {
            (node.quad, node.store_is_latest) = (Quad::Shared, true);
        }
        let is_stale = !node.store_is_latest;
        node.quad = match decision.action {
            _ if decision.drops => Quad::Empty,
            Action::Share => node.quad,
            Action::Invalidate | Action::Dismiss => Quad::Empty,
            Action::Lend => Quad::Shared,
            Action::Give => Quad::Modified,
        };
        if is_stale && matches!(decision.action, Action::Lend | Action::Give) {
            state.fault = Some(Fault::Stale);
        }
        if decision.action == Action::Give {
            for other in &mut state.nodes {
                (other.store_is_latest, other.packet.latest) = (false, false);
                other.notice.latest = false;
            }
        }
    }

    fn send(&self, state: &mut State, now: Situation, decision: Decision) {
        let here = *state.node(self.packet.target);
        let others = state.presence & !(1 << self.requester);
        let owner = state.presence.trailing_zeros() as u8;
        let count = match decision.invalidates {
            true => others.count_ones() as u8,
            false => (decision.notice != Event::Nothing).into(),
        };
        let packet = |event, target, count| Packet {
            event,
            target,
            count,
            latest: decision.carries && event != Event::Transfer && here.store_is_latest,
        };
        let node = state.node(self.requester);
        for sent in [
            packet(decision.request, HOME, 0),
            packet(decision.forward, owner, 0),
            packet(decision.reply, self.requester, count),
        ] {
            if sent.event != Event::Nothing {
                node.packet = sent;
            }
        }
        match decision.notice {
            Event::Nothing => {}
            // An eviction's write-back is the cluster's own request.
            event if now.may_ask => node.packet = packet(event, HOME, 0),
            event => node.notice = packet(event, HOME, 0),
        }
        if decision.invalidates {
            node.invalidations = others;
        }
        if decision.acknowledges {
            let postponed = now.pending == Pending::Postponing;
            let creditor = if postponed {
                here.creditor
            } else {
                self.requester
            };
            state.node(creditor).acks += 1;
        }
    }

    fn remember(&self, state: &mut State, now: Situation, decision: Decision) {
        let sharers = state.presence.count_ones() as u8;
        let node = state.node(self.packet.target);
        node.received += u8::from(decision.counts);
        if decision.pending != node.pending {
            node.expected = match decision.pending {
                Pending::Collecting if now.at_home => sharers,
                Pending::Collecting => self.packet.count,
                _ => 0,
            };
            node.creditor = match decision.pending {
                Pending::Postponing => self.requester,
                _ => HOME,
            };
        }
        (node.copy, node.pending) = (decision.copy, decision.pending);
        if node.pending == Pending::Idle {
            node.received = 0;
        }
        match decision.want {
            Want::Keep => {}
            Want::Take => node.want = now.event,
            Want::Refused => node.repeated = true,
            Want::Called => (node.repeated, node.called) = (true, true),
            Want::Done => (node.want, node.repeated, node.called) = Default::default(),
        }
    }

    fn record(&self, state: &mut State, decision: Decision) {
        let bit = (1 << self.requester) & !(1 << HOME);
        state.line = decision.state;
        state.presence = match decision.presence {
            Presence::Keep => state.presence,
            Presence::Clear => 0,
            Presence::AddRequester => state.presence | bit,
            Presence::OnlyRequester => bit,
        };
        match decision.turn {
            Turn::Keep => {}
            Turn::Wait => {
                let waiting = state.nodes.iter().filter(|node| node.place > 0).count();
                state.node(self.requester).place = waiting as u8 + 1;
            }
            Turn::End => state.favoured = state.favoured.filter(|&it| it != self.requester),
        }
    }
}
