//! Turns choices that guard much work into branches, and computes each expression in the
//! innermost branch that covers all its uses.

use rustc_hash::FxHashMap;

use super::work::{Access, Group, Target, Update};
use crate::netlist::{ExprId, Exprs, Node};

/// The operations that a branch must save, to pay for the times that it is mispredicted.
const WORTH_A_BRANCH: usize = 12;
/// The operations that a register saves when it holds its value.
const STORE_AND_COMPARE: usize = 6;
/// Bounds the recursion here and in the emitter.
const DEEPEST: usize = 24;

pub enum Statement {
    Update(Target, ExprId),
    Access(Access),
    If(ExprId, Branch),
}

/// The regions for a condition of 1 and of 0.
pub type Branch = [RegionId; 2];
pub type RegionId = usize;

#[derive(Default)]
pub struct Region {
    parent: RegionId,
    depth: usize,
    pub statements: Vec<Statement>,
    /// What it uses from the region above, which must be computed before the branch.
    pub imports: Vec<ExprId>,
}

/// A tree of regions. The function's body is region 0.
pub struct Schedule {
    pub regions: Vec<Region>,
    /// The muxes that are computed by a branch.
    pub branches: FxHashMap<ExprId, Branch>,
}

struct Scheduler<'a> {
    exprs: &'a Exprs,
    reset: Option<usize>,
    /// Whether the group runs in every cycle, where its conditions tend to be random.
    is_busy: bool,
    /// The operations that only this expression needs, itself included.
    own_cost: FxHashMap<ExprId, usize>,
    /// The regions in which each expression is used.
    users: FxHashMap<ExprId, Vec<RegionId>>,
    schedule: Schedule,
}

pub fn schedule(exprs: &Exprs, group: &Group, reset: Option<usize>, is_busy: bool) -> Schedule {
    let uses = uses(exprs, group.roots().collect());
    let mut order: Vec<ExprId> = uses.keys().copied().collect();
    order.sort_unstable();
    let mut scheduler = Scheduler {
        exprs,
        reset,
        is_busy,
        own_cost: FxHashMap::default(),
        users: FxHashMap::default(),
        schedule: Schedule {
            regions: vec![Region::default()],
            branches: FxHashMap::default(),
        },
    };
    for &id in order.iter().filter(|id| uses[id] == 1) {
        let node = exprs.node(id);
        let operations = match node {
            Node::Const(..) => 0,
            Node::Concat(parts) => 2 * (parts.len() - 1),
            Node::Mux(..) | Node::Slice(..) => 2,
            _ => 1,
        };
        let below: usize = node.operands().map(|operand| scheduler.cost(operand)).sum();
        scheduler.own_cost.insert(id, operations + below);
    }
    for port in &group.accesses {
        let [region, _] = scheduler.branch_on(port.enable, 0);
        (port.words.iter().chain([&port.address]))
            .for_each(|&value| scheduler.note_use(value, region));
        scheduler.schedule.regions[region]
            .statements
            .push(Statement::Access(port.clone()));
    }
    scheduler.split(group.updates.clone(), 0);
    order.into_iter().rev().for_each(|id| scheduler.place(id));
    scheduler.schedule
}

/// How often each expression under `roots` is used.
pub fn uses(exprs: &Exprs, roots: Vec<ExprId>) -> FxHashMap<ExprId, usize> {
    let mut pending = roots;
    let mut uses: FxHashMap<ExprId, usize> = FxHashMap::default();
    while let Some(id) = pending.pop() {
        let count = uses.entry(id).or_default();
        *count += 1;
        if *count == 1 {
            pending.extend(exprs.node(id).operands());
        }
    }
    uses
}

