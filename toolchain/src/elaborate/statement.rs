//! Runs the statements of an `update` function on symbols.

use std::collections::BTreeMap;

use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Otherwise, VerilogExpression as Expression, VerilogLink as Link,
    VerilogMatch as Match, VerilogOp as Op, VerilogStatement as Statement,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::expression::member;
use super::operator::{self, flag};
use super::slots::{Access, SlotId, Slots, parse_integer};
use super::value::{self, BIT, Value};
use crate::netlist::{ExprId, Exprs, Type};

/// What a `Node::Signal` stands for while the function runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// The slot's value once `rust_hdl` has run the function until nothing changes.
    Settled(SlotId),
    /// The slot's value part-way through, which may turn out to be the settled one.
    Passing(SlotId, ExprId),
    /// What the slot holds on a path that does not assign it.
    Unassigned(SlotId),
}

impl Symbol {
    pub fn slot(self) -> SlotId {
        let (Self::Settled(slot) | Self::Passing(slot, _) | Self::Unassigned(slot)) = self;
        slot
    }
}

pub struct Run {
    pub slots: Slots,
    pub exprs: Exprs,
    pub symbols: Vec<Symbol>,
    symbol_ids: FxHashMap<Symbol, usize>,
    /// Each slot's latest assignment.
    pub current: Vec<Option<ExprId>>,
    /// Earlier entries of `current`, for leaving a branch.
    undo: Vec<(SlotId, Option<ExprId>)>,
    /// The source of each slot that a `join` or `link` drives on this path.
    linked: FxHashMap<SlotId, String>,
}

type Changes = BTreeMap<SlotId, ExprId>;

impl Run {
    pub fn new(slots: Slots) -> Self {
        Self {
            current: vec![None; slots.all.len()],
            slots,
            exprs: Exprs::default(),
            symbols: Vec::new(),
            symbol_ids: FxHashMap::default(),
            undo: Vec::new(),
            linked: FxHashMap::default(),
        }
    }

    pub fn symbol(&mut self, symbol: Symbol) -> ExprId {
        let id = *self.symbol_ids.entry(symbol).or_insert_with(|| {
            self.symbols.push(symbol);
            self.symbols.len() - 1
        });
        self.exprs
            .signal(id, self.slots.all[symbol.slot()].ty.width())
    }

    pub fn run(&mut self, statements: &[Statement]) -> Refusal<()> {
        statements
            .iter()
            .try_for_each(|statement| self.step(statement))
    }

    fn step(&mut self, statement: &Statement) -> Refusal<()> {
        match statement {
            Statement::Assignment(Expression::Signal(target), value) => {
                let path = self.slots.spell_out(target)? + "$";
                let (base, fields) = (path.split_once("$next$")).ok_or_else(|| {
                    format!("`{}` is not a signal's `.next`", target.replace('$', "."))
                })?;
                let slot = self.target(base)?;
                let fields = format!("${fields}");
                let (offset, ty) = member(&self.slots.all[slot].ty, fields.trim_end_matches('$'))?;
                self.assign(slot, offset, &ty, value)
            }
            Statement::SliceAssignment {
                base: Expression::Signal(target),
                offset,
                replacement,
                ..
            } => {
                let slot = self.target(&self.slots.spell_out(target)?)?;
                let ty = self.slots.all[slot].ty.clone();
                let offset = self.position(offset, ty.width())?;
                let fields = if let Type::Struct(fields) = &ty {
                    &fields[..]
                } else {
                    &[]
                };
                let field = self.field_at(fields, offset)?;
                self.assign(slot, field.offset, &field.ty, replacement)
            }
            Statement::Assignment(..) | Statement::SliceAssignment { .. } => {
                Err("only a signal or its field can be assigned".to_owned())
            }
            Statement::If(choice) => {
                let test = self.evaluate_as(&choice.test, &BIT)?;
                self.choose(&[(test, &choice.then)], otherwise(&choice.otherwise))
            }
            Statement::Match(choice) => self.match_arms(choice),
            Statement::Loop(turns) => {
                (turns.from.as_usize()..turns.to.as_usize()).try_for_each(|turn| {
                    self.slots.turns.push((turns.index.clone(), turn));
                    self.run(&turns.block)?;
                    self.slots.turns.pop();
                    Ok(())
                })
            }
            Statement::Link(links) => links.iter().try_for_each(|link| self.link(link)),
            Statement::Macro(block) => self.run(block),
            Statement::Comment(_) => Ok(()),
        }
    }

    fn target(&self, path: &str) -> Refusal<SlotId> {
        let slot = self.slots.find(path).ok_or_else(|| value::unknown(path))?;
        let other = match self.slots.all[slot].access {
            Access::Own | Access::ChildInput => return Ok(slot),
            Access::Input => "it is an input, which the parent drives",
            Access::ChildOutput | Access::Constant(_) => "it is an output, which the child drives",
        };
        Err(format!(
            "`{}` is driven twice: {other}",
            self.slots.source(slot)
        ))
    }

