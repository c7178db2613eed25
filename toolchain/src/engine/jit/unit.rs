//! The compiled units of a netlist.

use std::sync::Arc;

use super::compiler::Code;
use super::dispatch::{self, Gating};
use super::layout::Layout;
use super::program::{self, Program};
use super::work;
use crate::cache::{Cache, Key};
use crate::netlist::{ModuleId, Netlist, SignalId};
use crate::{Error, Result};

/// Room for all the corners of a family.
static UNITS: Cache<Unit, 256> = Cache::new();

pub struct Unit {
    pub program: Program,
    /// In this code, every group waits for its bit.
    pub code: Code,
}

/// For each module, its unit unless it is inlined.
#[derive(Default)]
pub struct Units(Vec<Option<Arc<Unit>>>);

impl std::ops::Index<ModuleId> for Units {
    type Output = Unit;

    fn index(&self, module: ModuleId) -> &Unit {
        self.0[module].as_ref().expect("the module is a unit")
    }
}

impl Units {
    /// Also gives the layout, and a key that stands for the whole design.
    pub fn of(netlist: &Netlist, tapped: &[Vec<SignalId>]) -> Result<(Self, Layout, Key)> {
        let mut layout = Layout::new(netlist);
        let (mut units, mut keys) = (Self::default(), Vec::<Key>::new());
        for (id, module) in netlist.modules.iter().enumerate() {
            let is_unit = layout.add(module);
            let children = module.instances.iter().map(|child| keys[child.module]);
            let is_top = id == netlist.top_id();
            let key = Key::of((
                module,
                &tapped[id],
                is_unit,
                is_top,
                Vec::from_iter(children),
            ));
            keys.push(key);
            let mut unit = None;
            if is_unit {
                let found = UNITS.get(key, || {
                    let work = work::gather(netlist, &layout, tapped, id);
                    let program = program::plan(work, &layout.modules[id], &units);
                    Layout::check_size(program.interface.frame_size)?;
                    let code = dispatch::unit(&program, &Gating::of_all(&program), &units)?;
                    Ok::<_, Error>(Unit { program, code })
                })?;
                layout.close(found.program.interface.frame_size);
                unit = Some(found);
            }
            units.0.push(unit);
        }
        Ok((units, layout, keys[netlist.top_id()]))
    }

    /// Children first, so the top is last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ModuleId, &Unit)> {
        let units = self.0.iter().enumerate();
        units.filter_map(|(id, unit)| Some((id, unit.as_deref()?)))
    }

    pub fn top_id(&self) -> ModuleId {
        self.0.len() - 1
    }
}
