use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_network::{Flit, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::{ENTRY_BITS, PE_BITS};

use crate::blank::Blank;
use crate::{
    ADDRESS_BITS, Access, Activity, Answer, Blueprint, Cargo, Control, Fetched, Head, Interrupts,
    Kind, NetworkInterface, Op, ProcessorPort, Recall, Setting, UNITS,
};

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Relaying {
    Idle,
    Check,
    Offer,
    Await,
}

/// The I/O gateway: a network interface without PEs, whose host reads and writes any word.
///
/// The host's port is a processor's, of which it uses `Read` and `Write`, with the logical PE
/// number in `entry`. Any other access fails. A write is done when it has been acknowledged.
/// No request can name the gateway, and a packet that strays here is destroyed without a note.
///
/// - Latency: 2 cycles to a request.
/// - Reset: `activity.waking` falls when its routing table has been cleared.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Gateway {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub control: StreamIn<Control>,
    pub host: ProcessorPort,
    pub inject: [StreamOut<TaggedFlit>; 2],
    pub eject: [StreamIn<Flit>; 2],
    pub activity: Signal<Out, Activity>,
    pub recall: Signal<In, Recall>,
    interface: NetworkInterface,
    state: Reg<Relaying>,
    access: DataReg<Access>,
    legal: DataReg<Bit>,
    has_word: Reg<Bit>,
    answer: Reg<Answer>,
    #[default(Reg::new(Activity::WAKING))]
    report: Reg<Activity>,
    recalled: Reg<Recall>,
    blank: Blank<Head>,
    nothing: Blank<Fetched>,
    no_setting: Blank<Setting>,
    no_interrupts: Blank<Interrupts>,
    cargo: Signal<Local, Cargo>,
    writes: Signal<Local, Bit>,
    ends: Signal<Local, Bit>,
    _free_words: usize,
}

impl Gateway {
    pub fn new(blueprint: &Blueprint) -> Self {
        Self {
            interface: NetworkInterface::new(&blueprint.machine),
            _free_words: blueprint.map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for Gateway {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, interface);
        reg_setup!(self, state, has_word, answer, report, recalled);
        data_setup!(self, access, legal);
        StreamIn::<Control>::link(&mut self.control, &mut self.interface.control);
        self.interface.setting.next = self.no_setting.value.val();
        self.recalled.d.next = self.recall.val();
        self.activity.next = self.report.q.val();
        self.report.d.next.waking = !self.interface.control.ready.val();
        self.report.d.next.moving = self.interface.moving.val();
        self.report.d.next.destroyed = self.interface.destroyed.val();
        for i in 0..2 {
            StreamOut::<TaggedFlit>::link(&mut self.inject[i], &mut self.interface.inject[i]);
            StreamIn::<Flit>::link(&mut self.eject[i], &mut self.interface.eject[i]);
            self.interface.memories[i].ready.next = false;
            self.interface.fetched[i].next = self.nothing.value.val();
            self.interface.letters[i].ready.next = false;
            self.interface.tickets[i].next = 0.into();
            self.interface.notes[i].ready.next = true;
        }
        self.cargo.next.word = self.access.q.val().word;
        self.cargo.next.poisoned = false;
        for u in 0..UNITS {
            self.interface.requests[u].valid.next = u == 0 && self.state.q.val() == Relaying::Offer;
            self.interface.requests[u].data.next = self.blank.value.val();
            self.interface.words[u].valid.next = u == 0 && self.has_word.q.val();
            self.interface.words[u].data.next = self.cargo.val();
            self.interface.replies[u].ready.next = true;
        }
        self.writes.next = self.access.q.val().op == Op::Write;
        self.interface.requests[0].data.next.node =
            bit_cast::<ENTRY_BITS, PE_BITS>(self.access.q.val().entry.pe >> 1);
        self.interface.requests[0].data.next.pe = self.access.q.val().entry.pe.get_bit(0);
        self.interface.requests[0].data.next.address =
            self.access.q.val().address.get_bits::<ADDRESS_BITS>(0);
        if self.writes.val() {
            self.interface.requests[0].data.next.kind = Kind::Write;
            self.interface.requests[0].data.next.words = 1.into();
        }
        if self.interface.words[0].ready.val() {
            self.has_word.d.next = false;
        }

        self.host.ready.next = self.state.q.val() == Relaying::Idle && !self.has_word.q.val();
        self.host.answer.next = self.answer.q.val();
        self.host.interrupts.next = self.no_interrupts.value.val();
        self.ends.next = false;
        self.answer.d.next.failed = false;
        match self.state.q.val() {
            Relaying::Idle => {
                if self.host.valid.val() && self.host.ready.val() {
                    self.access.d.next = self.host.access.val();
                    self.legal.d.next = self.host.access.val().address.index() < self._free_words;
                    self.state.d.next = Relaying::Check;
                }
            }
            Relaying::Check => {
                if !self.legal.q.val() || !(self.writes.val() || self.access.q.val().op == Op::Read)
                {
                    self.ends.next = true;
                    self.answer.d.next.failed = true;
                } else if !self.recalled.q.val().hold {
                    self.has_word.d.next = self.writes.val();
                    self.state.d.next = Relaying::Offer;
                }
            }
            Relaying::Offer => {
                if self.interface.requests[0].ready.val() {
                    self.state.d.next = Relaying::Await;
                }
            }
            Relaying::Await => {
                if self.interface.verdicts[0].val().refused || self.recalled.q.val().give_up {
                    self.ends.next = true;
                    self.answer.d.next.failed = true;
                } else if self.interface.replies[0].valid.val() {
                    self.ends.next = true;
                    self.answer.d.next.failed = self.interface.replies[0].data.val().failed;
                    if !self.writes.val() {
                        self.answer.d.next.word = self.interface.replies[0].data.val().word;
                    }
                }
            }
        }
        self.answer.d.next.done = self.ends.val();
        if self.ends.val() {
            self.state.d.next = Relaying::Idle;
        }
    }
}
