use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::{ENTRY_BITS, RoutingTag};

use crate::{Head, NodeNumber};

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Resolving {
    Idle,
    Translating,
    Asking,
    Looking,
    Resolved,
}

/// Finds the routing tag for a head, which waits at the input until the sender takes it.
///
/// A virtual number goes through the translator first. The head is refused if that fails, if
/// the table has no sound entry, or if the node is not one of the first `nodes`.
///
/// - Latency: 3 cycles, and 5 more for a virtual number.
/// - Reset: idle.
/// - Assumes: the table answers 3 cycles after `look_up` with `granted`.
#[derive(LogicBlock, Contract, Default)]
pub struct Resolver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub heads: StreamIn<Head>,
    pub resolved: StreamOut<Head>,
    pub tag: Signal<Out, RoutingTag>,
    pub refused: Signal<Out, Bit>,
    pub translate: Signal<Out, Bit>,
    pub translated: Signal<In, Bit>,
    pub outside: Signal<In, Bit>,
    pub logical_node: Signal<In, NodeNumber>,
    pub look_up: Signal<Out, Bit>,
    pub node: Signal<Out, Bits<ENTRY_BITS>>,
    pub granted: Signal<In, Bit>,
    pub found: Signal<In, Bit>,
    pub found_tag: Signal<In, RoutingTag>,
    state: Reg<Resolving>,
    in_table: Reg<Bits<3>>,
    logical: DataReg<NodeNumber>,
    kept_tag: DataReg<RoutingTag>,
    barred: DataReg<Bit>,
    due: Signal<Local, Bit>,
    _nodes: usize,
}

impl Resolver {
    pub fn new(nodes: usize) -> Self {
        Self {
            _nodes: nodes,
            ..Self::default()
        }
    }
}

impl Logic for Resolver {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, state, in_table);
        data_setup!(self, logical, kept_tag, barred);
        self.translate.next = false;
        self.look_up.next = self.state.q.val() == Resolving::Asking;
        self.node.next = self.logical.q.val();
        if self.state.q.val() == Resolving::Idle {
            self.node.next = self.heads.data.val().node;
            self.logical.d.next = self.heads.data.val().node;
            self.translate.next = self.heads.valid.val() && self.heads.data.val().is_virtual;
            self.look_up.next = self.heads.valid.val() && !self.heads.data.val().is_virtual;
        }
        if self.translate.val() {
            self.state.d.next = Resolving::Translating;
        }
        if self.translated.val() {
            self.logical.d.next = self.logical_node.val();
            self.state.d.next = Resolving::Asking;
        }
        if self.outside.val() {
            self.barred.d.next = true;
            self.state.d.next = Resolving::Resolved;
        }
        if self.look_up.val() {
            self.state.d.next = Resolving::Asking;
            if self.granted.val() {
                self.state.d.next = Resolving::Looking;
            }
        }
        self.in_table.d.next =
            (self.in_table.q.val() << 1).replace_bit(0, self.look_up.val() && self.granted.val());
        if self.in_table.q.val().get_bit(0) {
            self.barred.d.next = self.logical.q.val().index() >= self._nodes;
        }

        self.due.next = self.in_table.q.val().get_bit(2);
        self.tag.next = self.kept_tag.q.val();
        self.refused.next = self.barred.q.val();
        if self.due.val() {
            self.tag.next = self.found_tag.val();
            self.refused.next = self.barred.q.val() || !self.found.val();
            self.kept_tag.d.next = self.tag.val();
            self.barred.d.next = self.refused.val();
            self.state.d.next = Resolving::Resolved;
        }
        self.resolved.valid.next = self.due.val() || self.state.q.val() == Resolving::Resolved;
        self.resolved.data.next = self.heads.data.val();
        self.resolved.data.next.node = self.logical.q.val();
        self.resolved.data.next.is_virtual = false;
        self.heads.ready.next = self.resolved.valid.val() && self.resolved.ready.val();
        if self.heads.ready.val() {
            self.state.d.next = Resolving::Idle;
        }
    }
}
