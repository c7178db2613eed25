//! Writes a scheduled program's statements as Cranelift instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, FuncRef, InstBuilder, MemFlagsData, Value, types};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

use super::layout::{CHUNK, Cell};
use super::operator::Operators;
use super::program::{Call, Effect, Port, Program, Target};
use super::schedule::{Branch, RegionId, Schedule, Statement, schedule};
use crate::netlist::{ExprId, Exprs, Node};

pub fn function(builder: &mut FunctionBuilder, program: &Program, callees: &[Option<FuncRef>]) {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let (frame, buffer) = (
        builder.block_params(entry)[0],
        builder.block_params(entry)[1],
    );
    let changed = builder.declare_var(types::I8);
    let no = builder.ins().iconst(types::I8, 0);
    builder.def_var(changed, no);
    let mut emitter = Emitter {
        builder,
        exprs: &program.exprs,
        schedule: &schedule(program),
        frame,
        buffer,
        changed,
        values: FxHashMap::default(),
        computed: Vec::new(),
    };
    emitter.region(0);
    // Everything above has read the children's registers; only now may they move on.
    emitter.commit(program.state_size);
    for call in &program.calls {
        emitter.call(call, callees[call.module].expect("callees are declared"));
    }
    let changed = builder.use_var(changed);
    builder.ins().return_(&[changed]);
}

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    exprs: &'a Exprs,
    schedule: &'a Schedule,
    frame: Value,
    buffer: Value,
    changed: Variable,
    /// The values that the current block can use, and the order in which they came.
    values: FxHashMap<ExprId, Value>,
    computed: Vec<ExprId>,
}

impl Emitter<'_, '_> {
    fn region(&mut self, region: RegionId) {
        for statement in &self.schedule.regions[region].statements {
            match *statement {
                Statement::Update(Target::Next(cell), value) => {
                    let value = self.value(value);
                    self.builder.store_cell(self.frame, cell, value);
                }
                Statement::Update(Target::Property(flag), value) => self.check(flag, value),
                Statement::Effect(ref effect) => self.effect(effect),
                Statement::If(test, branch) => {
                    let after = self.builder.create_block();
                    self.branch(test, branch, |this, side| {
                        this.region(branch[side]);
                        this.builder.ins().jump(after, &[]);
                    });
                    self.builder.switch_to_block(after);
                }
            }
        }
    }

    /// Emits both sides of a branch, each of which `side` must end.
    fn branch(&mut self, test: ExprId, branch: Branch, mut side: impl FnMut(&mut Self, usize)) {
        for &import in branch
            .iter()
            .flat_map(|&region| &self.schedule.regions[region].imports)
        {
            self.value(import);
        }
        let blocks: [Block; 2] = [(); 2].map(|()| self.builder.create_block());
        let (test, [yes, no]) = match *self.exprs.node(test) {
            Node::Not(inner) => (inner, [blocks[1], blocks[0]]),
            _ => (test, blocks),
        };
        let test = self.value(test);
        self.builder.ins().brif(test, yes, &[], no, &[]);
        for (index, block) in blocks.into_iter().enumerate() {
            self.builder.switch_to_block(block);
            let outside = self.computed.len();
            side(self, index);
            for id in self.computed.drain(outside..) {
                self.values.remove(&id);
            }
        }
    }

    fn value(&mut self, root: ExprId) -> Value {
        let exprs = self.exprs;
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let node = exprs.node(id);
            if node.is_leaf() || self.values.contains_key(&id) {
                pending.pop();
                continue;
            }
            let value = if let (Some(&branch), &Node::Mux(test, a, b)) =
                (self.schedule.branches.get(&id), node)
            {
                let after = self.builder.create_block();
                let result = self
                    .builder
                    .append_block_param(after, super::operator::type_of(exprs.width(id)));
                self.branch(test, branch, |this, side| {
                    let value = this.value([a, b][side]);
                    this.builder.ins().jump(after, &[value.into()]);
                });
                self.builder.switch_to_block(after);
                result
            } else if let Some(operand) = node
                .operands()
                .find(|a| !exprs.node(*a).is_leaf() && !self.values.contains_key(a))
            {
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
            Node::Signal(offset) => self
                .builder
                .load_cell(self.frame, Cell::new(*offset, width)),
            _ => self.values[&id],
        }
    }

