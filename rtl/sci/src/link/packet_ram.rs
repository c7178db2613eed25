use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::{Fifo, StreamOut};

use super::Symbol;
use super::symbol::Stage;

/// Slots from which one packet at a time is played out, as often as need be.
///
/// - Latency: the first symbol comes 4 cycles after `play`, and the rest without gaps.
/// - Reset: plays nothing.
/// - Assumes: `play` comes only while `playing` is low, for a slot that holds a whole packet.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct PacketRam {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub written: Signal<In, Stage>,
    pub write_slot: Signal<In, Bits<3>>,
    pub play: Signal<In, Bit>,
    pub play_slot: Signal<In, Bits<3>>,
    pub playing: Signal<Out, Bit>,
    pub pop: StreamOut<Symbol>,
    memory: LeanMemory<Symbol, 11>,
    #[default(Fifo::new(2))]
    front: Fifo<Symbol>,
    writes: Reg<Bit>,
    incoming: DataReg<Symbol>,
    write_offset: DataReg<Bits<8>>,
    slot: DataReg<Bits<3>>,
    read_offset: DataReg<Bits<8>>,
    /// Which of the address, the memory's output and `staged` are in use.
    filled: Reg<Bits<3>>,
    staged: DataReg<Symbol>,
    _offset_bits: u64,
    _offset_mask: u64,
}

impl PacketRam {
    pub fn new(slots: usize, longest: usize) -> Self {
        let offset_bits = clog2(longest);
        Self {
            memory: LeanMemory::new(offset_bits + clog2(slots)),
            _offset_bits: offset_bits as u64,
            _offset_mask: (1 << offset_bits) - 1,
            ..Self::default()
        }
    }
}

impl Logic for PacketRam {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, memory, front);
        reg_setup!(self, writes, filled);
        data_setup!(self, write_offset, slot, read_offset);
        data_setup!(self, incoming, staged);
        self.writes.d.next = self.written.val().valid;
        if self.written.val().valid {
            self.incoming.d.next.data = self.written.val().data;
            self.incoming.d.next.flag = self.written.val().flag;
            self.write_offset.d.next = (self.write_offset.q.val() + 1) & self._offset_mask;
        }
        if self.written.val().first {
            self.write_offset.d.next = 0.into();
        }
        self.memory.write_enable.next = self.writes.q.val();
        self.memory.write_address.next = (bit_cast::<11, 3>(self.write_slot.val())
            << self._offset_bits)
            | bit_cast::<11, 8>(self.write_offset.q.val());
        self.memory.write_data.next = self.incoming.q.val();

        // Reading runs past the packet's end, which keeps the memory's output off the enables.
        self.playing.next = self.filled.q.val().get_bit(0);
        self.memory.read_enable.next = self.playing.val() && self.front.push.ready.val();
        self.memory.read_address.next = (bit_cast::<11, 3>(self.slot.q.val()) << self._offset_bits)
            | bit_cast::<11, 8>(self.read_offset.q.val());
        self.front.push.valid.next = self.filled.q.val().get_bit(2);
        self.front.push.data.next = self.staged.q.val();
        if self.playing.val() && self.front.push.ready.val() {
            self.read_offset.d.next = (self.read_offset.q.val() + 1) & self._offset_mask;
            self.staged.d.next = self.memory.read_data.val();
            self.filled.d.next = (self.filled.q.val() << 1) | 1;
            if self.filled.q.val().get_bit(2) && !self.staged.q.val().flag {
                self.filled.d.next = 0.into();
            }
        }
        if !self.playing.val() {
            self.filled.d.next = bits::<3>(0).replace_bit(0, self.play.val());
            self.slot.d.next = self.play_slot.val();
            self.read_offset.d.next = 0.into();
        }
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.front.pop);
    }
}
