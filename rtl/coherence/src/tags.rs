use uncore_cells::prelude::*;

use crate::shape::halves;
use crate::snoop::Mesi;
use crate::{ADDRESS, Address, QuadShape, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Entry {
    tag: Address,
    state: Mesi,
}

/// The tags of a direct-mapped cache. A write gives the line that was last looked up a new state,
/// and the place too, if another line had it.
///
/// - Latency: the outputs change on the edge at which `look` is high, and hold.
/// - Reset: every place is empty, once `ready` is high.
/// - Assumes: `look` is low until then, and during a write.
#[derive(LogicBlock, Contract, Default)]
pub struct Tags {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub look: Signal<In, Bit>,
    pub address: Signal<In, Address>,
    /// The line that is in the place.
    pub tag: Signal<Out, Address>,
    pub state: Signal<Out, Mesi>,
    /// It is the one sought if both its parts are. The first answer is the slower, so it joins
    /// a decision last.
    pub low_matches: Signal<Out, Bit>,
    pub high_matches: Signal<Out, Bit>,
    pub write: Signal<In, Bit>,
    pub new_state: Signal<In, Mesi>,
    table: Table<Entry, ADDRESS>,
    sought: DataReg<Address>,
    _line_bits: u64,
    _line_mask: u64,
    _tag_mask: u64,
    _low_mask: u64,
    _high_mask: u64,
}

impl Tags {
    pub fn new(shape: QuadShape) -> Self {
        let (low, high) = halves(shape.tag_mask());
        Self {
            _low_mask: low,
            _high_mask: high,
            table: Table::new(shape.index_bits, shape.index_bits),
            _line_bits: shape.line_bits as u64,
            _line_mask: shape.line_mask(),
            _tag_mask: shape.tag_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Tags {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, table);
        data_setup!(self, sought);
        self.ready.next = self.table.ready.val();
        self.table.read.next = self.look.val();
        self.table.read_address.next = self.address.val() >> self._line_bits;
        if self.look.val() {
            self.sought.d.next = self.address.val() & self._line_mask;
        }
        self.tag.next = self.table.entry.val().tag & self._tag_mask;
        self.state.next = self.table.entry.val().state;
        self.table.written.next.tag = self.sought.q.val() & self._tag_mask;
        self.table.written.next.state = self.new_state.val();
        self.low_matches.next = !((self.tag.val() ^ self.sought.q.val()) & self._low_mask).any();
        self.high_matches.next = !((self.tag.val() ^ self.sought.q.val()) & self._high_mask).any();
        self.table.write.next = self.write.val();
        self.table.write_address.next = self.sought.q.val() >> self._line_bits;
    }
}
