use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::{Cargo, Word};

/// Where the swap register lies, after the buffer's four words.
const SWAP_REGISTER: u64 = 4;

/// The words of a write or a message, and the swap register.
///
/// The words stay until the next write begins, so a message that comes back can go again.
///
/// - Latency: 2 cycles from `start`. It gives a word every other cycle.
/// - Reset: empty. The swap register holds nothing known.
/// - Assumes: no word and no `start` while `sending`.
#[derive(LogicBlock, Contract, Default)]
pub struct WriteBuffer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub adds: Signal<In, Bit>,
    /// Goes with `adds`: the word is a write's last.
    pub closes: Signal<In, Bit>,
    pub sets_swap: Signal<In, Bit>,
    pub word: Signal<In, Word>,
    /// Words buffered since the last `Write`. It stops at 4, which is one too many.
    pub buffered: Signal<Out, Bits<3>>,
    pub start: Signal<In, Bit>,
    pub count: Signal<In, Bits<3>>,
    /// Goes with `start`: give the swap register. It then stays on `words.data`.
    pub swaps: Signal<In, Bit>,
    pub words: StreamOut<Cargo>,
    pub sending: Signal<Out, Bit>,
    store: Memory<Word, 3>,
    filled: Reg<Bits<3>>,
    position: DataReg<Bits<3>>,
    left: DataReg<Bits<3>>,
    active: Reg<Bit>,
    shown: Reg<Bit>,
    is_left_alone_while_sending: Assume,
}

impl Logic for WriteBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, filled, active, shown);
        data_setup!(self, position, left);
        self.buffered.next = self.filled.q.val();
        self.store.clock.next = self.clock.val();
        self.store.write_enable.next = self.adds.val() || self.sets_swap.val();
        self.store.write_address.next = self.filled.q.val() & 3;
        self.store.write_data.next = self.word.val();
        if self.sets_swap.val() {
            self.store.write_address.next = SWAP_REGISTER.into();
        }
        if self.adds.val() && self.closes.val() {
            self.filled.d.next = 0.into();
        } else if self.adds.val() && !self.filled.q.val().get_bit(2) {
            self.filled.d.next = self.filled.q.val() + 1;
        }

        self.sending.next = self.active.q.val();
        self.store.read_enable.next = self.active.q.val() && !self.shown.q.val();
        self.store.read_address.next = self.position.q.val();
        self.words.valid.next = self.shown.q.val();
        self.words.data.next.word = self.store.read_data.val();
        self.words.data.next.poisoned = false;
        if !self.active.q.val() {
            self.active.d.next = self.start.val() && self.count.val().any();
            self.left.d.next = self.count.val();
            self.position.d.next = 0.into();
            if self.swaps.val() {
                self.position.d.next = SWAP_REGISTER.into();
            }
        } else if !self.shown.q.val() {
            self.shown.d.next = true;
            self.position.d.next = self.position.q.val() + 1;
            self.left.d.next = self.left.q.val() - 1;
        } else if self.words.ready.val() {
            self.shown.d.next = false;
            self.active.d.next = self.left.q.val().any();
        }

        self.is_left_alone_while_sending.holds.next =
            !(self.active.q.val() && (self.store.write_enable.val() || self.start.val()));
    }
}
