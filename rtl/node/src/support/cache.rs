use uncore_cells::prelude::*;
use uncore_t3d::PE_BITS;

use super::freshness::{Freshness, LINE_BITS};
use super::sweep::Sweep;
use crate::{Address, AnnexEntry, Snoop, Word};

const WORD_BITS: usize = LINE_BITS + 2;
const HIGH_BITS: usize = 11;

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct CacheTag {
    valid: Bit,
    pe: Bits<PE_BITS>,
    is_virtual: Bit,
    high: Bits<HIGH_BITS>,
}

/// The data cache: 256 lines of four words, direct mapped.
///
/// A line of the PE's own memory also needs to be fresh. Every write to that memory clears
/// its bit, and a claim sets it before the line is read, so a write during a fill drops the
/// line too. Lines of other PEs are not kept coherent.
///
/// - Latency: `hit` and `word` come 3 cycles after `look`. A write counts 2 after its snoop.
/// - Reset: a sweep empties it, as after `flush`, and then `ready` rises.
/// - Assumes: `address` and `entry` come a cycle after `look`, `own` and `probe` one later, and
///   all but `probe` hold. Nothing is claimed, filled or dropped in a cycle with `look`.
#[derive(LogicBlock, Contract, Default)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// Empties the cache once it `rests`, with no access under way or being taken.
    pub flush: Signal<In, Bit>,
    pub rests: Signal<In, Bit>,
    pub look: Signal<In, Bit>,
    pub look_address: Signal<In, Bits<WORD_BITS>>,
    pub address: Signal<In, Address>,
    pub entry: Signal<In, AnnexEntry>,
    pub own: Signal<In, Bit>,
    pub probe: Signal<In, Bit>,
    pub hit: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    /// Gives the line to the address.
    pub claim: Signal<In, Bit>,
    /// Stores the claimed line's next word, starting at the address and wrapping round.
    pub fill: Signal<In, Bit>,
    pub fill_word: Signal<In, Word>,
    /// Drops the claimed line.
    pub abandon: Signal<In, Bit>,
    /// Drops the line if it may hold the address, which this PE is changing.
    pub disown: Signal<In, Bit>,
    pub snoop: Signal<In, Snoop>,
    tags: LeanMemory<CacheTag, LINE_BITS>,
    data: LeanMemory<Word, WORD_BITS>,
    freshness: Freshness,
    sweep: Sweep<LINE_BITS>,
    must_sweep: Reg<Bit>,
    starts_sweep: Reg<Bit>,
    /// How the tag differs from the access, with each two bits folded into one.
    is_valid: DataReg<Bit>,
    high_differs: DataReg<Bits<6>>,
    pe_differs: DataReg<Bits<6>>,
    naming_differs: DataReg<Bit>,
    found: DataReg<Word>,
    matched: Reg<Bit>,
    may_match: DataReg<Bit>,
    claims: Reg<Bit>,
    drops: Reg<Bit>,
    position: DataReg<Bits<2>>,
    line: Signal<Local, Bits<LINE_BITS>>,
    tag: Signal<Local, CacheTag>,
    difference: Signal<Local, Bits<11>>,
    same_place: Signal<Local, Bit>,
    read_hits_the_cache: Cover,
    write_drops_the_line_being_claimed: Cover,
    write_meets_the_claim: Cover,
    own_write_drops_a_remote_line: Cover,
}

