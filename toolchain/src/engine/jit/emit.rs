//! Writes a group's work as Cranelift instructions.

use std::collections::{BTreeMap, VecDeque};

use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;
use rustc_hash::FxHashMap;

use super::layout::Cell;
use super::operator::{Operators, type_of};
use super::program::{WakeTable, Wakes};
use super::schedule::{Branch, RegionId, Schedule, Statement, schedule};
use super::wake::{Change, Raised};
use super::work::{Access, Group, Target};
use crate::netlist::{ExprId, Exprs, Node};

/// Keeping more loaded values than this spills others.
const KEPT_LOADS: usize = 3;

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub frame: Value,
    pub buffer: Value,
    /// The distance from a register to its next value.
    pub next: usize,
    pub wakes: WakeTable,
    /// The offset of `reset`. Code for a reset is kept short and out of the way.
    pub reset: Option<usize>,
    exprs: &'a Exprs,
    resetting: bool,
    /// The values that the current block can use, and the order in which they came.
    values: FxHashMap<ExprId, Value>,
    computed: Vec<ExprId>,
    /// The latest loads in one block, which are used again while they are likely in registers.
    loaded: (Option<Block>, VecDeque<(ExprId, Value)>),
}

impl<'a> Emitter<'a> {
    pub fn new(mut builder: FunctionBuilder<'a>, exprs: &'a Exprs) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        Self {
            frame: builder.block_params(entry)[0],
            buffer: builder.block_params(entry)[1],
            builder,
            next: 0,
            wakes: WakeTable::default(),
            reset: None,
            exprs,
            resetting: false,
            values: FxHashMap::default(),
            computed: Vec::new(),
            loaded: Default::default(),
        }
    }

    /// `again` makes the group run in the next cycle too.
    pub fn group(&mut self, group: &Group, again: &Wakes, is_busy: bool) {
        let schedule = schedule(self.exprs, group, self.reset, is_busy);
        self.loaded.1.clear();
        self.scoped(|this| this.region(&schedule, 0, again));
    }

    /// Emits `body` to run if `test` is not zero.
    pub fn when(&mut self, test: Value, body: impl FnOnce(&mut Self)) {
        let (taken, after) = (self.block(), self.block());
        self.builder.ins().brif(test, taken, &[], after, &[]);
        self.builder.switch_to_block(taken);
        self.scoped(body);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    fn block(&mut self) -> Block {
        let block = self.builder.create_block();
        if self.resetting {
            self.builder.set_cold_block(block);
        }
        block
    }

    /// Emits code that may be skipped, so that nothing after it can use its values.
    fn scoped(&mut self, emit: impl FnOnce(&mut Self)) {
        let outside = self.computed.len();
        emit(self);
        for id in self.computed.drain(outside..) {
            self.values.remove(&id);
        }
    }

    fn region(&mut self, schedule: &Schedule, region: RegionId, again: &Wakes) {
        let statements = &schedule.regions[region].statements;
        let mut alike: BTreeMap<Wakes, Vec<(&Target, ExprId)>> = BTreeMap::new();
        for statement in statements {
            if let Statement::Update(target, value) = statement {
                alike
                    .entry(self.woken_by(target))
                    .or_default()
                    .push((target, *value));
            }
        }
        let mut raised = Raised::default();
        for (wakes, updates) in alike {
            let mut change = Change::new(!wakes.0.is_empty() && !self.resetting);
            for (target, value) in updates {
                let value = self.value(schedule, value);
                self.update(target, value, &mut change);
            }
            self.raise_on(&mut raised, &wakes, change);
        }
        self.store_raised(raised);
        for statement in statements {
            match statement {
                Statement::Update(..) => {}
                Statement::Access(port) => self.access(schedule, port, again),
                Statement::If(test, branch) => {
                    let after = self.block();
                    self.branch(schedule, *test, *branch, |this, side| {
                        this.region(schedule, branch[side], again);
                        this.builder.ins().jump(after, &[]);
                    });
                    self.builder.switch_to_block(after);
                }
            }
        }
    }

    fn woken_by(&self, target: &Target) -> Wakes {
        let cells = match target {
            Target::Register(cell) => std::slice::from_ref(cell),
            Target::Wires(cells) => cells,
            Target::Property(_) | Target::Report(_) => &[],
        };
        let mut wakes = Wakes::default();
        let woken = cells.iter().filter_map(|cell| self.wakes.get(&cell.offset));
        woken.for_each(|more| wakes.merge(more, 0));
        wakes
    }

    fn update(&mut self, target: &Target, value: Value, change: &mut Change) {
        let (cells, moved_by) = match target {
            Target::Register(cell) => (std::slice::from_ref(cell), self.next),
            Target::Wires(cells) => (&cells[..], 0),
            Target::Property(flag) => return self.check(*flag, value),
            Target::Report(index) => return self.report(*index, value),
        };
        self.compare(change, cells[0], value);
        for cell in cells {
            self.builder
                .store_cell(self.frame, cell.moved(moved_by), value);
        }
    }

    fn report(&mut self, index: usize, value: Value) {
        let (cell, word) = (Cell::new(8 * index, 64), self.builder.convert(value, 64));
        self.builder.store_cell(self.buffer, cell, word);
    }

    fn check(&mut self, flag: usize, holds: Value) {
        let (failing, after) = (self.block(), self.block());
        self.builder.set_cold_block(failing);
        self.builder.ins().brif(holds, after, &[], failing, &[]);
        self.builder.switch_to_block(failing);
        let yes = self.builder.number(1, 1);
        self.builder.store_cell(self.frame, Cell::new(flag, 1), yes);
        self.builder.store_cell(self.buffer, Cell::new(0, 1), yes);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    fn access(&mut self, schedule: &Schedule, port: &Access, again: &Wakes) {
        let layout = Cell::new(0, port.data.width);
        let address = self.value(schedule, port.address);
        let address = self.builder.convert(address, 64);
        let offset = self.builder.ins().imul_imm_u(address, layout.size() as i64);
        let start = self.builder.load_cell(self.frame, port.pointer);
        let entry = self.builder.ins().iadd(start, offset);
        let mut raised = Raised::default();
        if port.words.is_empty() {
            for (from, to) in layout.words().zip(port.data.words()) {
                let (word, target) = (self.builder.load_cell(entry, from), Target::Register(to));
                let wakes = self.woken_by(&target);
                let mut change = Change::new(!wakes.0.is_empty());
                self.update(&target, word, &mut change);
                self.raise_on(&mut raised, &wakes, change);
            }
        } else {
            for (to, &word) in layout.words().zip(&port.words) {
                let word = self.value(schedule, word);
                self.builder.store_cell(entry, to, word);
            }
            // The same inputs may now read something else.
            self.raise_on(&mut raised, again, Change::new(false));
        }
        self.store_raised(raised);
    }

    /// Emits both sides of a branch, each of which `side` must end.
    fn branch(
        &mut self,
        schedule: &Schedule,
        test: ExprId,
        branch: Branch,
        mut side: impl FnMut(&mut Self, usize),
    ) {
        for &import in branch
            .iter()
            .flat_map(|&region| &schedule.regions[region].imports)
        {
            self.value(schedule, import);
        }
        let (test, when_set) = match *self.exprs.node(test) {
            Node::Not(inner) => (inner, 1),
            _ => (test, 0),
        };
        let is_reset = self
            .reset
            .is_some_and(|reset| *self.exprs.node(test) == Node::Signal(reset));
        let test = self.value(schedule, test);
        let blocks: [Block; 2] = [(); 2].map(|()| self.builder.create_block());
        self.builder
            .ins()
            .brif(test, blocks[when_set], &[], blocks[1 - when_set], &[]);
        let outside = self.resetting;
        for (index, block) in blocks.into_iter().enumerate() {
            self.resetting = outside || (is_reset && index == when_set);
            if self.resetting {
                self.builder.set_cold_block(block);
            }
            self.builder.switch_to_block(block);
            self.scoped(|this| side(this, index));
        }
        self.resetting = outside;
    }

    fn value(&mut self, schedule: &Schedule, root: ExprId) -> Value {
        let exprs = self.exprs;
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let node = exprs.node(id);
            let is_missing =
                |id: &ExprId| !exprs.node(*id).is_leaf() && !self.values.contains_key(id);
            if !is_missing(&id) {
                pending.pop();
                continue;
            }
            let value = if let (Some(&branch), &Node::Mux(test, a, b)) =
                (schedule.branches.get(&id), node)
            {
                let after = self.block();
                self.branch(schedule, test, branch, |this, side| {
                    let value = this.value(schedule, [a, b][side]);
                    this.builder.ins().jump(after, &[value.into()]);
                });
                self.builder.switch_to_block(after);
                self.builder
                    .append_block_param(after, type_of(exprs.width(id)))
            } else if let Some(operand) = node.operands().find(is_missing) {
                pending.push(operand);
                continue;
            } else {
                let operands: Vec<Value> =
                    node.operands().map(|operand| self.ready(operand)).collect();
                self.builder.operator(exprs, id, &operands)
            };
            self.values.insert(id, value);
            self.computed.push(id);
        }
        self.ready(root)
    }

    /// A leaf, or a value that has been computed.
    fn ready(&mut self, id: ExprId) -> Value {
        let width = self.exprs.width(id);
        match self.exprs.node(id) {
            Node::Const(value, _) => self
                .builder
                .number(value.iter_u64_digits().next().unwrap_or(0), width),
            Node::Signal(offset) => {
                let (block, recent) = &mut self.loaded;
                if std::mem::replace(block, self.builder.current_block()) != *block {
                    recent.clear();
                }
                let known = recent.iter().position(|(other, _)| *other == id);
                let value = match known.and_then(|place| recent.remove(place)) {
                    Some((_, value)) => value,
                    None => self
                        .builder
                        .load_cell(self.frame, Cell::new(*offset, width)),
                };
                recent.push_front((id, value));
                recent.truncate(KEPT_LOADS);
                value
            }
            _ => self.values[&id],
        }
    }
}
