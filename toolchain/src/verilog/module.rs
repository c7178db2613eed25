//! Writes one module: header, ports, declarations, logic, instances and properties.

use super::Identifiers;
use super::body::Body;
use super::expression::{Printer, number};
use super::sections::{Lines, comment, guarded, range};
use super::temporaries::{self, Wire};
use crate::netlist::{Driver, Module, ModuleId, Netlist, Role, Synthesized, ones};

/// A table among the parameters is cut after this many characters.
const LONGEST_PARAMETER: usize = 80;

pub fn write(netlist: &Netlist, id: ModuleId, synthesized: &[Synthesized]) -> String {
    let module = &netlist.modules[id];
    let marks = visible(module, &synthesized[id], synthesized);
    let mut names = Identifiers::default();
    (module.signals.iter().map(|signal| &signal.name))
        .chain(module.instances.iter().map(|instance| &instance.name))
        .chain(module.memories.iter().map(|memory| &memory.name))
        .chain(module.properties.iter().map(|property| &property.name))
        .for_each(|name| drop(names.claim(name)));
    let printer = Printer {
        module,
        wires: temporaries::choose(module, &marks, &mut names),
        names,
        formal: false,
        constants: Default::default(),
        read: Default::default(),
    };
    let mut body = Body {
        printer,
        lines: Lines::default(),
    };
    body.write(netlist, &marks, synthesized);

    let declarations = declarations(&body.printer, &marks);
    let ports = ports(&body.printer, &marks);
    // Formal wires come before all logic, since instances of hardware may drive them.
    let paragraphs = [declarations, body.lines]
        .into_iter()
        .flat_map(Lines::paragraphs);
    let mut text = header(module) + &ports;
    text += &paragraphs.collect::<Vec<_>>().join("\n");
    text += "endmodule\n";
    if synthesized[id].module {
        text
    } else {
        guarded(&text)
    }
}

/// What stands outside the module's `` `ifdef FORMAL `` part.
fn visible(module: &Module, own: &Synthesized, all: &[Synthesized]) -> Synthesized {
    let mut marks = own.clone();
    if !own.module {
        // The guard goes around the whole module.
        for list in [&mut marks.signals, &mut marks.exprs, &mut marks.instances] {
            list.fill(true);
        }
    }
    // An output that another instance of the child needs must be connected here too.
    for (instance, _) in module
        .instances
        .iter()
        .zip(&own.instances)
        .filter(|(_, kept)| **kept)
    {
        for &(port, wire) in &instance.outputs {
            marks.signals[wire] |= all[instance.module].signals[port];
        }
    }
    marks
}

fn header(module: &Module) -> String {
    let mut text = if module.doc.is_empty() {
        module.block.clone() + "\n"
    } else {
        module.doc.clone()
    };
    if !module.parameters.is_empty() {
        let settings = module.parameters.iter().map(|(name, value)| {
            match value.chars().nth(LONGEST_PARAMETER) {
                Some(_) => format!("{name} = {value:.LONGEST_PARAMETER$}..."),
                None => format!("{name} = {value}"),
            }
        });
        text += &format!(
            "\nParameters: {}\n",
            settings.collect::<Vec<_>>().join(", ")
        );
    }
    comment(&text)
}

/// Why not all of a name's bits are read, if so.
fn unread(printer: &Printer, name: &str, width: usize, formal: bool) -> Option<&'static str> {
    let read = printer.read.get(name).cloned().unwrap_or_default();
    match &read[usize::from(formal)] {
        mask if *mask == ones(width) => None,
        mask if mask.bits() > 0 => Some("Only some of its bits are needed here."),
        _ if read[1].bits() > 0 => Some("Only properties read it here."),
        _ => Some("Nothing needs it here."),
    }
}

fn ports(printer: &Printer, marks: &Synthesized) -> String {
    let module = printer.module;
    let last = module
        .ports()
        .filter(|(id, _)| marks.signals[*id])
        .last()
        .map(|(id, _)| id);
    let mut lines = Lines::default();
    for (id, port) in module.ports() {
        let formal = !marks.signals[id];
        let (direction, unread) = match port.role {
            Role::Input => ("input ", unread(printer, &port.name, port.width(), formal)),
            _ => ("output", None),
        };
        let (before, after) = match formal {
            true => (", ", ""),
            false => ("", if Some(id) == last { "" } else { "," }),
        };
        let code = format!(
            "{before}{direction} wire {}{}{after}",
            range(port.width()),
            port.name
        );
        lines.declare(formal, &code, unread);
    }
    format!("module {} (\n{});\n", module.name, lines.joined())
}

fn declarations(printer: &Printer, marks: &Synthesized) -> Lines {
    let module = printer.module;
    let mut lines = Lines::default();
    let mut constants: Vec<_> = printer.constants.iter().collect();
    constants
        .sort_by_key(|((label, _, value), _)| (label.rsplit_once("::").map(|(ty, _)| ty), value));
    for ((_, width, value), (name, formal)) in constants {
        let (range, value) = (format!("[{}:0]", width - 1), number(value, *width));
        lines.push(*formal, 1, &format!("localparam {range} {name} = {value};"));
    }
    lines.gap(false);
    lines.gap(true);
    let mut declare = |kind: &str, name: &str, width: usize, formal: bool| {
        let code = format!("{kind} {}{name};", range(width));
        lines.declare(formal, &code, unread(printer, name, width, formal));
    };
    for (id, signal) in module.signals.iter().enumerate() {
        let is_state = matches!(signal.driver, Driver::Register(_) | Driver::Memory(_));
        if signal.role == Role::Internal {
            let kind = if is_state { "reg " } else { "wire" };
            declare(kind, &signal.name, signal.width(), !marks.signals[id]);
        }
    }
    for (id, wire) in printer.wires.iter().enumerate() {
        if let Some(Wire::Temporary(name)) = wire {
            declare("wire", name, module.exprs.width(id), !marks.exprs[id]);
        }
    }
    for memory in &module.memories {
        let (width, last) = (
            module.signals[memory.read_data].width(),
            (1_u64 << memory.address_bits) - 1,
        );
        let hint = if memory.may_collide {
            ""
        } else {
            "(* no_rw_check *) "
        };
        let code = format!("{hint}reg  {}{} [0:{last}];", range(width), memory.name);
        lines.declare(!marks.signals[memory.read_data], &code, None);
    }
    lines
}