    fn assign(
        &mut self,
        slot: SlotId,
        offset: usize,
        ty: &Type,
        value: &Expression,
    ) -> Refusal<()> {
        let part = (self.evaluate_as(value, ty))
            .map_err(|why| format!("assigning `{}`: {why}", self.slots.source(slot)))?;
        let before = self.so_far(slot);
        let after = self.exprs.splice(before, offset, part);
        self.set(slot, after);
        Ok(())
    }

    fn so_far(&mut self, slot: SlotId) -> ExprId {
        self.current[slot].unwrap_or_else(|| self.symbol(Symbol::Unassigned(slot)))
    }

    fn set(&mut self, slot: SlotId, value: ExprId) {
        self.undo.push((slot, self.current[slot].replace(value)));
    }

    fn link(&mut self, link: &Link) -> Refusal<()> {
        let (wire, from, to) = match link {
            Link::Forward(wire) => (wire, &wire.owner_name, &wire.other_name),
            Link::Backward(wire) => (wire, &wire.other_name, &wire.owner_name),
            Link::Bidirectional(wire) => {
                return Err(format!("`{}` is bidirectional", wire.my_name));
            }
        };
        let path = |end: &str| {
            self.slots
                .spell_out(&format!("{end}{}", wire.my_name.replace('.', "$")))
        };
        let (from, slot) = (path(from)?, self.target(&path(to)?)?);
        if let Some(first) = self.linked.insert(slot, from.clone()) {
            let [first, second] = [&first, &from].map(|path| super::naming::source_name(path));
            let target = self.slots.source(slot);
            return Err(format!(
                "`{target}` is driven twice: by `{first}` and by `{second}`"
            ));
        }
        let ty = self.slots.all[slot].ty.clone();
        self.assign(slot, 0, &ty, &Expression::Signal(from))
    }

    fn match_arms(&mut self, choice: &Match) -> Refusal<()> {
        let subject = self.evaluate(&choice.test)?;
        // Rust has checked that the arms cover every value, so the last needs no test.
        let Some((last, others)) = choice.cases.split_last() else {
            return Ok(());
        };
        // Nor does the arm for an enum's last variant, even with a `_` arm after it.
        let values = match &subject {
            Value::Typed(_, Type::Enum(states)) => Some(states.variants.len()),
            _ => None,
        };
        let (mut arms, mut tests) = (Vec::new(), FxHashSet::default());
        for case in others {
            let pattern = match case.condition.as_str() {
                "default" => return self.choose(&arms, &case.block),
                "true" | "false" => flag(case.condition == "true", &mut self.exprs),
                text => match (parse_integer(text), self.slots.find(text)) {
                    (Some(value), _) => Value::Integer(value, None),
                    (None, None) => self.look_up(text)?,
                    (None, Some(_)) => return Err(format!("the pattern `{text}` binds a name")),
                },
            };
            let test = operator::binary(subject.clone(), &Op::Eq, pattern, &mut self.exprs)?;
            let test = test.convert(&BIT, &mut self.exprs)?;
            if self.exprs.value(test).is_none() && tests.insert(test) && Some(tests.len()) == values
            {
                return self.choose(&arms, &case.block);
            }
            arms.push((test, &case.block[..]));
        }
        self.choose(&arms, &last.block)
    }

    /// Runs the first arm whose test holds, or else `rest`. An arm that can never be taken
    /// is not looked at, since it may name elements that do not exist.
    fn choose(&mut self, arms: &[(ExprId, &[Statement])], rest: &[Statement]) -> Refusal<()> {
        let mut open: Vec<(ExprId, Changes)> = Vec::new();
        let certain = arms.iter().position(|(test, _)| self.exprs.is_ones(*test));
        for (test, block) in &arms[..certain.unwrap_or(arms.len())] {
            if !self.exprs.is_zero(*test) {
                open.push((*test, self.branch(block)?));
            }
        }
        let rest = certain.map_or(rest, |arm| arms[arm].1);
        if open.is_empty() {
            return self.run(rest);
        }
        let last = self.branch(rest)?;
        let mut touched = last.clone();
        touched.extend(open.iter().flat_map(|(_, changes)| changes));
        for slot in touched.into_keys() {
            let before = self.so_far(slot);
            let after = |changes: &Changes| changes.get(&slot).copied().unwrap_or(before);
            let merged = (open.iter().rev()).fold(after(&last), |rest, (test, changes)| {
                self.exprs.mux(*test, after(changes), rest)
            });
            self.set(slot, merged);
        }
        Ok(())
    }

    /// Runs a block, takes its assignments back, and returns them.
    fn branch(&mut self, block: &[Statement]) -> Refusal<Changes> {
        let start = self.undo.len();
        let linked = std::mem::take(&mut self.linked);
        self.run(block)?;
        self.linked = linked;
        let mut changes = Changes::new();
        for (slot, before) in self.undo.drain(start..).rev() {
            if let Some(value) = std::mem::replace(&mut self.current[slot], before) {
                changes.entry(slot).or_insert(value);
            }
        }
        Ok(changes)
    }
}

/// The statements after `else`.
fn otherwise(branch: &Otherwise) -> &[Statement] {
    match branch {
        Otherwise::Block(block) => block,
        Otherwise::Conditional(next) => std::slice::from_ref(next),
        Otherwise::None => &[],
    }
}
