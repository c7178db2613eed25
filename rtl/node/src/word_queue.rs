use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::{Fifo, StreamOut};

use crate::Cargo;
use crate::level::Level;

/// Holds four words between memory and a sender.
///
/// A place is reserved before each read is made. So memory never waits for the network, and
/// can go on serving the responses that the network needs to be rid of.
///
/// - Latency: 1 cycle.
/// - Reset: empty.
/// - Assumes: `reserve` only with `has_room`, and one `arrives` for each.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct WordQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub has_room: Signal<Out, Bit>,
    pub reserve: Signal<In, Bit>,
    /// A reserved word has yet to arrive.
    pub awaits: Signal<Out, Bit>,
    pub arrives: Signal<In, Bit>,
    pub cargo: Signal<In, Cargo>,
    pub words: StreamOut<Cargo>,
    #[default(Fifo::new(4))]
    queue: Fifo<Cargo>,
    reserved: Level<3>,
    awaited: Level<3>,
    arriving_word_finds_room: Assert,
}

impl Logic for WordQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, queue, reserved, awaited);
        self.queue.push.valid.next = self.arrives.val();
        self.queue.push.data.next = self.cargo.val();
        StreamOut::<Cargo>::link(&mut self.words, &mut self.queue.pop);
        self.reserved.up.next = self.reserve.val();
        self.reserved.down.next = self.queue.pop.valid.val() && self.words.ready.val();
        self.reserved.clear.next = false;
        self.awaited.up.next = self.reserve.val();
        self.awaited.down.next = self.arrives.val();
        self.awaited.clear.next = false;
        self.has_room.next = !self.reserved.count.val().get_bit(2);
        self.awaits.next = self.awaited.any.val();

        self.arriving_word_finds_room.holds.next =
            !self.arrives.val() || self.queue.push.ready.val();
    }
}
