use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::Word;
use uncore_prim::{Fifo, StreamIn, StreamOut};

use super::Letter;
use crate::header::{Header, Number};
use crate::protocol::Event;
use crate::{LINE_BITS, MOST_DEPTH};

/// Bits of a word's place among the lines of the deepest queue.
const PLACE: usize = 4;
const LINE_WORDS: u64 = 1 << LINE_BITS;

/// What one job sends on the reply mesh: a reply to the requester, a notice to the home, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Parcel {
    /// The notice, or only its address.
    pub notice: Header,
    pub reply: Event,
    pub count: Number,
    pub replies: Bit,
    pub notifies: Bit,
    pub reply_carries: Bit,
    pub notice_carries: Bit,
}

/// The queue of parcels, with a line of data for each, as a stream of letters.
///
/// A parcel's words come after it, and may come again. `filled` says that they are final.
///
/// - Latency: 1 cycle from a parcel to its first letter, and from `filled` to `stocked`.
/// - Reset: empty.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Outbox {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub parcels: StreamIn<Parcel>,
    pub packs: Signal<In, Bit>,
    pub packed: Signal<In, Word>,
    pub filled: Signal<In, Bit>,
    pub letters: StreamOut<Letter>,
    pub stocked: Signal<Out, Bit>,
    pub beat: Signal<In, Bits<LINE_BITS>>,
    pub word: Signal<Out, Word>,
    #[default(Fifo::new(1))]
    queue: Fifo<Parcel>,
    lines: Memory<Word, PLACE>,
    replied: Reg<Bit>,
    /// Whether the letter on offer is its parcel's last, and frees a line. A letter is on offer
    /// for some cycles before it is taken.
    closes: DataReg<Bit>,
    frees: DataReg<Bit>,
    in_line: Reg<Bits<PLACE>>,
    in_beat: Reg<Bits<LINE_BITS>>,
    out_line: Reg<Bits<PLACE>>,
    /// A one for each line that is filled.
    stock: Reg<Bits<MOST_DEPTH>>,
    parcel: Signal<Local, Parcel>,
    header: Signal<Local, Header>,
    notifying: Signal<Local, Bit>,
    sent: Signal<Local, Bit>,
}

impl Outbox {
    pub fn new(depth: usize) -> Self {
        Self {
            queue: Fifo::new(depth),
            lines: Memory::new(PLACE),
            ..Self::default()
        }
    }
}

impl Logic for Outbox {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, queue);
        reg_setup!(self, replied, in_line, in_beat, out_line, stock);
        data_setup!(self, closes, frees);
        StreamIn::<Parcel>::link(&mut self.parcels, &mut self.queue.push);
        self.parcel.next = self.queue.pop.data.val();
        self.notifying.next = self.replied.q.val() || !self.parcel.val().replies;
        self.header.next = self.parcel.val().notice;
        self.letters.valid.next = self.queue.pop.valid.val();
        self.letters.data.next.addressed = self.notifying.val();
        self.letters.data.next.target = self.header.val().home;
        self.letters.data.next.carries = self.parcel.val().notice_carries;
        if !self.notifying.val() {
            self.letters.data.next.target = self.header.val().argument;
            self.letters.data.next.carries = self.parcel.val().reply_carries;
            self.header.next.event = self.parcel.val().reply;
            self.header.next.argument = self.parcel.val().count;
        }
        self.letters.data.next.header = self.header.val();

        self.closes.d.next = self.notifying.val() || !self.parcel.val().notifies;
        self.frees.d.next = self.closes.d.val()
            && (self.parcel.val().reply_carries || self.parcel.val().notice_carries);
        self.queue.pop.ready.next = self.letters.ready.val() && self.closes.q.val();
        if self.letters.ready.val() {
            self.replied.d.next = !self.closes.q.val();
        }
        self.sent.next = self.letters.ready.val() && self.frees.q.val();

        self.lines.clock.next = self.clock.val();
        self.lines.write_enable.next = self.packs.val();
        self.lines.write_address.next =
            self.in_line.q.val() | bit_cast::<PLACE, LINE_BITS>(self.in_beat.q.val());
        self.lines.write_data.next = self.packed.val();
        self.lines.read_enable.next = true;
        self.lines.read_address.next =
            self.out_line.q.val() | bit_cast::<PLACE, LINE_BITS>(self.beat.val());
        self.word.next = self.lines.read_data.val();
        self.stocked.next = self.stock.q.val().get_bit(0);
        if self.packs.val() {
            self.in_beat.d.next = self.in_beat.q.val() + 1;
        }
        if self.filled.val() {
            self.in_line.d.next = self.in_line.q.val() + LINE_WORDS;
        }
        if self.sent.val() {
            self.out_line.d.next = self.out_line.q.val() + LINE_WORDS;
        }
        if self.filled.val() && !self.sent.val() {
            self.stock.d.next = (self.stock.q.val() << 1) | 1;
        } else if self.sent.val() && !self.filled.val() {
            self.stock.d.next = self.stock.q.val() >> 1;
        }
    }
}