impl Scheduler<'_> {
    fn cost(&self, id: ExprId) -> usize {
        self.own_cost.get(&id).copied().unwrap_or(0)
    }

    /// What a branch on `test` must save.
    fn price(&self, test: ExprId) -> usize {
        let bit = match *self.exprs.node(test) {
            Node::Not(inner) => inner,
            _ => test,
        };
        let is_reset = self
            .reset
            .is_some_and(|reset| *self.exprs.node(bit) == Node::Signal(reset));
        WORTH_A_BRANCH << usize::from(self.is_busy && !is_reset)
    }

    fn note_use(&mut self, id: ExprId, region: RegionId) {
        self.users.entry(id).or_default().push(region);
    }

    fn new_branch(&mut self, parent: RegionId) -> Branch {
        let regions = &mut self.schedule.regions;
        [(); 2].map(|()| {
            let depth = regions[parent].depth + 1;
            regions.push(Region {
                parent,
                depth,
                ..Region::default()
            });
            regions.len() - 1
        })
    }

    fn branch_on(&mut self, test: ExprId, region: RegionId) -> Branch {
        let branch = self.new_branch(region);
        self.note_use(test, region);
        self.schedule.regions[region]
            .statements
            .push(Statement::If(test, branch));
        branch
    }

    /// Writes updates into a region. Those that choose on one condition share a branch.
    fn split(&mut self, updates: Vec<Update>, region: RegionId) {
        let mut groups: Vec<(Option<ExprId>, usize, Vec<Update>)> = Vec::new();
        let mut group_of: FxHashMap<Option<ExprId>, usize> = FxHashMap::default();
        for update in updates
            .into_iter()
            .filter(|update| Some(update.value) != update.idle)
        {
            let (test, saving) = match *self.exprs.node(update.value) {
                Node::Mux(test, a, b) => {
                    let skipped = if [Some(a), Some(b)].contains(&update.idle) {
                        STORE_AND_COMPARE
                    } else {
                        0
                    };
                    (Some(test), 2 + skipped + self.cost(a) + self.cost(b))
                }
                _ => (None, 0),
            };
            let group = *group_of.entry(test).or_insert_with(|| {
                groups.push((test, 0, Vec::new()));
                groups.len() - 1
            });
            groups[group].1 += saving;
            groups[group].2.push(update);
        }
        for (test, saving, members) in groups {
            let may_branch = self.schedule.regions[region].depth < DEEPEST;
            let Some(test) = test.filter(|&test| may_branch && saving >= self.price(test)) else {
                for Update { target, value, .. } in members {
                    self.note_use(value, region);
                    self.schedule.regions[region]
                        .statements
                        .push(Statement::Update(target, value));
                }
                continue;
            };
            for (side, inner) in self.branch_on(test, region).into_iter().enumerate() {
                let arm = |update: &Update| {
                    let value = self.exprs.node(update.value).operands().nth(1 + side);
                    Update {
                        value: value.expect("it is a mux"),
                        ..update.clone()
                    }
                };
                self.split(members.iter().map(arm).collect(), inner);
            }
        }
    }

    /// Chooses the region of an expression whose users all have theirs.
    fn place(&mut self, id: ExprId) {
        let node = self.exprs.node(id);
        // Loading a value again costs less than keeping it.
        let Some(mut users) = self.users.remove(&id).filter(|_| !node.is_leaf()) else {
            return;
        };
        users.sort_unstable();
        users.dedup();
        let regions = &mut self.schedule.regions;
        let home = (users
            .iter()
            .copied()
            .reduce(|a, b| common_ancestor(regions, a, b)))
        .expect("it is used");
        for mut user in users.into_iter().filter(|user| *user != home) {
            while regions[user].parent != home {
                user = regions[user].parent;
            }
            regions[user].imports.push(id);
        }
        match *node {
            Node::Mux(test, a, b)
                if regions[home].depth < DEEPEST
                    && self.cost(a) + self.cost(b) >= 2 * self.price(test) =>
            {
                let branch = self.new_branch(home);
                self.schedule.branches.insert(id, branch);
                self.note_use(test, home);
                self.note_use(a, branch[0]);
                self.note_use(b, branch[1]);
            }
            _ => node
                .operands()
                .for_each(|operand| self.note_use(operand, home)),
        }
    }
}

fn common_ancestor(regions: &[Region], mut a: RegionId, mut b: RegionId) -> RegionId {
    while a != b {
        if regions[a].depth > regions[b].depth {
            a = regions[a].parent;
        } else {
            b = regions[b].parent;
        }
    }
    a
}
