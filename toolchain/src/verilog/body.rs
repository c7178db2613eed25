//! Writes what a module does: assignments, registers, memories, instances and properties.

use super::expression::{Printer, number};
use super::sections::Lines;
use super::temporaries::Wire;
use crate::netlist::{
    Driver, ExprId, Instance, Memory, Module, Netlist, Node, PropertyKind, Register, SignalId,
    Synthesized,
};

pub struct Body<'a> {
    pub printer: Printer<'a>,
    pub lines: Lines,
}

impl Body<'_> {
    pub fn write(&mut self, netlist: &Netlist, marks: &Synthesized, all: &[Synthesized]) {
        let module = self.printer.module;
        for (id, wire) in self.printer.wires.clone().into_iter().enumerate() {
            if let Some(Wire::Temporary(name)) = wire {
                self.printer.formal = !marks.exprs[id];
                self.assign(&name, id, true);
            }
        }
        for (id, signal) in module.signals.iter().enumerate() {
            if let Driver::Logic(value) = signal.driver {
                self.printer.formal = !marks.signals[id];
                let defines = match self.printer.wires[value] {
                    Some(Wire::Signal(holder)) => holder == id,
                    Some(Wire::Temporary(_)) => false,
                    None => true,
                };
                self.assign(&signal.name, value, defines);
            }
        }
        for (id, signal) in module.signals.iter().enumerate() {
            self.printer.formal = !marks.signals[id];
            match &signal.driver {
                Driver::Register(register) => self.register(id, register),
                Driver::Memory(index) => self.memory(&module.memories[*index]),
                _ => {}
            }
        }
        for (instance, kept) in module.instances.iter().zip(&marks.instances) {
            let child = instance.module;
            // Behind the guard, the child has all its ports.
            let ports = (*kept && all[child].module).then_some(&all[child].signals[..]);
            self.printer.formal = !kept;
            self.instance(instance, &netlist.modules[child], ports);
        }
        self.printer.formal = marks.module;
        self.properties();
    }

    fn line(&mut self, depth: usize, code: &str) {
        self.lines.push(self.printer.formal, depth, code);
    }

    fn gap(&mut self) {
        self.lines.gap(self.printer.formal);
    }

    /// `defines` is false if `value` has another wire, which this one only copies.
    fn assign(&mut self, name: &str, value: ExprId, defines: bool) {
        let printer = &mut self.printer;
        let mut choice = defines.then(|| printer.module.exprs.node(value).clone());
        let mut arms = Vec::new();
        let mut last = value;
        while let Some(Node::Mux(test, a, b)) = choice {
            arms.push(format!(
                "{} ? {} :",
                printer.operand(test),
                printer.operand(a)
            ));
            (choice, last) = (printer.inline(b).cloned(), b);
        }
        let last = if defines && last == value {
            printer.definition(last)
        } else {
            printer.value(last)
        };
        if arms.len() < 2 {
            arms.push(last);
            return self.line(1, &format!("assign {name} = {};", arms.join(" ")));
        }
        self.line(1, &format!("assign {name} ="));
        arms.iter().for_each(|arm| self.line(2, arm));
        self.line(2, &format!("{last};"));
    }

    fn on_edge(&mut self, clock: ExprId) {
        let clock = self.printer.value(clock);
        self.line(1, &format!("always @(posedge {clock}) begin"));
    }

    fn register(&mut self, id: SignalId, register: &Register) {
        let signal = &self.printer.module.signals[id];
        self.gap();
        if let Some(value) = &register.initial {
            self.line(
                1,
                &format!(
                    "initial {} = {};",
                    signal.name,
                    number(value, signal.width())
                ),
            );
        }
        self.on_edge(register.clock);
        self.update(id, register.next, 2, "");
        self.line(1, "end");
    }

    /// Writes `register <= next` with its choices as `if`s, and nothing where it holds.
    fn update(&mut self, register: SignalId, next: ExprId, depth: usize, prefix: &str) {
        let module = self.printer.module;
        let name = &module.signals[register].name;
        let holds = |id| *module.exprs.node(id) == Node::Signal(register);
        let Some(&Node::Mux(test, a, b)) = self.printer.inline(next) else {
            let value = self.printer.value(next);
            return self.line(depth, &format!("{prefix}{name} <= {value};"));
        };
        let (test, taken, rest) = match holds(a) {
            true => (self.printer.negation(test), b, a),
            false => (self.printer.value(test), a, b),
        };
        let head = format!("{prefix}if ({test}) ");
        if let Some(Node::Mux(..)) = self.printer.inline(taken) {
            self.line(depth, &format!("{head}begin"));
            self.update(register, taken, depth + 1, "");
            self.line(depth, "end");
        } else {
            self.update(register, taken, depth, &head);
        }
        if !holds(rest) {
            self.update(register, rest, depth, "else ");
        }
    }

    fn memory(&mut self, memory: &Memory) {
        let (name, data) = (&memory.name, &self.printer.module.signals[memory.read_data]);
        self.gap();
        if let Some(contents) = &memory.initial {
            let [block, word] = ["contents", "word"]
                .map(|part| self.printer.names.claim(&format!("{name}_{part}")));
            let (zero, words) = (
                number(&0_u8.into(), data.width()),
                1_u64 << memory.address_bits,
            );
            self.line(1, &format!("initial begin : {block}"));
            self.line(2, &format!("integer {word};"));
            self.line(2, &format!("{} = {zero};", data.name));
            self.line(
                2,
                &format!("for ({word} = 0; {word} < {words}; {word} = {word} + 1)"),
            );
            self.line(3, &format!("{name}[{word}] = {zero};"));
            for (address, value) in contents {
                self.line(
                    2,
                    &format!("{name}[{address}] = {};", number(value, data.width())),
                );
            }
            self.line(1, "end");
        }
        self.on_edge(memory.clock);
        let [_, read, from, write, to, value] = memory.inputs().map(|id| self.printer.value(id));
        self.line(2, &format!("if ({write}) {name}[{to}] <= {value};"));
        self.line(2, &format!("if ({read}) {} <= {name}[{from}];", data.name));
        self.line(1, "end");
    }

    /// `ports` marks the child's ports that exist without `FORMAL`, if that matters here.
    fn instance(&mut self, instance: &Instance, child: &Module, ports: Option<&[bool]>) {
        let formal = self.printer.formal;
        let guarded = |port: SignalId| ports.is_some_and(|kept| !kept[port]);
        let mut connections: Vec<(SignalId, String)> = Vec::new();
        for &(port, value) in &instance.inputs {
            self.printer.formal = formal || guarded(port);
            connections.push((port, self.printer.value(value)));
        }
        self.printer.formal = formal;
        let signals = &self.printer.module.signals;
        connections.extend(
            instance
                .outputs
                .iter()
                .map(|&(port, wire)| (port, signals[wire].name.clone())),
        );
        connections.sort();
        let last = connections
            .iter()
            .map(|(port, _)| *port)
            .rfind(|port| !guarded(*port));

        let mut list = Lines::default();
        for (port, value) in connections {
            let code = format!(".{}({value})", child.signals[port].name);
            match guarded(port) {
                true => list.push(true, 2, &format!(", {code}")),
                false if Some(port) == last => list.push(false, 2, &code),
                false => list.push(false, 2, &format!("{code},")),
            }
        }
        self.gap();
        self.line(1, &format!("{} {} (", child.name, instance.name));
        self.lines.append(formal, &list.joined());
        self.line(1, ");");
    }

    fn properties(&mut self) {
        let module = self.printer.module;
        if module.properties.is_empty() {
            return;
        }
        let mut read =
            |signal: SignalId| self.printer.bits(module.signals[signal].name.clone(), 0, 1);
        let guard = module
            .reset
            .map_or(String::new(), |reset| format!(" if (!{})", read(reset)));
        let checks: Vec<String> = (module.properties.iter())
            .map(|property| {
                let keyword = match property.kind {
                    PropertyKind::Assert => "assert",
                    PropertyKind::Assume => "assume",
                    PropertyKind::Cover => "cover",
                };
                format!("{}: {keyword} ({});", property.name, read(property.holds))
            })
            .collect();
        let event = module
            .clock()
            .map_or("*".to_owned(), |clock| format!("(posedge {})", read(clock)));
        self.gap();
        self.line(1, &format!("always @{event}{guard} begin"));
        checks.iter().for_each(|check| self.line(2, check));
        self.line(1, "end");
    }
}
