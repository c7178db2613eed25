use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::lookups::Lookups;
use crate::snoop::{Access, BEAT, Delivery, Duty, Mesi, Reply, Snoop};
use crate::tags::Tags;
use crate::{ADDRESS, Address, QuadShape, Word};

/// A processor's direct-mapped, write-back MESI cache.
///
/// A lane that misses waits for the bus while the other goes on. The access is done as the
/// line's first word arrives, so nobody can take the line away before it has been used.
///
/// - Latency: a hit takes 3 cycles, and the first write to an exclusive line 6. `reply` follows
///   `seize` by 2 cycles, as `word` follows `supply`. The tag changes in the cycle after `reply`.
/// - Reset: empty, once `ready` is high.
/// - Assumes: a lane holds its access until it is done.
#[derive(LogicBlock, Contract, Default)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub lanes: Vec<StreamIn<Access>>,
    pub result: Signal<Out, Word>,
    /// A pulse when a lane misses. The bus ends its access with one on `answers`.
    pub misses: Vec<Signal<Out, Bit>>,
    pub answers: Vec<Signal<In, Bit>>,
    pub snoop: Signal<In, Snoop>,
    pub delivery: Signal<In, Delivery>,
    pub duty: Signal<In, Duty>,
    pub reply: Signal<Out, Reply>,
    /// The line in the snooped one's place.
    pub tag: Signal<Out, Address>,
    pub word: Signal<Out, Word>,
    /// The state of the snooped line, 1 cycle after `seize`, and otherwise invalid.
    pub copy: Signal<Out, Mesi>,
    lookups: Lookups,
    tags: Tags,
    contents: LeanMemory<Word, ADDRESS>,
    fetched: DataReg<Word>,
    /// With two lanes: the word that lane 1 or the bus reads next. Choosing between them a cycle
    /// early leaves one LUT before the RAM.
    prepared: Vec<DataReg<Address>>,
    /// Which lane's word is written.
    posted: Reg<Bit>,
    snooping: Reg<Bit>,
    replied: Reg<Reply>,
    claiming: Reg<Bit>,
    committing: Reg<Bit>,
    address: Signal<Local, Address>,
    access: Signal<Local, Access>,
    write: Signal<Local, Access>,
    modified: Signal<Local, Bit>,
    present: Signal<Local, Bit>,
    a_snoop_runs_only_while_the_cache_is_held: Assert,
    a_write_finds_its_line_exclusive: Cover,
    a_snoop_overtakes_an_upgrade: Cover,
    a_write_hits_during_a_snoop: Cover,
    _posts: bool,
    _index_mask: u64,
}

