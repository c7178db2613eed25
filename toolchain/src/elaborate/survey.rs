//! Walks the blocks, and makes a module for each distinct one as its scope ends.

use rust_hdl::prelude::{Atom, Block, Probe, Verilog};
use rustc_hash::FxHashMap;
use uncore_cells::origin::{self, Origin};

use super::cell::Cell;
use super::naming::source_name;
use super::shape::{Child, ChildKind, Shape, Types, Wire};
use super::{Refusal, Sought, assemble, loops};
use crate::cache::{Cache, Key};
use crate::netlist::{Module, ModuleId};
use crate::{Error, Result};

const UNCHECKED: &str = "this block uses `rust_hdl`'s own `#[hdl_gen]`, which drops some syntax \
    silently; import Uncore's prelude instead of `rust_hdl`'s";
const NO_TREE: &str = "this block has no syntax tree; write its `update` function under \
    `#[hdl_gen]`, without hand-written Verilog";

static MODULES: Cache<Module, 4096> = Cache::new();
/// A larger module is not worth the memory of a copy.
const MOST_CHILDREN_KEPT: usize = 1000;

/// The distinct modules, children first. Fills in `sought`.
pub fn modules(
    block: &dyn Block,
    type_name: &'static str,
    name: &str,
    sought: &mut Sought,
) -> Result<Vec<Module>> {
    let mut survey = Survey {
        top_type: type_name,
        sought: std::mem::take(sought),
        ..Survey::default()
    };
    block.accept(name, &mut survey);
    *sought = survey.sought;
    match survey.error {
        Some(error) => Err(error),
        None if survey.modules.is_empty() => Err(Error::Refused {
            instance: name.to_owned(),
            reason: "the top must be a block that derives `LogicBlock`".to_owned(),
        }),
        None => Ok(survey.modules),
    }
}

#[derive(Default)]
struct Survey {
    top_type: &'static str,
    open: Vec<Scope>,
    atoms: usize,
    sought: Sought,
    types: Types,
    known: FxHashMap<Shape, ModuleId>,
    modules: Vec<Module>,
    keys: Vec<Key>,
    error: Option<Error>,
}

struct Scope {
    path: String,
    /// The interfaces being visited, each followed by `$`.
    prefix: String,
    first_atom: usize,
    origin: Option<Origin>,
    type_name: Option<&'static str>,
    /// Whether this is, or is inside, one of `rust_hdl`'s own widgets.
    stock: bool,
    shape: Shape,
}

impl Survey {
    fn refuse(&mut self, innermost: Option<&str>, reason: String) {
        let paths = self
            .open
            .iter()
            .map(|scope| scope.path.as_str())
            .chain(innermost);
        let instance = paths.map(source_name).collect::<Vec<_>>().join(".");
        self.error = Some(Error::Refused { instance, reason });
    }

    fn close(&mut self, scope: Scope, block: &dyn Block) -> Refusal<ChildKind> {
        let mut shape = scope.shape;
        let field = scope.path.split('$').next().unwrap_or_default();
        match scope.origin {
            Some(Origin::Block(source)) => {
                shape.doc = source.contract.doc;
                shape.parameters = source.contract.parameters;
                shape.fixed = source.fixed;
                shape.syntax = format!("{:?}", source.bounds);
            }
            Some(Origin::Repeat { back }) => {
                let parent = self.open.last().expect("a repeat follows its original");
                let original = &parent.shape.children[parent.shape.children.len() - back];
                self.atoms += original.atoms;
                return Ok(original.kind.clone());
            }
            Some(cell) => {
                return Ok(ChildKind::Cell(
                    Cell::ours(cell, &shape.wires)?,
                    shape.wires,
                ));
            }
            None => match block.hdl() {
                Verilog::Combinatorial(body) if scope.stock => shape.syntax = format!("{body:?}"),
                Verilog::Custom(text) if scope.stock => {
                    return Ok(ChildKind::Cell(
                        Cell::stock(&text, &shape.wires)?,
                        shape.wires,
                    ));
                }
                Verilog::Combinatorial(_) => return Err(UNCHECKED.to_owned()),
                _ => return Err(NO_TREE.to_owned()),
            },
        }
        shape.type_name = scope.type_name.unwrap_or(field).to_owned();
        if let Some(&id) = self.known.get(&shape) {
            return Ok(ChildKind::Module(id));
        }
        let assemble = || {
            let Verilog::Combinatorial(body) = block.hdl() else {
                return Err(NO_TREE.to_owned());
            };
            let mut module = assemble::module(&shape, &body, &self.modules)?;
            loops::check(&mut module, &self.modules).map(|()| module)
        };
        let below = shape.children.iter().filter_map(|child| match child.kind {
            ChildKind::Module(id) => Some(self.keys[id]),
            ChildKind::Cell(..) => None,
        });
        // Two types can have one name, but only those that behave alike can have one vtable.
        let vtable = std::ptr::from_ref(block).with_addr(0);
        let key = Key::of((vtable, &shape, Vec::from_iter(below)));
        let module = match shape.children.len() > MOST_CHILDREN_KEPT {
            true => assemble()?,
            false => Module::clone(&*MODULES.get(key, assemble)?),
        };
        self.keys.push(key);
        self.known.insert(shape, self.modules.len());
        self.modules.push(module);
        Ok(ChildKind::Module(self.modules.len() - 1))
    }
}

