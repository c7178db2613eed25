//! From `rust_hdl` blocks to a netlist with the meaning of their Rust evaluation.
//!
//! `survey` walks the blocks and `shape` describes each. For each distinct shape, `statement`
//! and `expression` run its `update` function on symbols, `assemble` makes a module of the
//! result, and `loops` checks it.

mod assemble;
mod cell;
mod expression;
mod join;
mod loops;
mod naming;
mod operator;
mod resolve;
mod shape;
mod slots;
mod statement;
mod survey;
mod value;

use rust_hdl::prelude::Block;
use rustc_hash::FxHashMap;

use crate::netlist::{Module, ModuleId, Netlist, PropertyKind, Role, Type};
use crate::{Error, Result, verilog};

pub use join::{Part, join};
pub(crate) use naming::default_name;
pub(crate) use shape::literal;

/// Why a block is refused. The survey adds the instance.
type Refusal<T> = Result<T, String>;

/// By the addresses of some of a block's atoms, their positions in visiting order.
pub(crate) type Sought = FxHashMap<usize, Option<usize>>;

/// Elaborates `block` into a netlist whose top module is called `name`.
///
/// Refuses, naming the instance and the signal: combinational loops, latches, undriven and
/// doubly driven signals, second clocks, and syntax whose meaning is not certain.
pub fn elaborate<B: Block>(block: &B, name: &str) -> Result<Netlist> {
    elaborate_and_find(block, name, &mut Sought::default())
}

pub(crate) fn elaborate_and_find<B: Block>(
    block: &B,
    name: &str,
    sought: &mut Sought,
) -> Result<Netlist> {
    if !verilog::is_top_name(name) {
        return Err(Error::Name(name.to_owned()));
    }
    let mut modules = survey::modules(block, std::any::type_name::<B>(), name, sought)?;
    check_one_clock(modules.last().expect("the top is a module"), name)?;
    settle_assumptions(&mut modules);
    let mut netlist = Netlist { modules };
    netlist.drop_unused();
    naming::name_modules(&mut netlist, name);
    netlist.verify()?;
    Ok(netlist)
}

/// A clock can only be copied, so one clock input means one clock everywhere.
fn check_one_clock(top: &Module, name: &str) -> Result<()> {
    let mut clocks = top.ports().map(|(_, port)| port);
    let mut next = || clocks.find(|port| port.role == Role::Input && port.ty == Type::Clock);
    match (next(), next()) {
        (Some(first), Some(second)) => Err(Error::Refused {
            instance: name.to_owned(),
            reason: format!(
                "`{}` is a second clock beside `{}`; drive both from one input",
                second.source, first.source
            ),
        }),
        _ => Ok(()),
    }
}

/// Turns assumptions into assertions, except in the top and its blocks of rules.
fn settle_assumptions(modules: &mut Vec<Module>) {
    let mut top = modules.pop().expect("the top is a module");
    let written = modules.clone();
    for property in modules.iter_mut().flat_map(|module| &mut module.properties) {
        if property.kind == PropertyKind::Assume {
            property.kind = PropertyKind::Assert;
        }
    }
    let mut copies = vec![None; written.len()];
    keep_assumptions(&mut top, &written, &mut copies, modules);
    modules.push(top);
}

/// Points the instances without outputs at copies that still assume.
fn keep_assumptions(
    parent: &mut Module,
    written: &[Module],
    copies: &mut [Option<ModuleId>],
    modules: &mut Vec<Module>,
) {
    for instance in &mut parent.instances {
        let original = instance.module;
        if !instance.outputs.is_empty() || !assumes(&written[original], written) {
            continue;
        }
        if copies[original].is_none() {
            let mut copy = written[original].clone();
            keep_assumptions(&mut copy, written, copies, modules);
            copies[original] = Some(modules.len());
            modules.push(copy);
        }
        instance.module = copies[original].expect("the copy was just made");
    }
}

fn assumes(module: &Module, written: &[Module]) -> bool {
    (module.properties.iter()).any(|property| property.kind == PropertyKind::Assume)
        || (module.instances.iter()).any(|child| assumes(&written[child.module], written))
}
