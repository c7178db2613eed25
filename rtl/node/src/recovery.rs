use uncore_cells::prelude::*;

/// Bits of the count of still cycles. A packet makes 45 hops at most, of 4 cycles each, so 256
/// cycles in which no interface has seen one mean that the network is empty.
const STILL_BITS: usize = 8;

/// What a node is doing, or any node of a machine.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Activity {
    /// Tables or memories are being cleared.
    pub waking: Bit,
    /// A packet is being sent, received or served.
    pub moving: Bit,
    /// A posted write or a prefetch is outstanding.
    pub waiting: Bit,
    pub destroyed: Bit,
}

impl Activity {
    pub(crate) const WAKING: Self = Self {
        waking: true,
        moving: false,
        waiting: false,
        destroyed: false,
    };
}

/// What every unit that sends requests is told.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Recall {
    /// Start no request.
    pub hold: Bit,
    /// For one cycle: no response is coming to any request that is still outstanding.
    pub give_up: Bit,
}

/// Finds the requesters whose packets were destroyed, so that they get errors.
///
/// A destroyed packet cannot be trusted to name its requester, and a time-out would take
/// congestion for loss. So all requests are held until the network has emptied. What is
/// outstanding then is lost, and nothing else is.
///
/// - Latency: `give_up` comes 256 cycles after the last packet.
/// - Reset: nothing is held.
#[derive(LogicBlock, Contract, Default)]
pub struct Recovery {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub activity: Signal<In, Activity>,
    pub recall: Signal<Out, Recall>,
    order: Reg<Recall>,
    still: Reg<Bits<STILL_BITS>>,
    gives_up_only_while_holding: Assert,
    packets_drain_after_a_loss: Cover,
}

impl Logic for Recovery {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, order, still);
        self.recall.next = self.order.q.val();
        self.order.d.next.hold = self.activity.val().destroyed
            || (self.order.q.val().hold && !self.order.q.val().give_up);
        self.order.d.next.give_up = self.still.q.val().all();
        self.still.d.next = 0.into();
        if self.order.q.val().hold && !self.order.q.val().give_up && !self.activity.val().moving {
            self.still.d.next = self.still.q.val() + 1;
        }

        self.gives_up_only_while_holding.holds.next =
            self.order.q.val().hold || !(self.order.q.val().give_up || self.still.q.val().any());
        self.packets_drain_after_a_loss.holds.next =
            self.still.q.val().any() && self.activity.val().moving;
    }
}
