use smart_default::SmartDefault;
use uncore_barrier::Command;
use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::BarrierOrder;
use crate::barrier_taps::COMMANDS;

/// Gives the PE's barrier registers a command from its processor, and waits for its effect.
///
/// - Latency: `done` comes 3 cycles after the command is taken.
/// - Reset: idle.
/// - Assumes: `value` holds from a cycle before `start` until `done`.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct BarrierAccess {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    /// The circuits, and above them the command's code.
    pub value: Signal<In, Bits<20>>,
    pub orders: StreamOut<BarrierOrder>,
    pub refuses: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    /// Goes with `done`: the code is a command's, and no circuit refused it.
    pub obeyed: Signal<Out, Bit>,
    #[default(COMMANDS.map(Constant::new).into())]
    commands: Vec<Constant<Command>>,
    command: DataReg<Command>,
    offers: Reg<Bit>,
    /// A one for the command, in each of the cycles after it was taken.
    age: Reg<Bits<3>>,
    accepted: DataReg<Bit>,
    code: Signal<Local, Bits<4>>,
    command_waits_for_the_port: Cover,
}

impl Logic for BarrierAccess {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, command, accepted);
        reg_setup!(self, offers, age);
        self.code.next = self.value.val().get_bits::<4>(16);
        self.command.d.next = Command::Idle;
        for i in 0..self.commands.len() {
            if self.code.val().index() == i + 1 {
                self.command.d.next = self.commands[i].val();
            }
        }
        self.offers.d.next = self.start.val() || (self.offers.q.val() && !self.orders.ready.val());
        self.orders.valid.next = self.offers.q.val();
        self.orders.data.next.command = self.command.q.val();
        self.orders.data.next.circuits = self.value.val().get_bits::<16>(0);
        self.age.d.next =
            (self.age.q.val() << 1).replace_bit(0, self.offers.q.val() && self.orders.ready.val());
        self.accepted.d.next = self.age.q.val().get_bit(1)
            && !self.refuses.val()
            && self.command.q.val() != Command::Idle;
        self.done.next = self.age.q.val().get_bit(2);
        self.obeyed.next = self.accepted.q.val();

        self.command_waits_for_the_port.holds.next =
            self.offers.q.val() && !self.orders.ready.val();
    }
}
