use uncore_cells::prelude::*;
use uncore_prim::StreamIn;

use crate::check_group::CheckGroup;
use crate::store::StoreUser;
use crate::{Access, BEAT_ADDRESS_BITS, MemoryReply, MemoryRequest};

const COUNT_BITS: usize = BEAT_ADDRESS_BITS + 1;

/// Turns requests into accesses to plain storage, with check bits. It also clears the storage
/// after reset, and flips a stored bit by reading its word and writing it back.
///
/// - Latency: none to the storage, and 2 cycles from its answer to the reply.
#[derive(LogicBlock, Contract, Default)]
pub struct Checker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: StreamIn<MemoryRequest>,
    pub reply_valid: Signal<Out, Bit>,
    pub reply: Signal<Out, MemoryReply>,
    pub cleared: Signal<Out, Bit>,
    pub store: StoreUser,
    /// The even word's low and high halves, then the odd word's.
    groups: [CheckGroup; 4],
    sweeping: Reg<Bit>,
    serving: Reg<Bit>,
    /// A flip waits for its word.
    fetching: Reg<Bit>,
    /// Where the sweep or the flip writes, and which words; none while it waits.
    own_beat: Reg<Bits<COUNT_BITS>>,
    own_words: Reg<Bits<2>>,
    flip_words: DataReg<Bits<2>>,
    flip_bit: DataReg<Bits<7>>,
    decoding: Reg<Bit>,
    replying: Reg<Bit>,
    even: DataReg<Bits<64>>,
    odd: DataReg<Bits<64>>,
    /// A bit for each group: the words' low halves, and then their high ones.
    corrected: DataReg<Bits<4>>,
    /// Corrected or failed. To tell which would take a fourth LUT before the register.
    unsound: DataReg<Bits<4>>,
    corrects: Signal<Local, Bits<4>>,
    failed: Signal<Local, Bits<4>>,
    fails: Signal<Local, Bits<4>>,
    data_mask: Signal<Local, Bits<64>>,
    check_mask: Signal<Local, Bits<14>>,
    one_job_at_a_time: Assert,
    a_flip_is_written_back: Cover,
    _beat_bits: usize,
}

impl Checker {
    pub fn new(beat_bits: usize, sweeps: bool) -> Self {
        Self {
            groups: std::array::from_fn(|_| CheckGroup::new()),
            sweeping: Reg::new(sweeps),
            serving: Reg::new(!sweeps),
            own_words: Reg::new(if sweeps { 3 } else { 0 }.into()),
            _beat_bits: beat_bits,
            ..Self::default()
        }
    }
}

