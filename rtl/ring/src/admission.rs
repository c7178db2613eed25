use uncore_cells::prelude::*;

use crate::seat::{Knock, Verdict};

/// Accepts or refuses interrupts so that no sender starves.
///
/// Round robin alone is not enough: room may always appear just before the same sender's turn.
/// So refused senders join a batch, and room goes only to the older of two batches. When that
/// is empty the younger takes its place. A newcomer is accepted only when nobody waits.
///
/// - Latency: 1 cycle from a knock to its verdict, which is never `reject`.
/// - Reset: nobody waits.
/// - Assumes: knocks are 5 or more cycles apart, `repeated` holds for the verdict, and each of
///   at most 32 refused senders repeats.
#[derive(LogicBlock, Contract, Default)]
pub struct Admission {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub knock: Signal<In, Knock>,
    pub room: Signal<In, Bit>,
    pub verdict: Signal<Out, Verdict>,
    accepts: Reg<Bit>,
    refuses: Reg<Bit>,
    /// The name of the younger batch.
    joining: Reg<Bit>,
    older: Reg<Bits<5>>,
    younger: Reg<Bits<5>>,
    anybody_older: Reg<Bit>,
    promotes: Reg<Bit>,
    welcome: Signal<Local, Bit>,
    recent_knocks: Reg<Bits<4>>,
    knocks_are_apart: Assume,
    no_newcomer_overtakes: Assert,
    the_refused_are_served: Cover,
}

impl Logic for Admission {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self,
            accepts,
            refuses,
            joining,
            older,
            younger,
            anybody_older,
            promotes
        );
        self.verdict.next.accept = self.accepts.q.val();
        self.verdict.next.refuse = self.refuses.q.val();
        self.verdict.next.reject = false;
        self.verdict.next.batch = self.joining.q.val();

        self.welcome.next = self.room.val() && !self.anybody_older.q.val();
        if self.knock.val().repeated {
            self.welcome.next = self.room.val() && self.knock.val().batch != self.joining.q.val();
        }
        self.accepts.d.next = self.knock.val().valid && self.welcome.val();
        self.refuses.d.next = self.knock.val().valid && !self.welcome.val();

        if self.accepts.q.val() && self.knock.val().repeated {
            self.older.d.next = self.older.q.val() - 1;
        }
        if self.refuses.q.val() && !self.knock.val().repeated {
            self.younger.d.next = self.younger.q.val() + 1;
        }
        self.anybody_older.d.next = self.older.q.val().any();
        self.promotes.d.next =
            !self.older.q.val().any() && self.younger.q.val().any() && !self.promotes.q.val();
        if self.promotes.q.val() {
            self.older.d.next = self.younger.q.val();
            self.younger.d.next = 0.into();
            self.joining.d.next = !self.joining.q.val();
        }

        reg_setup!(self, recent_knocks);
        self.recent_knocks.d.next =
            (self.recent_knocks.q.val() << 1).replace_bit(0, self.knock.val().valid);
        self.knocks_are_apart.holds.next =
            !(self.knock.val().valid && self.recent_knocks.q.val().any());
        self.no_newcomer_overtakes.holds.next = !self.knock.val().valid
            || self.knock.val().repeated
            || !self.welcome.val()
            || !(self.older.q.val().any() || self.younger.q.val().any());
        self.the_refused_are_served.holds.next = self.accepts.q.val() && self.knock.val().repeated;
    }
}