impl Logic for Cache {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, tags, data, freshness, sweep);
        reg_setup!(self, must_sweep, starts_sweep, matched, claims, drops);
        data_setup!(self, is_valid, high_differs, pe_differs, naming_differs);
        data_setup!(self, found, may_match, position);
        self.must_sweep.d.next =
            self.flush.val() || (self.must_sweep.q.val() && !self.starts_sweep.q.val());
        self.starts_sweep.d.next =
            self.must_sweep.q.val() && self.rests.val() && !self.starts_sweep.q.val();
        self.sweep.start.next = self.starts_sweep.q.val();
        self.ready.next = !self.must_sweep.q.val() && !self.sweep.running.val();
        self.line.next = self.address.val().get_bits::<LINE_BITS>(2);

        self.tags.read_enable.next = self.look.val();
        self.tags.read_address.next = self.look_address.val().get_bits::<LINE_BITS>(2);
        self.data.read_enable.next = self.look.val();
        self.data.read_address.next = self.look_address.val();
        self.freshness.look_line.next = self.look_address.val().get_bits::<LINE_BITS>(2);
        self.freshness.line.next = self.line.val();
        self.found.d.next = self.data.read_data.val();
        self.word.next = self.found.q.val();

        self.tag.next = self.tags.read_data.val();
        self.is_valid.d.next = self.tag.val().valid;
        self.naming_differs.d.next = self.tag.val().is_virtual != self.entry.val().is_virtual;
        self.difference.next =
            self.tag.val().high ^ self.address.val().get_bits::<HIGH_BITS>(WORD_BITS);
        self.high_differs.d.next =
            (self.difference.val() | (self.difference.val() >> 6)).get_bits::<6>(0);
        self.difference.next = self.tag.val().pe ^ self.entry.val().pe;
        self.pe_differs.d.next =
            (self.difference.val() | (self.difference.val() >> 6)).get_bits::<6>(0);
        self.same_place.next = self.is_valid.q.val() && !self.high_differs.q.val().any();
        self.matched.d.next = self.probe.val()
            && self.same_place.val()
            && !self.pe_differs.q.val().any()
            && !self.naming_differs.q.val()
            && (!self.own.val() || self.freshness.is_fresh.val());
        // A virtual and a logical number may name one PE, whatever their values.
        self.may_match.d.next = self.same_place.val()
            && (self.naming_differs.q.val() || !self.pe_differs.q.val().any());
        self.hit.next = self.matched.q.val();

        self.claims.d.next = self.claim.val();
        self.drops.d.next = self.abandon.val() || (self.disown.val() && self.may_match.q.val());
        self.tags.write_enable.next =
            self.sweep.running.val() || self.claims.q.val() || self.drops.q.val();
        self.tags.write_address.next = self.line.val();
        if self.sweep.running.val() {
            self.tags.write_address.next = self.sweep.address.val();
        }
        // A snoop has the bit of freshness first, and the PE's own line then goes uncached.
        self.tags.write_data.next.valid =
            self.claims.q.val() && !(self.own.val() && self.snoop.val().writes);
        self.tags.write_data.next.pe = self.entry.val().pe;
        self.tags.write_data.next.is_virtual = self.entry.val().is_virtual;
        self.tags.write_data.next.high = self.address.val().get_bits::<HIGH_BITS>(WORD_BITS);
        self.freshness.claim.next = self.claims.q.val();
        self.freshness.snoop.next = self.snoop.val();

        self.data.write_enable.next = self.fill.val();
        self.data.write_address.next = (bit_cast::<WORD_BITS, LINE_BITS>(self.line.val()) << 2)
            | bit_cast::<WORD_BITS, 2>(self.position.q.val());
        self.data.write_data.next = self.fill_word.val();
        if self.claims.q.val() {
            self.position.d.next = self.address.val().get_bits::<2>(0);
        } else if self.fill.val() {
            self.position.d.next = self.position.q.val() + 1;
        }

        self.read_hits_the_cache.holds.next = self.matched.q.val();
        self.write_drops_the_line_being_claimed.holds.next = self.fill.val()
            && self.own.val()
            && self.snoop.val().writes
            && (self.snoop.val().address >> 2) == (self.address.val() >> 2);
        self.write_meets_the_claim.holds.next =
            self.claims.q.val() && self.own.val() && self.snoop.val().writes;
        self.own_write_drops_a_remote_line.holds.next =
            self.disown.val() && self.may_match.q.val() && !self.own.val();
    }
}
