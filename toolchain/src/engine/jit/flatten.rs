//! Follows logic through the hierarchy below a unit, down to registers and the unit's inputs.

use rustc_hash::FxHashMap;

use super::layout::{Cell, Layout};
use super::narrow;
use crate::netlist::walk::{self, Step};
use crate::netlist::{Driver, ExprId, Exprs, Hierarchy, ModuleId, Netlist, Node, SignalId, Type};

/// Where an instance's parts lie, from the start of the unit being compiled.
#[derive(Clone, Copy)]
pub struct Site {
    pub module: ModuleId,
    state: usize,
    /// The distance from a register to its next value.
    pub next: usize,
    extras: usize,
    /// The start of its frame, if it is a unit.
    pub frame: Option<usize>,
}

impl Site {
    /// That of each place, from the start of the top's frame.
    pub fn of_all(design: &Hierarchy, layout: &Layout) -> Vec<Self> {
        let mut sites: Vec<Self> = Vec::with_capacity(design.places.len());
        for place in &design.places {
            sites.push(match place.parent {
                Some((above, index)) => sites[above].child(&design.netlist, layout, index),
                None => Self::root(layout, place.module),
            });
        }
        sites
    }

    fn root(layout: &Layout, module: ModuleId) -> Self {
        Self::unit(layout, module, 0)
    }

    fn unit(layout: &Layout, module: ModuleId, frame: usize) -> Self {
        Self {
            module,
            state: frame,
            next: layout.modules[module].state_size(),
            extras: frame + layout.modules[module].extra_bytes().start,
            frame: Some(frame),
        }
    }

    fn child(self, netlist: &Netlist, layout: &Layout, instance: usize) -> Self {
        let module = netlist.modules[self.module].instances[instance].module;
        let (state, extras) = layout.modules[self.module].instances[instance];
        if layout.modules[module].is_unit {
            return Self::unit(layout, module, self.extras + extras);
        }
        Self {
            module,
            state: self.state + state,
            next: self.next,
            extras: self.extras + extras,
            frame: None,
        }
    }

    pub fn register(self, layout: &Layout, signal: SignalId, width: usize) -> Cell {
        Cell::new(
            self.state + layout.modules[self.module].signals[signal],
            width,
        )
    }

    /// The pointer to a memory's words.
    pub fn memory(self, layout: &Layout, index: usize) -> Cell {
        Cell::new(
            self.extras + layout.modules[self.module].memories + 8 * index,
            64,
        )
    }

    pub fn property_flag(self, layout: &Layout, index: usize) -> usize {
        self.extras + layout.modules[self.module].properties + index
    }
}

/// An index into the instances that have been reached. The unit itself is 0.
pub type Scope = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Signal(Scope, SignalId),
    Expr(Scope, ExprId),
}

/// Logic whose operators are at most 64 bits wide, and whose signals are offsets in a frame.
pub struct Flat<'a> {
    pub exprs: Exprs,
    /// The instance that holds each value that is read, by its offset.
    pub holders: FxHashMap<usize, Scope>,
    scopes: Scopes<'a>,
    done: FxHashMap<Point, ExprId>,
}

struct Scopes<'a> {
    netlist: &'a Netlist,
    layout: &'a Layout,
    /// Each one's site, and its parent and index there.
    reached: Vec<(Site, Option<(Scope, usize)>)>,
    children: FxHashMap<(Scope, usize), Scope>,
}

impl Scopes<'_> {
    fn child(&mut self, parent: Scope, instance: usize) -> Scope {
        *self.children.entry((parent, instance)).or_insert_with(|| {
            let site = self.reached[parent]
                .0
                .child(self.netlist, self.layout, instance);
            self.reached.push((site, Some((parent, instance))));
            self.reached.len() - 1
        })
    }
}

