use uncore_cells::prelude::*;

use super::intake::Asked;
use super::interpreter::Meaning;
use super::junction::News;
use super::sequencer_rules::SequencerRules;
use crate::{Reply, Ticket};

/// Where the access in hand has got to. At most one of these is high.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Phase {
    pub decode: Bit,
    /// The cache compares its tag.
    pub probe: Bit,
    pub judge: Bit,
    /// The request fails here if it is not legal, and waits here while it may not leave.
    pub held: Bit,
    pub offer: Bit,
    /// It waits for its verdict and its replies.
    pub away: Bit,
    /// The next block is offered to the read-ahead stage.
    pub ahead: Bit,
    pub fence: Bit,
    pub flush: Bit,
    pub pop: Bit,
    pub popped: Bit,
    pub register: Bit,
}

pub const PHASES: usize = <Phase as Synth>::BITS;

/// Takes each of the processor's accesses through its phases, and says when it is done.
///
/// The PE's own memory and the network look alike from here: a request is taken, gets a
/// verdict, and then has replies. Writes and prefetches are done at the verdict, and a cached
/// read at its first word.
///
/// - Latency: 2 cycles to the request of an uncached read, 3 to any other that passes the cache
///   by, and 3 to the end of a read that hits it.
/// - Reset: no phase.
/// - Assumes: `begins` only with no phase, and verdicts and replies only for a request.
#[derive(LogicBlock, Contract, Default)]
pub struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub phase: Signal<Out, Phase>,
    /// There is no phase, unless it is `flush`.
    pub rests: Signal<Out, Bit>,
    pub begins: Signal<In, Bit>,
    pub asked: Signal<In, Asked>,
    pub probes: Signal<In, Bit>,
    pub hurries: Signal<In, Bit>,
    pub meaning: Signal<In, Meaning>,
    /// A returned message's place in line.
    pub ticket: Signal<Out, Ticket>,
    pub paused: Signal<In, Bit>,
    pub give_up: Signal<In, Bit>,
    pub taken: Signal<In, Bit>,
    /// The request was taken in the last cycle.
    pub sent: Signal<Out, Bit>,
    pub news: Signal<In, News>,
    pub reply: Signal<In, Reply>,
    pub hit: Signal<In, Bit>,
    pub cache_ready: Signal<In, Bit>,
    pub writes_outstanding: Signal<In, Bit>,
    pub write_lost: Signal<In, Bit>,
    pub any_prefetch: Signal<In, Bit>,
    pub prefetch_arrived: Signal<In, Bit>,
    pub prefetch_failed: Signal<In, Bit>,
    pub register_done: Signal<In, Bit>,
    pub register_failed: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    /// It is high only with `done`.
    pub failed: Signal<Out, Bit>,
    /// The next reply is the access's first.
    pub awaits_first: Signal<Out, Bit>,
    /// The request has come to nothing, or to a line with a bad word.
    pub abandons: Signal<Out, Bit>,
    state: Reg<Phase>,
    was_taken: Reg<Bit>,
    unanswered: DataReg<Bit>,
    looks_ahead: DataReg<Bit>,
    place_in_line: DataReg<Ticket>,
    now: Signal<Local, Phase>,
    phases: Signal<Local, Bits<PHASES>>,
    launches: Signal<Local, Bit>,
    founders: Signal<Local, Bit>,
    posts: Signal<Local, Bit>,
    closes: Signal<Local, Bit>,
    refuses: Signal<Local, Bit>,
    answers: Signal<Local, Bit>,
    fenced: Signal<Local, Bit>,
    rules: SequencerRules,
    fence_waits_for_a_write: Cover,
    illegal_access_is_refused: Cover,
    pop_of_nothing_is_refused: Cover,
    lost_request_fails: Cover,
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, unanswered, looks_ahead, place_in_line);
        reg_setup!(self, state, was_taken);
        self.now.next = self.state.q.val();
        self.phase.next = self.now.val();
        self.phases.next = self.now.val().into();
        self.rests.next = self.now.val().flush || !self.phases.val().any();
        self.launches.next = self.hurries.val() && !self.paused.val();
        self.founders.next = self.news.val().refused || (self.now.val().away && self.give_up.val());
        self.posts.next =
            self.news.val().accepted && (self.meaning.val().stores || self.asked.val().prefetches);
        self.closes.next = self.news.val().awaited && self.reply.val().last;
        self.answers.next = self.news.val().awaited && self.unanswered.q.val();
        self.fenced.next = self.now.val().fence && !self.writes_outstanding.val();
        self.refuses.next = (self.now.val().held && !self.meaning.val().legal)
            || (self.now.val().pop && !self.any_prefetch.val());

        self.state.d.next.decode = self.begins.val();
        self.state.d.next.probe = self.now.val().decode && self.probes.val();
        self.state.d.next.judge = self.now.val().probe;
        self.state.d.next.held = (self.now.val().decode
            && !(self.probes.val() || self.launches.val())
            && !(self.asked.val().fences || self.asked.val().flushes || self.asked.val().pops)
            && !(self.asked.val().gets || self.asked.val().sets))
            || (self.now.val().judge && !self.hit.val())
            || (self.now.val().held && self.meaning.val().legal && self.paused.val())
            || self.news.val().returned;
        self.state.d.next.offer = (self.now.val().decode && self.launches.val())
            || (self.now.val().held && self.meaning.val().legal && !self.paused.val())
            || (self.now.val().offer && !self.taken.val());
        self.was_taken.d.next = self.now.val().offer && self.taken.val();
        self.state.d.next.away = self.was_taken.d.val()
            || (self.now.val().away
                && !(self.founders.val() || self.posts.val())
                && !(self.closes.val() || self.news.val().returned));
        self.looks_ahead.d.next = self.meaning.val().reads_ahead && self.meaning.val().local;
        self.state.d.next.ahead = (self.looks_ahead.q.val()
            && (self.hit.val() || self.closes.val()))
            || (self.now.val().ahead && !self.taken.val());
        self.state.d.next.fence = (self.now.val().decode && self.asked.val().fences)
            || (self.now.val().fence && self.writes_outstanding.val());
        self.state.d.next.flush = (self.now.val().decode && self.asked.val().flushes)
            || (self.now.val().flush && !self.cache_ready.val());
        self.state.d.next.pop = (self.now.val().decode && self.asked.val().pops)
            || (self.now.val().pop && self.any_prefetch.val() && !self.prefetch_arrived.val());
        self.state.d.next.popped = self.now.val().pop && self.prefetch_arrived.val();
        self.state.d.next.register = (self.now.val().decode
            && (self.asked.val().gets || self.asked.val().sets))
            || (self.now.val().register && !self.register_done.val());

        self.done.next = self.refuses.val()
            || self.founders.val()
            || self.posts.val()
            || self.answers.val()
            || self.hit.val()
            || self.fenced.val()
            || (self.now.val().flush && self.cache_ready.val())
            || self.now.val().popped
            || self.register_done.val();
        self.failed.next = self.refuses.val()
            || self.founders.val()
            || (self.answers.val() && self.reply.val().failed)
            || (self.fenced.val() && self.write_lost.val())
            || (self.now.val().popped && self.prefetch_failed.val())
            || self.register_failed.val();
        self.abandons.next =
            self.founders.val() || (self.news.val().awaited && self.reply.val().failed);
        self.unanswered.d.next =
            self.now.val().decode || (self.unanswered.q.val() && !self.news.val().awaited);
        self.awaits_first.next = self.unanswered.q.val();
        self.sent.next = self.was_taken.q.val();
        self.ticket.next = self.place_in_line.q.val();
        if self.now.val().decode || self.give_up.val() {
            self.place_in_line.d.next = 0.into();
        } else if self.news.val().returned {
            self.place_in_line.d.next = self.reply.val().ticket;
        }

        child_setup!(self, rules);
        self.rules.phase.next = self.now.val();
        self.rules.begins.next = self.begins.val();
        self.rules.asked.next = self.asked.val();
        self.rules.probes.next = self.probes.val();
        self.rules.hurries.next = self.hurries.val();
        self.rules.paused.next = self.paused.val();
        self.rules.give_up.next = self.give_up.val();
        self.rules.news.next = self.news.val();
        self.rules.hit.next = self.hit.val();
        self.rules.any_prefetch.next = self.any_prefetch.val();
        self.rules.prefetch_arrived.next = self.prefetch_arrived.val();
        self.rules.register_done.next = self.register_done.val();
        self.rules.register_failed.next = self.register_failed.val();
        self.rules.done.next = self.done.val();
        self.rules.failed.next = self.failed.val();
        self.fence_waits_for_a_write.holds.next = self.now.val().fence && !self.fenced.val();
        self.illegal_access_is_refused.holds.next = self.now.val().held && self.refuses.val();
        self.pop_of_nothing_is_refused.holds.next = self.now.val().pop && self.refuses.val();
        self.lost_request_fails.holds.next = self.now.val().away && self.give_up.val();
    }
}
