use uncore_cells::prelude::*;
use uncore_coherence::Word;
use uncore_network::{Flit, MeshTag, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut, several};

use super::{ARGUMENT_AT, EVENT, EVENT_AT, HOME_AT, Letter, REPEATED_AT};
use crate::header::{Header, Number};
use crate::{CLUSTER, LINE, LINE_BITS};

const SOURCES: usize = 3;
const HOME_SHIFT: u64 = HOME_AT as u64;
const ARGUMENT_SHIFT: u64 = ARGUMENT_AT as u64;
const EVENT_SHIFT: u64 = EVENT_AT as u64;
// What the next flit is.
const CONTROL: usize = 0;
const LOW: usize = 1;
const HIGH: usize = 2;
const FIRST_HALF: usize = 3;
const SECOND_HALF: usize = 4;
const NONE: usize = 5;

/// Turns the letters of three sources into packets, taking the sources in turn.
///
/// A header does not wait for its data: `word` is read only while `stocked` is high.
///
/// - Latency: 1 cycle from source 0 to the first flit, and 1 more for each later source.
/// - Reset: idle.
/// - Assumes: `word` follows `beat` by 1 cycle.
#[derive(LogicBlock, Contract, Default)]
pub struct Sender {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Number>,
    pub letters: Vec<StreamIn<Letter>>,
    pub stocked: Signal<In, Bit>,
    pub beat: Signal<Out, Bits<LINE_BITS>>,
    pub word: Signal<In, Word>,
    pub flits: StreamOut<TaggedFlit>,
    route: MeshTag,
    /// Both one-hot.
    turn: Reg<Bits<SOURCES>>,
    step: Reg<Bits<6>>,
    offering: Reg<Bit>,
    offered: DataReg<TaggedFlit>,
    /// What is left of the line's number, or of the word.
    rest: DataReg<Bits<LINE>>,
    carries: DataReg<Bit>,
    words: Reg<Bits<LINE_BITS>>,
    letter: Signal<Local, Letter>,
    header: Signal<Local, Header>,
    code: Signal<Local, Bits<EVENT>>,
    has_letter: Signal<Local, Bit>,
    any_letter: Signal<Local, Bit>,
    now: Signal<Local, Bits<6>>,
    opens: Signal<Local, Bit>,
    opens_short: Signal<Local, Bit>,
    begins_word: Signal<Local, Bit>,
    flit: Signal<Local, Flit>,
    one_source_has_the_turn: Assert,
    one_step_comes_next: Assert,
    a_packet_is_sent: Cover,
}