/// Skips the collections at the start of a type's name.
fn element_type(mut name: &'static str) -> &'static str {
    const STARTS: [&str; 3] = ["alloc::vec::Vec<", "[", "uncore_cells::copies::Copies<"];
    while let Some(inner) = STARTS.iter().find_map(|start| name.strip_prefix(start)) {
        name = inner;
    }
    name
}

impl Probe for Survey {
    fn visit_start_scope(&mut self, name: &str, block: &dyn Block) {
        if self.error.is_some() {
            return;
        }
        let origin = origin::of(block);
        let parent = self.open.last();
        let field = name.split('$').next().unwrap_or_default();
        let type_name = match (&origin, parent.map(|parent| &parent.origin)) {
            (Some(Origin::Block(source)), _) => Some(source.type_name),
            (_, None) => Some(self.top_type),
            (_, Some(Some(Origin::Block(above)))) => (above.fields.iter())
                .find(|(name, _)| *name == field)
                .map(|(_, type_name)| element_type(type_name)),
            _ => None,
        };
        let stock = match type_name {
            Some(name) => {
                name.starts_with("rust_hdl_widgets::") || name.starts_with("rust_hdl_hls::")
            }
            None => parent.is_some_and(|parent| parent.stock),
        };
        self.open.push(Scope {
            path: [parent.map_or("", |parent| &parent.prefix), name].concat(),
            prefix: String::new(),
            first_atom: self.atoms,
            origin,
            type_name,
            stock,
            shape: Shape::default(),
        });
    }

    fn visit_start_namespace(&mut self, name: &str, _interface: &dyn Block) {
        if let Some(scope) = self.open.last_mut() {
            scope.prefix.extend([name, "$"]);
        }
    }

    fn visit_end_namespace(&mut self, name: &str, _interface: &dyn Block) {
        if let Some(scope) = self.open.last_mut() {
            scope.prefix.truncate(scope.prefix.len() - name.len() - 1);
        }
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        if self.error.is_some() || self.open.is_empty() {
            return;
        }
        let position = self.atoms;
        self.atoms += 1;
        if let Some(found) = self.sought.get_mut(&std::ptr::from_ref(atom).addr()) {
            *found = Some(position);
        }
        let scope = self.open.last_mut().expect("atoms lie inside a block");
        match Wire::new(
            [&scope.prefix, name].concat(),
            atom,
            position - scope.first_atom,
            &mut self.types,
        ) {
            Ok(wire) => scope.shape.wires.push(wire),
            Err(reason) => self.refuse(None, reason),
        }
    }

    fn visit_end_scope(&mut self, _name: &str, block: &dyn Block) {
        if self.error.is_some() {
            return;
        }
        let scope = self.open.pop().expect("scopes nest");
        let (path, first_atom) = (scope.path.clone(), scope.first_atom);
        match (self.close(scope, block), self.open.last_mut()) {
            (Ok(kind), Some(parent)) => parent.shape.children.push(Child {
                path,
                first_atom: first_atom - parent.first_atom,
                atoms: self.atoms - first_atom,
                kind,
            }),
            (Ok(ChildKind::Module(_)), None) => {}
            (Ok(ChildKind::Cell(..)), None) => {
                self.refuse(
                    Some(&path),
                    "a cell cannot be the top; put it in a block".to_owned(),
                );
            }
            (Err(reason), _) => self.refuse(Some(&path), reason),
        }
    }
}