impl<'a> Flat<'a> {
    pub fn new(netlist: &'a Netlist, layout: &'a Layout, unit: ModuleId) -> Self {
        Self {
            exprs: Exprs::default(),
            holders: FxHashMap::default(),
            scopes: Scopes {
                netlist,
                layout,
                reached: vec![(Site::root(layout, unit), None)],
                children: FxHashMap::default(),
            },
            done: FxHashMap::default(),
        }
    }

    pub fn site(&self, scope: Scope) -> Site {
        self.scopes.reached[scope].0
    }

    pub fn child(&mut self, parent: Scope, instance: usize) -> Scope {
        self.scopes.child(parent, instance)
    }

    /// The scope of a place, if the unit is the top.
    pub fn scope_of(&mut self, design: &Hierarchy, place: usize) -> Scope {
        design.places[place].parent.map_or(0, |(above, instance)| {
            let parent = self.scope_of(design, above);
            self.child(parent, instance)
        })
    }

    pub fn signal(&mut self, scope: Scope, signal: SignalId) -> ExprId {
        self.follow(Point::Signal(scope, signal))
    }

    pub fn expr(&mut self, scope: Scope, expr: ExprId) -> ExprId {
        self.follow(Point::Expr(scope, expr))
    }

    fn follow(&mut self, root: Point) -> ExprId {
        let Self {
            exprs,
            holders,
            scopes,
            done,
        } = self;
        let step = |point: Point, done: &FxHashMap<Point, ExprId>| {
            let (Point::Signal(scope, _) | Point::Expr(scope, _)) = point;
            let (netlist, layout, (site, parent)) =
                (scopes.netlist, scopes.layout, scopes.reached[scope]);
            let module = &netlist.modules[site.module];
            let same_as = match point {
                Point::Expr(_, id) => match module.exprs.node(id) {
                    Node::Signal(signal) => Point::Signal(scope, *signal),
                    node => {
                        let operands = node.operands().map(|operand| Point::Expr(scope, operand));
                        return walk::missing(done, operands).unwrap_or_else(|| {
                            let node = node.map(|operand| done[&Point::Expr(scope, operand)]);
                            Step::Done(narrow::add(exprs, node, module.exprs.width(id)))
                        });
                    }
                },
                Point::Signal(_, id) => {
                    let signal = &module.signals[id];
                    match (&signal.driver, parent) {
                        // Values are read between edges, with the clock low.
                        _ if signal.ty == Type::Clock => return Step::Done(exprs.zero(1)),
                        (Driver::Logic(value), _) => Point::Expr(scope, *value),
                        (Driver::Instance { instance, port }, _) => {
                            Point::Signal(scopes.child(scope, *instance), *port)
                        }
                        (Driver::Parent, Some((above, index))) => {
                            let holder = &netlist.modules[scopes.reached[above].0.module];
                            Point::Expr(above, holder.instances[index].input(id))
                        }
                        (Driver::Parent, None) => {
                            let cell = layout.modules[site.module].input(id, signal.width());
                            return Step::Done(load(exprs, holders, scope, cell));
                        }
                        (Driver::Register(_) | Driver::Memory(_), _) => {
                            return Step::Done(load(
                                exprs,
                                holders,
                                scope,
                                site.register(layout, id, signal.width()),
                            ));
                        }
                    }
                }
            };
            done.get(&same_as)
                .map_or_else(|| Step::Needs(vec![same_as]), |id| Step::Done(*id))
        };
        walk::evaluate(root, done, step).unwrap_or_else(|_| unreachable!("loops are refused"));
        done[&root]
    }
}

fn load(
    exprs: &mut Exprs,
    holders: &mut FxHashMap<usize, Scope>,
    scope: Scope,
    cell: Cell,
) -> ExprId {
    holders.extend(cell.words().map(|word| (word.offset, scope)));
    let words: Vec<ExprId> = cell
        .words()
        .map(|word| exprs.signal(word.offset, word.width))
        .collect();
    exprs.concat(words)
}
