//! Puts elaborated designs under one new top module, joined by the names of their nets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{naming, settle_assumptions};
use crate::netlist::{Driver, Instance, Module, Netlist, Role, Signal, SignalId};
use crate::{Error, Result, verilog};

/// One instance under the new top.
pub struct Part {
    pub name: String,
    /// Its place in the list of designs.
    pub design: usize,
    /// The net on each port, in their order. An input on none is zero.
    pub nets: Vec<Option<String>>,
}

/// A netlist for export, whose top is `name`. A net that has a driver and a reader stays inside,
/// and any other becomes a port. A net has one driver at most.
pub fn join(name: &str, doc: &str, designs: &[Netlist], parts: &[Part]) -> Result<Netlist> {
    if !verilog::is_top_name(name) {
        return Err(Error::Name(name.to_owned()));
    }
    let (mut modules, mut tops) = (Vec::new(), Vec::new());
    for design in designs {
        let first = modules.len();
        tops.push(first + design.top_id());
        modules.extend(design.modules.iter().cloned());
        let instances = modules[first..].iter_mut().flat_map(|it| &mut it.instances);
        instances.for_each(|instance| instance.module += first);
    }
    let mut top = Top::default();
    let pins = |part: &'_ Part| designs[part.design].top().ports().zip(part.nets.clone());
    let inputs = (parts.iter().flat_map(pins)).filter(|((_, port), _)| port.role == Role::Input);
    let read: FxHashSet<String> = inputs.filter_map(|(_, net)| net).collect();
    for (instance, part) in parts.iter().enumerate() {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for ((port, like), net) in pins(part) {
            if like.role == Role::Input {
                let value = match net.map(|net| top.net(&net, like)) {
                    Some(net) => top.module.exprs.signal(net, like.width()),
                    None => top.module.exprs.zero(like.width()),
                };
                inputs.push((port, value));
            } else {
                let leaves = net.as_ref().is_some_and(|net| !read.contains(net));
                let net = net.unwrap_or_else(|| format!("{}_{}", part.name, like.name));
                let net = top.net(&net, like);
                let signal = &mut top.module.signals[net];
                signal.role = if leaves { Role::Output } else { Role::Internal };
                signal.driver = Driver::Instance { instance, port };
                outputs.push((port, net));
            }
        }
        top.module.instances.push(Instance {
            name: part.name.clone(),
            source: part.name.clone(),
            module: tops[part.design],
            inputs,
            outputs,
            first_atom: 0,
        });
    }
    modules.push(Module {
        doc: doc.to_owned(),
        reset: top.nets.get("reset").copied(),
        ..top.module
    });
    settle_assumptions(&mut modules);
    let mut netlist = Netlist { modules };
    naming::name_modules(&mut netlist, name);
    netlist.verify()?;
    Ok(netlist)
}

#[derive(Default)]
struct Top {
    module: Module,
    nets: FxHashMap<String, SignalId>,
}

impl Top {
    /// The signal called `name`, which is an input until something drives it.
    fn net(&mut self, name: &str, like: &Signal) -> SignalId {
        *self.nets.entry(name.to_owned()).or_insert_with(|| {
            self.module.signals.push(Signal {
                name: name.to_owned(),
                source: name.to_owned(),
                role: Role::Input,
                driver: Driver::Parent,
                follows: Default::default(),
                ..like.clone()
            });
            self.module.signals.len() - 1
        })
    }
}