impl Logic for Checker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, sweeping, serving, fetching, own_beat, own_words, decoding, replying
        );
        data_setup!(self, flip_words, flip_bit, even, odd, corrected, unsound);
        self.cleared.next = !self.sweeping.q.val();
        self.request.ready.next = self.serving.q.val() && self.store.ready.val();
        self.store.read.next = false;
        self.store.write.next = self.own_words.q.val();
        self.store.beat.next = self.own_beat.q.val().get_bits::<BEAT_ADDRESS_BITS>(0);
        if self.serving.q.val() {
            self.store.beat.next = self.request.data.val().beat;
            self.own_beat.d.next =
                bit_cast::<COUNT_BITS, BEAT_ADDRESS_BITS>(self.request.data.val().beat);
            self.flip_words.d.next = self.request.data.val().words;
            self.flip_bit.d.next = self.request.data.val().even.get_bits::<7>(0);
            self.store.read.next =
                self.request.valid.val() && self.request.data.val().access != Access::Write;
            if self.request.valid.val() && self.request.data.val().access == Access::Write {
                self.store.write.next = self.request.data.val().words;
            }
        }

        if self.request.valid.val()
            && self.request.ready.val()
            && self.request.data.val().access == Access::Flip
        {
            self.serving.d.next = false;
            self.fetching.d.next = true;
        }
        if self.fetching.q.val() && self.store.answers.val() {
            self.fetching.d.next = false;
            self.own_words.d.next = self.flip_words.q.val();
        }
        if self.store.ready.val() && !self.serving.q.val() && !self.fetching.q.val() {
            if self.sweeping.q.val() {
                self.own_beat.d.next = self.own_beat.q.val() + 1;
            }
            if !self.sweeping.q.val() || self.own_beat.q.val().get_bit(self._beat_bits) {
                self.sweeping.d.next = false;
                self.serving.d.next = true;
                self.own_words.d.next = 0.into();
            }
        }

        self.data_mask.next = 0.into();
        self.check_mask.next = 0.into();
        if self.flip_bit.q.val().get_bit(6) {
            self.check_mask.next = bits::<14>(1) << self.flip_bit.q.val().get_bits::<6>(0);
        } else {
            self.data_mask.next = bits::<64>(1) << self.flip_bit.q.val().get_bits::<6>(0);
        }
        for i in 0..4 {
            child_setup!(self, groups[i]);
            self.groups[i].raw.next = !self.serving.q.val();
            self.groups[i].answers.next = self.store.answers.val();
            self.groups[i].flips.next = self.fetching.q.val();
        }
        for half in 0..2 {
            self.groups[half].new_data.next =
                self.request.data.val().even.get_bits::<32>(32 * half);
            self.groups[2 + half].new_data.next =
                self.request.data.val().odd.get_bits::<32>(32 * half);
            for word in 0..2 {
                self.groups[2 * word + half].data_mask.next =
                    self.data_mask.val().get_bits::<32>(32 * half);
                self.groups[2 * word + half].check_mask.next =
                    self.check_mask.val().get_bits::<7>(7 * half);
            }
        }
        self.store.new_even.next.low = self.groups[0].to_store.val();
        self.store.new_even.next.high = self.groups[1].to_store.val();
        self.store.new_odd.next.low = self.groups[2].to_store.val();
        self.store.new_odd.next.high = self.groups[3].to_store.val();
        self.groups[0].stored.next = self.store.even.val().low;
        self.groups[1].stored.next = self.store.even.val().high;
        self.groups[2].stored.next = self.store.odd.val().low;
        self.groups[3].stored.next = self.store.odd.val().high;

        self.decoding.d.next = self.store.answers.val() && !self.fetching.q.val();
        self.replying.d.next = self.decoding.q.val();
        self.even.d.next = bit_cast::<64, 32>(self.groups[0].data.val())
            | (bit_cast::<64, 32>(self.groups[1].data.val()) << 32);
        self.odd.d.next = bit_cast::<64, 32>(self.groups[2].data.val())
            | (bit_cast::<64, 32>(self.groups[3].data.val()) << 32);
        self.corrects.next = 0.into();
        self.fails.next = 0.into();
        for half in 0..2 {
            for word in 0..2 {
                self.corrects.next = self.corrects.val().replace_bit(
                    2 * half + word,
                    self.groups[2 * word + half].corrected.val(),
                );
                self.fails.next = self
                    .fails
                    .val()
                    .replace_bit(2 * half + word, self.groups[2 * word + half].failed.val());
            }
        }
        self.corrected.d.next = self.corrects.val();
        self.unsound.d.next = self.corrects.val() | self.fails.val();
        self.failed.next = self.unsound.q.val() & !self.corrected.q.val();
        self.reply_valid.next = self.replying.q.val();
        self.reply.next.even = self.even.q.val();
        self.reply.next.odd = self.odd.q.val();
        self.reply.next.corrected =
            self.corrected.q.val().get_bits::<2>(0) | self.corrected.q.val().get_bits::<2>(2);
        self.reply.next.failed =
            self.failed.val().get_bits::<2>(0) | self.failed.val().get_bits::<2>(2);

        self.one_job_at_a_time.holds.next = !self.serving.q.val()
            || !(self.sweeping.q.val() || self.fetching.q.val() || self.own_words.q.val().any());
        self.a_flip_is_written_back.holds.next =
            self.own_words.q.val().any() && !self.sweeping.q.val();
    }
}
