use uncore_cells::prelude::*;

use super::admission::RETURNED;
use super::interpreter::Meaning;
use crate::{Access, Kind, Op, Register, Reply, Ticket, Verdict};

/// Where the access in hand has got to.
#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
pub enum Phase {
    Idle,
    Decode,
    /// The cache compares its tag.
    Probe,
    Judge,
    /// The cache gives the line to this access.
    Claim,
    /// The request may not leave yet.
    Held,
    Offer,
    Verdict,
    Await,
    /// The next block is offered to the read-ahead stage.
    Ahead,
    Fence,
    Flush,
    Pop,
    Register,
}

/// Takes each of the processor's accesses through its phases, and says when it is done.
///
/// The PE's own memory and the network look alike from here: a request is taken, gets a
/// verdict, and then has replies. Writes and prefetches are done at the verdict, and a cached
/// read at its first word.
///
/// - Latency: 2 cycles to a request, and 3 to the end of a read that hits the cache.
/// - Reset: idle.
#[derive(LogicBlock, Contract, Default)]
pub struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub phase: Signal<Out, Phase>,
    /// An access that has an answer is taken.
    pub begins: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub meaning: Signal<In, Meaning>,
    pub own: Signal<In, Bit>,
    /// The request is for the PE's own memory. It holds until the next access is decoded.
    pub local: Signal<Out, Bit>,
    pub ticket: Signal<Out, Ticket>,
    pub paused: Signal<In, Bit>,
    pub give_up: Signal<In, Bit>,
    pub taken: Signal<In, Bit>,
    pub verdict: Signal<In, Verdict>,
    pub replies: Signal<In, Bit>,
    pub reply: Signal<In, Reply>,
    pub hit: Signal<In, Bit>,
    pub claimed: Signal<In, Bit>,
    pub cache_ready: Signal<In, Bit>,
    pub writes_outstanding: Signal<In, Bit>,
    pub write_lost: Signal<In, Bit>,
    pub prefetches_full: Signal<In, Bit>,
    pub any_prefetch: Signal<In, Bit>,
    pub prefetch_arrived: Signal<In, Bit>,
    pub prefetch_failed: Signal<In, Bit>,
    pub any_message: Signal<In, Bit>,
    pub register_failed: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
    /// The access has had its answer, though more of its line may come.
    pub answered: Signal<Out, Bit>,
    /// The request has come to nothing, or to a line with a bad word.
    pub abandons: Signal<Out, Bit>,
    state: Reg<Phase>,
    is_local: Reg<Bit>,
    is_posted: DataReg<Bit>,
    looks_ahead: DataReg<Bit>,
    has_answered: Reg<Bit>,
    place_in_line: Reg<Ticket>,
    launch: Signal<Local, Phase>,
    finish: Signal<Local, Phase>,
    gets: Signal<Local, Bit>,
    reply_was_awaited: Assert,
    read_hits_the_cache: Cover,
    fence_waits_for_a_write: Cover,
    seventeenth_prefetch_is_refused: Cover,
    pop_of_nothing_is_refused: Cover,
    lost_request_fails: Cover,
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, state, is_local, has_answered, place_in_line);
        data_setup!(self, is_posted, looks_ahead);
        self.phase.next = self.state.q.val();
        self.local.next = self.is_local.q.val();
        self.ticket.next = self.place_in_line.q.val();
        self.answered.next = self.has_answered.q.val();
        self.done.next = false;
        self.failed.next = true;
        self.abandons.next = false;
        self.gets.next = self.access.val().op == Op::Get;
        self.launch.next = Phase::Offer;
        if self.paused.val() {
            self.launch.next = Phase::Held;
        }
        self.finish.next = Phase::Idle;
        if self.looks_ahead.q.val() && self.is_local.q.val() {
            self.finish.next = Phase::Ahead;
        }

        match self.state.q.val() {
            Phase::Idle => {
                self.has_answered.d.next = false;
                self.place_in_line.d.next = 0.into();
                if self.begins.val() {
                    self.state.d.next = Phase::Decode;
                }
            }
            Phase::Decode => {
                self.is_local.d.next =
                    self.gets.val() || (self.own.val() && self.meaning.val().for_memory);
                self.looks_ahead.d.next = self.meaning.val().reads_ahead;
                self.is_posted.d.next = self.meaning.val().for_memory
                    && (self.access.val().op == Op::Write || self.access.val().op == Op::Prefetch);
                self.state.d.next = self.launch.val();
                if self.access.val().op == Op::Fence {
                    self.state.d.next = Phase::Fence;
                } else if self.access.val().op == Op::Flush {
                    self.state.d.next = Phase::Flush;
                } else if self.gets.val() && self.access.val().register == Register::Prefetched {
                    self.state.d.next = Phase::Pop;
                } else if self.gets.val() && self.access.val().register == Register::Message {
                    self.done.next = !self.any_message.val();
                } else if self.gets.val() || self.access.val().op == Op::Set {
                    self.state.d.next = Phase::Register;
                } else if self.meaning.val().illegal
                    || (self.access.val().op == Op::Prefetch && self.prefetches_full.val())
                {
                    self.done.next = true;
                } else if self.meaning.val().fills {
                    self.state.d.next = Phase::Probe;
                }
                if self.done.val() {
                    self.state.d.next = Phase::Idle;
                }
            }
            Phase::Probe => self.state.d.next = Phase::Judge,
            Phase::Judge => {
                self.state.d.next = Phase::Claim;
                self.failed.next = false;
                if self.hit.val() && !self.meaning.val().swaps {
                    self.done.next = true;
                    self.state.d.next = self.finish.val();
                }
            }
            Phase::Claim => {
                if self.claimed.val() {
                    self.state.d.next = self.launch.val();
                }
            }
            Phase::Held => self.state.d.next = self.launch.val(),
            Phase::Offer => {
                if self.taken.val() {
                    self.state.d.next = Phase::Verdict;
                }
            }
            Phase::Verdict => {
                self.failed.next = self.verdict.val().refused;
                self.abandons.next = self.verdict.val().refused;
                if self.verdict.val().refused
                    || (self.verdict.val().accepted && self.is_posted.q.val())
                {
                    self.done.next = true;
                    self.state.d.next = Phase::Idle;
                } else if self.verdict.val().accepted {
                    self.state.d.next = Phase::Await;
                }
            }
            Phase::Await => {
                if self.give_up.val() {
                    self.done.next = true;
                    self.abandons.next = true;
                    self.state.d.next = Phase::Idle;
                } else if self.replies.val() {
                    self.failed.next = self.reply.val().failed;
                    self.abandons.next = self.reply.val().failed;
                    if self.reply.val().kind == Kind::Message
                        && self.reply.val().ticket.get_bit(RETURNED)
                    {
                        self.place_in_line.d.next = self.reply.val().ticket;
                        self.state.d.next = Phase::Held;
                    } else {
                        self.done.next = !self.has_answered.q.val();
                        self.has_answered.d.next = true;
                        if self.reply.val().last {
                            self.state.d.next = self.finish.val();
                        }
                    }
                }
            }
            Phase::Ahead => {
                if self.taken.val() {
                    self.state.d.next = Phase::Idle;
                }
            }
            Phase::Fence => {
                self.failed.next = self.write_lost.val();
                if !self.writes_outstanding.val() {
                    self.done.next = true;
                    self.state.d.next = Phase::Idle;
                }
            }
            Phase::Flush => {
                self.failed.next = false;
                if self.cache_ready.val() {
                    self.done.next = true;
                    self.state.d.next = Phase::Idle;
                }
            }
            Phase::Pop => {
                self.failed.next = !self.any_prefetch.val() || self.prefetch_failed.val();
                if !self.any_prefetch.val() || self.prefetch_arrived.val() {
                    self.done.next = true;
                    self.state.d.next = Phase::Idle;
                }
            }
            Phase::Register => {
                self.failed.next = self.register_failed.val();
                self.done.next = true;
                self.state.d.next = Phase::Idle;
            }
        }
        if self.give_up.val() {
            self.place_in_line.d.next = 0.into();
        }

        self.reply_was_awaited.holds.next =
            !self.replies.val() || self.state.q.val() == Phase::Await;
        self.read_hits_the_cache.holds.next = self.state.q.val() == Phase::Judge && self.done.val();
        self.fence_waits_for_a_write.holds.next =
            self.state.q.val() == Phase::Fence && !self.done.val();
        self.seventeenth_prefetch_is_refused.holds.next = self.state.q.val() == Phase::Decode
            && self.access.val().op == Op::Prefetch
            && self.prefetches_full.val();
        self.pop_of_nothing_is_refused.holds.next =
            self.state.q.val() == Phase::Pop && !self.any_prefetch.val();
        self.lost_request_fails.holds.next =
            self.state.q.val() == Phase::Await && self.give_up.val();
    }
}
