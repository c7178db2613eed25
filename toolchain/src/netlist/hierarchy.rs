//! The tree of instances.

use rustc_hash::FxHashMap;

use super::{Driver, Instance, Module, ModuleId, Netlist, Node, Signal, SignalId};

/// One instance in the whole design.
#[derive(Clone, Debug)]
pub struct Place {
    pub module: ModuleId,
    /// The place above, and this one's index among that module's instances.
    pub parent: Option<(usize, usize)>,
    pub children: Vec<usize>,
    pub(crate) first_atom: usize,
}

/// A signal of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignalRef {
    pub place: usize,
    pub signal: SignalId,
}

/// A netlist with all its instances listed, each before its children. The top is place 0.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub netlist: Netlist,
    pub places: Vec<Place>,
}

impl Hierarchy {
    pub fn new(netlist: Netlist) -> Self {
        let mut places: Vec<Place> = Vec::new();
        let mut pending = vec![(netlist.top_id(), None, 0)];
        while let Some((module, parent, first_atom)) = pending.pop() {
            let id = places.len();
            if let Some((above, _)) = parent {
                let above: &mut Place = &mut places[above];
                above.children.push(id);
            }
            places.push(Place {
                module,
                parent,
                children: Vec::new(),
                first_atom,
            });
            for (index, child) in netlist.modules[module].instances.iter().enumerate().rev() {
                pending.push((
                    child.module,
                    Some((id, index)),
                    first_atom + child.first_atom,
                ));
            }
        }
        Self { netlist, places }
    }

    pub fn module(&self, place: usize) -> &Module {
        &self.netlist.modules[self.places[place].module]
    }

    pub fn signal(&self, at: SignalRef) -> &Signal {
        &self.module(at.place).signals[at.signal]
    }

    /// The instance that `place` is, unless it is the top.
    pub fn instance(&self, place: usize) -> Option<&Instance> {
        let (above, index) = self.places[place].parent?;
        Some(&self.module(above).instances[index])
    }

    /// The exported names from the top module down to `place`, joined by dots.
    pub fn path(&self, place: usize) -> String {
        match (self.places[place].parent, self.instance(place)) {
            (Some((above, _)), Some(instance)) => format!("{}.{}", self.path(above), instance.name),
            _ => self.netlist.name().to_owned(),
        }
    }

    /// The signals of a place, without the wires that repeat its children's outputs.
    pub fn own_signals(&self, place: usize) -> impl Iterator<Item = (SignalRef, &Signal)> {
        (self.module(place).signals.iter().enumerate())
            .filter(|(_, signal)| !matches!(signal.driver, Driver::Instance { .. }))
            .map(move |(signal, details)| (SignalRef { place, signal }, details))
    }

    /// The signal that `at` is only a copy of, through ports and plain assignments, or itself.
    pub fn source(&self, mut at: SignalRef) -> SignalRef {
        while let Some(next) = self
            .copied(at)
            .filter(|next| self.signal(*next).ty == self.signal(at).ty)
        {
            at = next;
        }
        at
    }

    fn copied(&self, at: SignalRef) -> Option<SignalRef> {
        let (place, value) = match self.signal(at).driver {
            Driver::Logic(value) => (at.place, value),
            Driver::Parent => (
                self.places[at.place].parent?.0,
                self.instance(at.place)?.input(at.signal),
            ),
            Driver::Instance { instance, port } => {
                return Some(SignalRef {
                    place: self.places[at.place].children[instance],
                    signal: port,
                });
            }
            Driver::Register(_) | Driver::Memory(_) => return None,
        };
        match *self.module(place).exprs.node(value) {
            Node::Signal(signal) => Some(SignalRef { place, signal }),
            _ => None,
        }
    }

    /// The position of a signal among all the `rust_hdl` atoms of the design.
    pub(crate) fn atom(&self, at: SignalRef) -> usize {
        self.places[at.place].first_atom + self.signal(at).atom
    }

    /// The inverse of [`Self::atom`], over [`Self::own_signals`].
    pub(crate) fn signals_by_atom(&self) -> impl Fn(usize) -> Option<SignalRef> {
        let mut own = FxHashMap::default();
        for (id, module) in self.netlist.modules.iter().enumerate() {
            let signals = module.signals.iter().zip(0..);
            let signals = signals.filter(|(it, _)| !matches!(it.driver, Driver::Instance { .. }));
            own.extend(signals.map(|(details, signal)| ((id, details.atom), signal)));
        }
        move |atom| {
            let mut place = 0;
            loop {
                let here = &self.places[place];
                if let Some(&signal) = own.get(&(here.module, atom - here.first_atom)) {
                    return Some(SignalRef { place, signal });
                }
                let is_before = |&child: &usize| self.places[child].first_atom <= atom;
                place = here.children[here.children.partition_point(is_before).checked_sub(1)?];
            }
        }
    }
}
