//! AXI4-Lite, without `awprot` and `arprot`.

use uncore_cells::prelude::*;

pub const ADDRESS: usize = 30;

/// A subordinate's end of the bus, with `D` data bits and `S` strobes.
#[derive(LogicInterface, Default)]
pub struct AxiLite<const D: usize, const S: usize> {
    pub awvalid: Signal<In, Bit>,
    pub awready: Signal<Out, Bit>,
    pub awaddr: Signal<In, Bits<ADDRESS>>,
    pub wvalid: Signal<In, Bit>,
    pub wready: Signal<Out, Bit>,
    pub wdata: Signal<In, Bits<D>>,
    pub wstrb: Signal<In, Bits<S>>,
    pub bvalid: Signal<Out, Bit>,
    pub bready: Signal<In, Bit>,
    pub bresp: Signal<Out, Bits<2>>,
    pub arvalid: Signal<In, Bit>,
    pub arready: Signal<Out, Bit>,
    pub araddr: Signal<In, Bits<ADDRESS>>,
    pub rvalid: Signal<Out, Bit>,
    pub rready: Signal<In, Bit>,
    pub rdata: Signal<Out, Bits<D>>,
    pub rresp: Signal<Out, Bits<2>>,
}

/// Tells whether a channel keeps its offer until it is taken. It leaves the judgement to its
/// owner, since only a top block may assume.
#[derive(LogicBlock, Contract, Default)]
pub struct Channel<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub payload: Signal<In, Bits<N>>,
    pub steady: Signal<Out, Bit>,
    waits: Reg<Bit>,
    last: DataReg<Bits<N>>,
}

impl<const N: usize> Logic for Channel<N> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, waits);
        data_setup!(self, last);
        self.waits.d.next = self.valid.val() && !self.ready.val();
        self.last.d.next = self.payload.val();
        self.steady.next =
            !self.waits.q.val() || (self.valid.val() && self.payload.val() == self.last.q.val());
    }
}