impl Sender {
    pub fn new(nodes: usize) -> Self {
        Self {
            letters: several(SOURCES),
            route: MeshTag::new(nodes),
            turn: Reg::new(bits(1)),
            step: Reg::new(bits(1 << CONTROL)),
            ..Self::default()
        }
    }
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, turn, step, offering, words);
        data_setup!(self, offered, rest, carries);
        self.now.next = self.step.q.val();
        self.flits.valid.next = self.offering.q.val();
        self.flits.data.next = self.offered.q.val();
        self.beat.next = self.words.q.val();

        self.letter.next = self.letters[SOURCES - 1].data.val();
        self.has_letter.next = false;
        self.any_letter.next = false;
        for i in 0..SOURCES {
            if self.turn.q.val().get_bit(SOURCES - 1 - i) {
                self.letter.next = self.letters[SOURCES - 1 - i].data.val();
            }
            self.has_letter.next = self.has_letter.val()
                || (self.turn.q.val().get_bit(i) && self.letters[i].valid.val());
            self.any_letter.next = self.any_letter.val() || self.letters[i].valid.val();
            self.letters[i].ready.next =
                self.turn.q.val().get_bit(i) && self.now.val().get_bit(NONE);
        }
        // With nothing to send, the turn comes to rest at source 0.
        if self.now.val().get_bit(NONE)
            || (self.now.val().get_bit(CONTROL)
                && !self.has_letter.val()
                && (self.any_letter.val() || !self.turn.q.val().get_bit(0)))
        {
            self.turn.d.next = (self.turn.q.val() << 1) | (self.turn.q.val() >> 2);
        }

        self.header.next = self.letter.val().header;
        self.code.next = self.header.val().event.into();
        self.route.from.next = self.id.val();
        self.route.to.next = self.letter.val().target;
        self.flit.next.data = self.rest.q.val().get_bits::<16>(0);
        self.flit.next.parity = self.now.val().get_bit(HIGH);
        self.flit.next.tail = (self.now.val().get_bit(HIGH) && !self.carries.q.val())
            || (self.now.val().get_bit(SECOND_HALF) && !self.words.q.val().any());
        if self.now.val().get_bit(FIRST_HALF) {
            self.flit.next.data = self.word.val().get_bits::<16>(0);
        }
        if self.now.val().get_bit(CONTROL) {
            self.flit.next.data = (bit_cast::<16, LINE_BITS>(self.header.val().word)
                | (bit_cast::<16, CLUSTER>(self.header.val().home) << HOME_SHIFT)
                | (bit_cast::<16, CLUSTER>(self.header.val().argument) << ARGUMENT_SHIFT)
                | (bit_cast::<16, EVENT>(self.code.val()) << EVENT_SHIFT))
                .replace_bit(REPEATED_AT, self.header.val().repeated);
            self.flit.next.parity = !self.letter.val().addressed;
            self.flit.next.tail = !self.letter.val().addressed && !self.letter.val().carries;
        }

        self.opens.next = self.now.val().get_bit(CONTROL) && self.has_letter.val();
        self.opens_short.next = self.opens.val() && !self.letter.val().addressed;
        self.begins_word.next = self.now.val().get_bit(FIRST_HALF) && self.stocked.val();
        if self.flits.ready.val() || !self.offering.q.val() {
            self.offered.d.next.flit = self.flit.val();
            self.offering.d.next = self.opens.val()
                || self.now.val().get_bit(LOW)
                || self.now.val().get_bit(HIGH)
                || self.begins_word.val()
                || self.now.val().get_bit(SECOND_HALF);
            self.rest.d.next = self.rest.q.val() >> 16;
            if self.now.val().get_bit(CONTROL) {
                self.offered.d.next.tag = self.route.tag.val();
                self.rest.d.next = self.header.val().line;
                self.carries.d.next = self.letter.val().carries;
            } else if self.now.val().get_bit(FIRST_HALF) {
                self.rest.d.next = bit_cast::<LINE, 32>(self.word.val() >> 16);
            }
            if self.begins_word.val() {
                self.words.d.next = self.words.q.val() + 1;
            }
            self.step.d.next = bits::<6>(0)
                .replace_bit(
                    CONTROL,
                    self.now.val().get_bit(CONTROL) && !self.has_letter.val(),
                )
                .replace_bit(LOW, self.opens.val() && self.letter.val().addressed)
                .replace_bit(HIGH, self.now.val().get_bit(LOW))
                .replace_bit(
                    FIRST_HALF,
                    (self.opens_short.val() && self.letter.val().carries)
                        || (self.now.val().get_bit(HIGH) && self.carries.q.val())
                        || (self.now.val().get_bit(FIRST_HALF) && !self.stocked.val())
                        || (self.now.val().get_bit(SECOND_HALF) && self.words.q.val().any()),
                )
                .replace_bit(SECOND_HALF, self.begins_word.val())
                .replace_bit(
                    NONE,
                    self.flit.val().tail
                        && (self.has_letter.val() || !self.now.val().get_bit(CONTROL)),
                );
        }
        // The letter is taken in one cycle, even if its tail has to wait.
        if self.now.val().get_bit(NONE) {
            self.step.d.next = bits::<6>(1);
        }

        self.one_source_has_the_turn.holds.next =
            self.turn.q.val().xor() && !self.turn.q.val().all();
        self.one_step_comes_next.holds.next =
            self.now.val().any() && !(self.now.val() & (self.now.val() - 1)).any();
        self.a_packet_is_sent.holds.next = self.now.val().get_bit(NONE);
    }
}
