use uncore_cells::prelude::*;
use uncore_prim::StreamIn;

use super::queue::Queue;
use super::symbol::{HOPS, Stage, Symbol};
use crate::NODE;

/// The data pump: puts echoes, passing packets and the node's own on the link, in that order.
///
/// What arrives while the link is in use waits in the bypass FIFO. The node's own packet starts
/// only when that is empty, so it never holds much more than one packet. An idle symbol follows
/// every packet.
///
/// - Latency: 2 cycles for a passing symbol, when the link is free.
/// - Reset: sends idle symbols.
/// - Assumes: a packet that has begun has no gaps.
#[derive(LogicBlock, Contract, Default)]
pub struct Pump {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub passing: Signal<In, Stage>,
    pub echo: StreamIn<Symbol>,
    pub own: StreamIn<Symbol>,
    pub may_send: Signal<In, Bit>,
    pub hops: Signal<In, Bits<NODE>>,
    pub leaving: Signal<Out, Symbol>,
    bypass: Queue,
    held: DataReg<Symbol>,
    queues: Reg<Bit>,
    /// The latest pushes, which the FIFO does not show yet.
    recent: Reg<Bits<3>>,
    backlog: Reg<Bit>,
    busy: Reg<Bit>,
    echoing: Reg<Bit>,
    relaying: Reg<Bit>,
    passing_on: Reg<Bit>,
    sending: Reg<Bit>,
    outgoing: Reg<Symbol>,
    open: Signal<Local, Bit>,
    passes: Signal<Local, Bit>,
    data: Signal<Local, Bits<16>>,
    flag: Signal<Local, Bit>,
    /// The flags of the two symbols before the one that is leaving, the older above.
    flags: Reg<Bits<2>>,
    sources: Signal<Local, Bits<4>>,
    a_packet_has_no_gaps: Assert,
    a_packet_has_one_source: Assert,
    an_idle_symbol_follows_each_packet: Assert,
    a_packet_waits_in_the_bypass_fifo: Cover,
    a_packet_waits_for_an_echo: Cover,
}

impl Pump {
    pub fn new(bypass_depth: usize) -> Self {
        Self {
            bypass: Queue::new(bypass_depth),
            ..Self::default()
        }
    }
}

impl Logic for Pump {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, bypass);
        reg_setup!(self, queues, recent, backlog, busy);
        data_setup!(self, held);
        reg_setup!(
            self, echoing, relaying, passing_on, sending, outgoing, flags
        );
        self.open.next = !self.busy.q.val() && !self.echo.valid.val() && !self.backlog.q.val();
        self.passes.next = (self.open.val() && self.passing.val().first)
            || (self.passing_on.q.val() && self.held.q.val().flag);
        self.passing_on.d.next = self.passes.val();
        self.echoing.d.next = (!self.busy.q.val() && self.echo.valid.val())
            || (self.echoing.q.val() && self.echo.data.val().flag);
        self.relaying.d.next =
            (!self.busy.q.val() && !self.echo.valid.val() && self.bypass.pop.valid.val())
                || (self.relaying.q.val() && self.bypass.pop.data.val().flag);
        self.sending.d.next = (self.open.val()
            && !self.passing.val().first
            && self.own.valid.val()
            && self.may_send.val())
            || (self.sending.q.val() && self.own.data.val().flag);

        self.held.d.next.data = self.passing.val().data;
        self.held.d.next.flag = self.passing.val().flag;
        self.queues.d.next = self.passing.val().valid && !self.passes.val();
        self.recent.d.next = (self.recent.q.val() << 1).replace_bit(0, self.queues.q.val());
        self.backlog.d.next =
            self.queues.q.val() || self.recent.q.val().any() || self.bypass.pop.valid.val();
        self.bypass.valid.next = self.queues.q.val();
        self.bypass.symbol.next = self.held.q.val();

        self.echo.ready.next = self.echoing.q.val();
        self.bypass.pop.ready.next = self.relaying.q.val();
        self.own.ready.next = self.sending.q.val();
        self.data.next = 0.into();
        if !self.busy.q.val() {
            self.data.next = bit_cast::<16, NODE>(self.hops.val()) << HOPS;
        }
        if self.echoing.q.val() {
            self.data.next = self.data.val() | self.echo.data.val().data;
        }
        if self.relaying.q.val() {
            self.data.next = self.data.val() | self.bypass.pop.data.val().data;
        }
        if self.passing_on.q.val() {
            self.data.next = self.data.val() | self.held.q.val().data;
        }
        if self.sending.q.val() {
            self.data.next = self.data.val() | self.own.data.val().data;
        }
        self.flag.next = (self.echoing.q.val() && self.echo.data.val().flag)
            || (self.relaying.q.val() && self.bypass.pop.data.val().flag)
            || (self.passing_on.q.val() && self.held.q.val().flag)
            || (self.sending.q.val() && self.own.data.val().flag);
        self.busy.d.next = self.flag.val()
            || (!self.busy.q.val()
                && (self.echo.valid.val()
                    || self.bypass.pop.valid.val()
                    || (!self.backlog.q.val()
                        && (self.passing.val().first
                            || (self.own.valid.val() && self.may_send.val())))));
        self.outgoing.d.next.data = self.data.val();
        self.outgoing.d.next.flag = self.flag.val();
        self.leaving.next = self.outgoing.q.val();

        self.flags.d.next = (self.flags.q.val() << 1).replace_bit(0, self.leaving.val().flag);
        self.an_idle_symbol_follows_each_packet.holds.next =
            self.flags.q.val() != 2 || !self.leaving.val().flag;
        self.sources.next = bits::<4>(0)
            .replace_bit(0, self.echoing.q.val())
            .replace_bit(1, self.relaying.q.val())
            .replace_bit(2, self.passing_on.q.val())
            .replace_bit(3, self.sending.q.val());
        self.a_packet_has_one_source.holds.next = !(self.sources.val() & (self.sources.val() - 1))
            .any()
            && (self.sources.val().any() || !self.leaving.val().flag);
        self.a_packet_has_no_gaps.holds.next = (!self.echoing.q.val() || self.echo.valid.val())
            && (!self.relaying.q.val() || self.bypass.pop.valid.val())
            && (!self.sending.q.val() || self.own.valid.val());
        self.a_packet_waits_in_the_bypass_fifo.holds.next =
            self.queues.q.val() && self.sending.q.val();
        self.a_packet_waits_for_an_echo.holds.next = self.queues.q.val() && self.echoing.q.val();
    }
}
