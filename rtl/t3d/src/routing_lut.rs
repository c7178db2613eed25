use uncore_cells::prelude::*;

use crate::table_rules::TableRules;
use crate::tag::WORD;
use crate::{RoutingTag, TableEntry};

/// Bits of an entry's number: room for the largest machine's nodes and its gateway.
pub const ENTRY_BITS: usize = 11;
const SWEEP: usize = ENTRY_BITS + 1;

/// The routing-tag look-up table: from a logical node to the tag that leads there.
///
/// A look-up gives exactly one of `found`, `absent` (the entry is empty or beyond the table)
/// and `corrupt` (its parity is wrong). The load port stores an entry as it is, parity
/// included, and ignores one beyond the table. A look-up sees the loads of earlier cycles.
///
/// - Latency: 3 cycles. It takes a look-up and a load in every cycle.
/// - Reset: a sweep empties the table, one entry a cycle, and then `ready` rises.
/// - Assumes: no look-up and no load before `ready`.
#[derive(LogicBlock, Contract)]
pub struct RoutingLut {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub load: Signal<In, Bit>,
    pub load_node: Signal<In, Bits<ENTRY_BITS>>,
    pub load_entry: Signal<In, TableEntry>,
    pub look_up: Signal<In, Bit>,
    pub node: Signal<In, Bits<ENTRY_BITS>>,
    pub found: Signal<Out, Bit>,
    pub absent: Signal<Out, Bit>,
    pub corrupt: Signal<Out, Bit>,
    /// That of the last look-up within the table; it means something only with `found`.
    pub tag: Signal<Out, RoutingTag>,
    table: Memory<TableEntry, ENTRY_BITS>,
    empty: Constant<TableEntry>,
    sweep: Reg<Bits<SWEEP>>,
    /// For each of the first two stages: it holds a look-up, and that is within the table.
    asked: Reg<Bits<2>>,
    within: Reg<Bits<2>>,
    /// Gives the block RAM's slow output a cycle of its own, but for half of the parity.
    read_tag: DataReg<RoutingTag>,
    read_valid: DataReg<Bit>,
    folded: DataReg<Bits<5>>,
    result: Reg<RoutingTag>,
    is_found: Reg<Bit>,
    is_absent: Reg<Bit>,
    is_corrupt: Reg<Bit>,
    word: Signal<Local, Bits<WORD>>,
    rules: TableRules,
    _address_bits: usize,
}

impl RoutingLut {
    /// A table of at least `entries` entries: a power of two, and at least 2.
    pub fn new(entries: usize) -> Self {
        let address_bits = clog2(entries).max(1);
        Self {
            clock: Default::default(),
            reset: Default::default(),
            ready: Default::default(),
            load: Default::default(),
            load_node: Default::default(),
            load_entry: Default::default(),
            look_up: Default::default(),
            node: Default::default(),
            found: Default::default(),
            absent: Default::default(),
            corrupt: Default::default(),
            tag: Default::default(),
            table: Memory::new(address_bits),
            empty: Constant::new(TableEntry::default()),
            sweep: Default::default(),
            asked: Default::default(),
            within: Default::default(),
            read_tag: Default::default(),
            read_valid: Default::default(),
            folded: Default::default(),
            result: Default::default(),
            is_found: Default::default(),
            is_absent: Default::default(),
            is_corrupt: Default::default(),
            word: Default::default(),
            rules: Default::default(),
            _address_bits: address_bits,
        }
    }
}

impl Logic for RoutingLut {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, sweep, asked, within, is_found, is_absent, is_corrupt, result
        );
        data_setup!(self, read_tag, read_valid, folded);
        self.ready.next = self.sweep.q.val().get_bit(self._address_bits);
        self.table.clock.next = self.clock.val();
        self.table.write_enable.next =
            self.load.val() && self.load_node.val().index() < (1 << self._address_bits);
        self.table.write_address.next = self.load_node.val();
        self.table.write_data.next = self.load_entry.val();
        if !self.ready.val() {
            self.sweep.d.next = self.sweep.q.val() + 1;
            self.table.write_enable.next = true;
            self.table.write_address.next = self.sweep.q.val().get_bits::<ENTRY_BITS>(0);
            self.table.write_data.next = self.empty.val();
        }

        self.table.read_enable.next = self.look_up.val();
        self.table.read_address.next = self.node.val();
        self.asked.d.next = (self.asked.q.val() << 1).replace_bit(0, self.look_up.val());
        self.within.d.next = (self.within.q.val() << 1).replace_bit(
            0,
            self.look_up.val() && self.node.val().index() < (1 << self._address_bits),
        );

        self.read_tag.d.next = self.table.read_data.val().tag;
        self.read_valid.d.next = self.table.read_data.val().valid;
        self.word.next = self.table.read_data.val().into();
        self.folded.d.next = self.word.val().get_bits::<5>(0)
            ^ self.word.val().get_bits::<5>(5)
            ^ self.word.val().get_bits::<5>(10)
            ^ self.word.val().get_bits::<5>(15);

        if self.within.q.val().get_bit(1) {
            self.result.d.next = self.read_tag.q.val();
        }
        self.is_corrupt.d.next = self.within.q.val().get_bit(1) && self.folded.q.val().xor();
        self.is_found.d.next =
            self.within.q.val().get_bit(1) && !self.folded.q.val().xor() && self.read_valid.q.val();
        self.is_absent.d.next =
            self.asked.q.val().get_bit(1) && !self.is_found.d.val() && !self.is_corrupt.d.val();
        self.found.next = self.is_found.q.val();
        self.absent.next = self.is_absent.q.val();
        self.corrupt.next = self.is_corrupt.q.val();
        self.tag.next = self.result.q.val();

        child_setup!(self, rules);
        self.rules.ready.next = self.ready.val();
        self.rules.load.next = self.load.val();
        self.rules.load_node.next = self.load_node.val();
        self.rules.load_entry.next = self.load_entry.val();
        self.rules.look_up.next = self.look_up.val();
        self.rules.node.next = self.node.val();
        self.rules.found.next = self.found.val();
        self.rules.absent.next = self.absent.val();
        self.rules.corrupt.next = self.corrupt.val();
        self.rules.tag.next = self.tag.val();
    }
}