impl Cache {
    pub fn new(shape: QuadShape) -> Self {
        let lanes = shape.consistency.lanes();
        Self {
            lanes: several(lanes),
            misses: several(lanes),
            answers: several(lanes),
            prepared: several(lanes - 1),
            lookups: Lookups::new(lanes),
            tags: Tags::new(shape),
            contents: LeanMemory::new(shape.index_bits + shape.line_bits),
            _posts: lanes > 1,
            _index_mask: shape.index_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Cache {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, lookups, tags, contents);
        reg_setup!(self, posted, snooping, replied, claiming, committing);
        data_setup!(self, fetched);
        self.ready.next = self.tags.ready.val();
        self.lookups.enable.next = self.tags.ready.val();
        self.lookups.held.next = self.duty.val().held;
        self.lookups.state.next = self.tags.state.val();
        self.lookups.low_matches.next = self.tags.low_matches.val();
        self.lookups.high_matches.next = self.tags.high_matches.val();
        for i in 0..self.lanes.len() {
            self.lookups.valid[i].next = self.lanes[i].valid.val();
            self.lookups.answers[i].next = self.answers[i].val();
            self.misses[i].next = self.lookups.misses[i].val();
            self.lanes[i].ready.next = self.lookups.hits[i].val() || self.answers[i].val();
        }
        self.access.next = self.lanes[0].data.val();
        self.lookups.intent.next = self.access.val().intent;
        self.address.next = self.access.val().address;
        self.write.next = self.access.val();
        if self._posts {
            self.write.next = self.lanes[1].data.val();
            if self.lookups.turn.val() {
                self.address.next = self.write.val().address;
            }
            if self.posted.q.val() {
                self.access.next = self.write.val();
            }
            self.posted.d.next = self.lookups.comparing[1].val()
                || (self.snoop.val().posted && !self.lookups.comparing[0].val());
        }
        if self.duty.val().held {
            self.address.next = self.snoop.val().address;
        }

        self.tags.look.next = self.lookups.free.val() || self.snoop.val().seize;
        self.tags.address.next = self.address.val();
        self.tag.next = self.tags.tag.val();
        self.snooping.d.next = self.snoop.val().seize;
        self.copy.next = Mesi::Invalid;
        if self.snooping.q.val() && self.tags.low_matches.val() && self.tags.high_matches.val() {
            self.copy.next = self.tags.state.val();
        }
        self.present.next = self.snooping.q.val() && self.tags.state.val() != Mesi::Invalid;
        self.modified.next = self.snooping.q.val() && self.tags.state.val() == Mesi::Modified;
        self.replied.d.next.shares = self.tags.low_matches.val()
            && (self.tags.high_matches.val() && self.present.val() && !self.duty.val().chosen);
        self.replied.d.next.owns =
            self.tags.low_matches.val() && (self.tags.high_matches.val() && self.modified.val());
        self.replied.d.next.objects = (self.modified.val() && self.duty.val().chosen)
            || (self.tags.low_matches.val()
                && (self.tags.high_matches.val() && self.modified.val()));
        self.reply.next = self.replied.q.val();
        self.claiming.d.next = self.snooping.q.val() && self.duty.val().chosen;
        self.committing.d.next = self.claiming.q.val() || self.replied.q.val().shares;
        // A snoop has already seen the line as clean, so an upgrade that it overtakes is dropped.
        self.tags.write.next =
            self.committing.q.val() || (self.lookups.upgrades.val() && !self.duty.val().held);
        self.tags.new_state.next = Mesi::Modified;
        if self.committing.q.val() {
            self.tags.new_state.next = self.snoop.val().others;
            if self.duty.val().chosen {
                self.tags.new_state.next = self.snoop.val().granted;
            }
        }

        self.contents.read_enable.next = self.lookups.free.val() || self.duty.val().supply;
        self.contents.read_address.next = self.address.val();
        for i in 0..self.prepared.len() {
            data_setup!(self, prepared[i]);
            self.prepared[i].d.next = self.write.val().address;
            if self.duty.val().supply || (self.duty.val().held && self.snoop.val().launch) {
                self.prepared[i].d.next = (self.snoop.val().address & self._index_mask)
                    | bit_cast::<ADDRESS, BEAT>(self.snoop.val().coming_beat);
            }
            self.contents.read_address.next = self.lanes[0].data.val().address;
            if self.duty.val().supply || self.lookups.turn.val() {
                self.contents.read_address.next = self.prepared[i].q.val();
            }
        }
        self.fetched.d.next = self.contents.read_data.val();
        self.word.next = self.fetched.q.val();
        self.result.next = self.fetched.q.val();
        if self.answers[0].val() {
            self.result.next = self.delivery.val().data;
        }
        self.contents.write_enable.next = self.lookups.stores.val() || self.duty.val().fill;
        self.contents.write_address.next = self.access.val().address;
        self.contents.write_data.next = self.access.val().data;
        if self.duty.val().fill {
            self.contents.write_address.next = (self.snoop.val().address & self._index_mask)
                | bit_cast::<ADDRESS, BEAT>(self.delivery.val().beat);
        }
        if self.duty.val().copy {
            self.contents.write_data.next = self.delivery.val().data;
        }

        self.a_write_finds_its_line_exclusive.holds.next = self.lookups.upgrades.val();
        self.a_snoop_overtakes_an_upgrade.holds.next =
            self.lookups.upgrades.val() && self.duty.val().held;
        self.a_write_hits_during_a_snoop.holds.next =
            self.lookups.stores.val() && self.copy.val() == Mesi::Modified;
        self.a_snoop_runs_only_while_the_cache_is_held.holds.next = self.duty.val().held
            || !(self.snooping.q.val() || self.claiming.q.val() || self.committing.q.val());
    }
}
