use uncore_cells::prelude::*;

use crate::level::Level;
use crate::scoreboard::Scoreboard;
use crate::{Reply, Ticket, Word};

/// The 16-word prefetch queue. Each prefetch has its slot from the start, so words pop in the
/// order of issue, whatever order the replies come in.
///
/// - Latency: `arrived`, `failed` and `word` follow a reply or a pop after 2 cycles.
/// - Reset: empty.
/// - Assumes: `issue` only when not `full`, and `pop` only with `arrived`.
#[derive(LogicBlock, Contract, Default)]
pub struct PrefetchQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ticket: Signal<Out, Ticket>,
    pub issue: Signal<In, Bit>,
    pub replies: Signal<In, Bit>,
    pub reply: Signal<In, Reply>,
    pub give_up: Signal<In, Bit>,
    pub count: Signal<Out, Bits<5>>,
    pub any: Signal<Out, Bit>,
    pub full: Signal<Out, Bit>,
    /// Some reply has yet to come.
    pub outstanding: Signal<Out, Bit>,
    /// The oldest prefetch has had its reply, or has been given up.
    pub arrived: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    pub pop: Signal<In, Bit>,
    scoreboard: Scoreboard,
    level: Level<5>,
    words: Memory<Word, 4>,
    failures: Reg<Bits<16>>,
    oldest: Reg<Ticket>,
    oldest_arrived: Reg<Bit>,
    oldest_failed: Reg<Bit>,
    /// The slots that are in use, before they wrap round.
    window: Signal<Local, Bits<32>>,
    is_used_within_its_bounds: Assume,
    replies_are_for_tickets_that_are_out: Assume,
    holds_at_most_sixteen: Assert,
    slots_are_used_in_order: Assert,
    only_slots_in_use_are_out: Assert,
    word_pops_only_after_its_reply: Assert,
    reply_overtakes_an_older_prefetch: Cover,
    sixteen_are_queued: Cover,
}

impl Logic for PrefetchQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, scoreboard, level);
        reg_setup!(self, failures, oldest, oldest_arrived, oldest_failed);
        self.ticket.next = self.scoreboard.ticket.val();
        self.scoreboard.issue.next = self.issue.val();
        self.scoreboard.returns.next = self.replies.val();
        self.scoreboard.returned.next = self.reply.val().ticket;
        self.scoreboard.give_up.next = self.give_up.val();
        self.outstanding.next = self.scoreboard.out.val().any();
        self.level.up.next = self.issue.val();
        self.level.down.next = self.pop.val();
        self.level.clear.next = false;
        self.count.next = self.level.count.val();
        self.any.next = self.level.any.val();
        self.full.next = self.level.count.val().get_bit(4);

        // A slot counts as failed for as long as it is out, so giving up needs no more.
        self.failures.d.next = self.failures.q.val() | self.scoreboard.out.val();
        if self.replies.val() && !self.reply.val().failed {
            self.failures.d.next = (self.failures.q.val() | self.scoreboard.out.val())
                & !(bits::<16>(1) << self.reply.val().ticket);
        }
        self.words.clock.next = self.clock.val();
        self.words.write_enable.next = self.replies.val();
        self.words.write_address.next = self.reply.val().ticket;
        self.words.write_data.next = self.reply.val().word;
        self.words.read_enable.next = self.level.any.val();
        self.words.read_address.next = self.oldest.q.val();

        if self.pop.val() {
            self.oldest.d.next = self.oldest.q.val() + 1;
        }
        self.oldest_arrived.d.next = self.level.any.val()
            && !self.pop.val()
            && !self
                .scoreboard
                .out
                .val()
                .get_bit(self.oldest.q.val().index());
        self.oldest_failed.d.next = self.failures.q.val().get_bit(self.oldest.q.val().index());
        self.arrived.next = self.oldest_arrived.q.val();
        self.failed.next = self.oldest_failed.q.val();
        self.word.next = self.words.read_data.val();

        self.is_used_within_its_bounds.holds.next =
            !(self.issue.val() && self.full.val()) && (self.arrived.val() || !self.pop.val());
        self.replies_are_for_tickets_that_are_out.holds.next = !self.replies.val()
            || self
                .scoreboard
                .out
                .val()
                .get_bit(self.reply.val().ticket.index());
        self.slots_are_used_in_order.holds.next =
            self.oldest.q.val() + self.level.count.val().get_bits::<4>(0) == self.ticket.val();
        self.window.next = ((bits::<32>(1) << self.level.count.val()) - 1) << self.oldest.q.val();
        self.only_slots_in_use_are_out.holds.next = !(self.scoreboard.out.val()
            & !(self.window.val().get_bits::<16>(0) | self.window.val().get_bits::<16>(16)))
        .any();
        self.word_pops_only_after_its_reply.holds.next = !self.arrived.val()
            || (self.any.val()
                && !self
                    .scoreboard
                    .out
                    .val()
                    .get_bit(self.oldest.q.val().index()));
        self.holds_at_most_sixteen.holds.next = self.level.count.val() <= 16;
        self.reply_overtakes_an_older_prefetch.holds.next = self.replies.val()
            && self.reply.val().ticket != self.oldest.q.val()
            && self
                .scoreboard
                .out
                .val()
                .get_bit(self.oldest.q.val().index());
        self.sixteen_are_queued.holds.next = self.full.val();
    }
}