    fn check(&mut self, flag: usize, holds: ExprId) {
        let holds = self.value(holds);
        let (failing, after) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(failing);
        self.builder.ins().brif(holds, after, &[], failing, &[]);
        self.builder.switch_to_block(failing);
        let yes = self.builder.number(1, 1);
        self.builder.store_cell(self.frame, Cell::new(flag, 1), yes);
        self.builder.store_cell(self.buffer, Cell::new(0, 1), yes);
        // Staying awake makes it fail again in the next cycle, as on the other engines.
        self.builder.def_var(self.changed, yes);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    fn effect(&mut self, effect: &Effect) {
        match *effect {
            Effect::Drive { flag, ref inputs } => {
                let flag = Cell::new(flag, 1);
                let awake = self.builder.load_cell(self.frame, flag);
                let mut differences = self.builder.convert(awake, 64);
                for &(cell, value) in inputs {
                    let (new, old) = (self.value(value), self.builder.load_cell(self.frame, cell));
                    let difference = self.builder.ins().bxor(new, old);
                    let difference = self.builder.convert(difference, 64);
                    differences = self.builder.ins().bor(differences, difference);
                    self.builder.store_cell(self.frame, cell, new);
                }
                let awake = self
                    .builder
                    .ins()
                    .icmp_imm_u(IntCC::NotEqual, differences, 0);
                self.builder.store_cell(self.frame, flag, awake);
            }
            Effect::Read { memory, next } => {
                let entry = self.entry(memory, next.width);
                for (from, to) in Cell::new(0, next.width).words().zip(next.words()) {
                    let word = self.builder.load_cell(entry, from);
                    self.builder.store_cell(self.frame, to, word);
                }
            }
            Effect::Write {
                memory,
                ref words,
                width,
            } => {
                let entry = self.entry(memory, width);
                for (to, &word) in Cell::new(0, width).words().zip(words) {
                    let word = self.value(word);
                    self.builder.store_cell(entry, to, word);
                }
                // The same inputs may read something else in the next cycle.
                let yes = self.builder.number(1, 1);
                self.builder.def_var(self.changed, yes);
            }
            Effect::Report(index, value) => {
                let value = self.value(value);
                let word = self.builder.convert(value, 64);
                self.builder
                    .store_cell(self.buffer, Cell::new(8 * index, 64), word);
            }
        }
    }

    fn entry(&mut self, port: Port, width: usize) -> Value {
        let (start, address) = (
            self.builder.load_cell(self.frame, port.pointer),
            self.value(port.address),
        );
        let address = self.builder.convert(address, 64);
        let offset = self
            .builder
            .ins()
            .imul_imm_u(address, Cell::new(0, width).size() as i64);
        self.builder.ins().iadd(start, offset)
    }

    fn note_change(&mut self, change: Value) {
        let before = self.builder.use_var(self.changed);
        let after = self.builder.ins().bor(before, change);
        self.builder.def_var(self.changed, after);
    }

    /// Copies the next values over the registers, and notes whether any differed.
    fn commit(&mut self, size: usize) {
        let flags = MemFlagsData::trusted();
        let mut differences = None;
        for offset in (0..size as i32).step_by(CHUNK) {
            let next =
                self.builder
                    .ins()
                    .load(types::I64X2, flags, self.frame, offset + size as i32);
            let old = self
                .builder
                .ins()
                .load(types::I64X2, flags, self.frame, offset);
            let difference = self.builder.ins().bxor(next, old);
            self.builder.ins().store(flags, next, self.frame, offset);
            differences =
                Some(differences.map_or(difference, |all| self.builder.ins().bor(all, difference)));
        }
        if let Some(differences) = differences {
            let change = self.builder.ins().vany_true(differences);
            self.note_change(change);
        }
    }

    fn call(&mut self, call: &Call, unit: FuncRef) {
        let flag = Cell::new(call.flag, 1);
        let (calling, after) = (self.builder.create_block(), self.builder.create_block());
        let awake = self.builder.load_cell(self.frame, flag);
        self.builder.ins().brif(awake, calling, &[], after, &[]);
        self.builder.switch_to_block(calling);
        let frame = self.builder.ins().iadd_imm_u(self.frame, call.frame as i64);
        let result = self.builder.ins().call(unit, &[frame, self.buffer]);
        let change = self.builder.inst_results(result)[0];
        self.builder.store_cell(self.frame, flag, change);
        self.note_change(change);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }
}
