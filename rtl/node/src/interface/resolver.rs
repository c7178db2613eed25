use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::RoutingTag;

use crate::{Head, NodeNumber};

/// Finds the routing tag for a head, which waits at the input until the sender takes it.
///
/// A virtual number goes through the translator first. The head is refused if that fails, if
/// the table has no sound entry, or if the node is not one of the first `nodes`.
///
/// - Latency: 3 cycles, and 5 more for a virtual number.
/// - Reset: idle.
/// - Assumes: the table answers 3 cycles after `look_up` with `granted`, and `resolved.ready`
///   rises only for a head that was on offer in the last cycle.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Resolver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub heads: StreamIn<Head>,
    pub resolved: StreamOut<Head>,
    pub tag: Signal<Out, RoutingTag>,
    pub refused: Signal<Out, Bit>,
    /// `refused`, from a register, for the cycle of `heads.ready`.
    pub was_refused: Signal<Out, Bit>,
    pub translate: Signal<Out, Bit>,
    pub translated: Signal<In, Bit>,
    pub outside: Signal<In, Bit>,
    pub logical_node: Signal<In, NodeNumber>,
    pub look_up: Signal<Out, Bit>,
    pub node: Signal<Out, NodeNumber>,
    pub granted: Signal<In, Bit>,
    pub found: Signal<In, Bit>,
    pub found_tag: Signal<In, RoutingTag>,
    #[default(Reg::new(true))]
    idle: Reg<Bit>,
    asking: Reg<Bit>,
    in_table: Reg<Bits<3>>,
    has_answer: Reg<Bit>,
    logical: DataReg<NodeNumber>,
    kept_tag: DataReg<RoutingTag>,
    barred: DataReg<Bit>,
    starts: Signal<Local, Bit>,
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
        reg_setup!(self, idle, asking, in_table, has_answer);
        data_setup!(self, logical, kept_tag, barred);
        self.starts.next = self.idle.q.val() && self.heads.valid.val();
        self.idle.d.next =
            self.resolved.ready.val() || (self.idle.q.val() && !self.heads.valid.val());
        self.translate.next = self.starts.val() && self.heads.data.val().is_virtual;
        self.look_up.next =
            self.asking.q.val() || (self.starts.val() && !self.heads.data.val().is_virtual);
        self.node.next = self.logical.q.val();
        if self.idle.q.val() {
            self.node.next = self.heads.data.val().node;
            self.logical.d.next = self.heads.data.val().node;
        } else if self.translated.val() {
            self.logical.d.next = self.logical_node.val();
        }
        self.asking.d.next = self.translated.val() || (self.look_up.val() && !self.granted.val());
        self.in_table.d.next =
            (self.in_table.q.val() << 1).replace_bit(0, self.look_up.val() && self.granted.val());

        self.due.next = self.in_table.q.val().get_bit(2);
        self.tag.next = self.kept_tag.q.val();
        if self.due.val() {
            self.tag.next = self.found_tag.val();
        }
        self.kept_tag.d.next = self.tag.val();
        self.refused.next = self.barred.q.val() || (self.due.val() && !self.found.val());
        self.barred.d.next = self.refused.val() || self.outside.val();
        if self.in_table.q.val().get_bit(0) {
            self.barred.d.next = self.logical.q.val().index() >= self._nodes;
        }
        self.was_refused.next = self.barred.q.val();
        self.resolved.valid.next = self.due.val() || self.has_answer.q.val();
        self.has_answer.d.next =
            self.outside.val() || (self.resolved.valid.val() && !self.resolved.ready.val());
        self.resolved.data.next = self.heads.data.val();
        self.resolved.data.next.node = self.logical.q.val();
        self.resolved.data.next.is_virtual = false;
        self.heads.ready.next = self.resolved.ready.val();
    }
}
