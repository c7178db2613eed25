//! Block transfers, as copies of one word after another.

use rustc_hash::{FxHashMap, FxHashSet};
use uncore_harness::Value;

use super::history::{Content, Look, Place};
use super::memory::Memory;
use super::naming::Naming;
use super::{Verdict, expect_error, expect_ok};
use crate::job::Transfer;

/// What a transfer does, as far as can be told when it begins.
#[derive(Clone, Default)]
pub struct Copies {
    /// Each destination's source, unless packets from several PEs race for it.
    sources: FxHashMap<Place, Option<Place>>,
    /// The destinations that hold an earlier packet's word for a while.
    rewritten: FxHashSet<Place>,
    read: Vec<Place>,
    indexes: Vec<Place>,
    /// It meets an address or a PE that is absent, or an index that cannot be read.
    must_fail: bool,
    unknown_index: bool,
}

impl Copies {
    pub fn plan(transfer: Transfer, look: Look, naming: &Naming, memory: &mut Memory) -> Self {
        let mut copies = Self::default();
        let wrapped = |base: u64, offset: u64| base.wrapping_add(offset) & 0xFFFF_FFFF;
        for packet in 0..transfer.packets {
            let (mut pe_offset, mut offset) = (0, packet * transfer.step);
            if transfer.indexed {
                let at = wrapped(transfer.step, packet);
                let index = memory.certain((look.agent, at), look);
                if !naming.has_word(at) || index.is_some_and(|it| it.damage() == 2) {
                    copies.must_fail = true;
                    break;
                }
                let Some(index) = index.filter(|it| it.damage() < 2) else {
                    copies.unknown_index = true;
                    break;
                };
                copies.indexes.push((look.agent, at));
                (pe_offset, offset) = (index.value >> 32, index.value);
            }
            let (remote, local) = (
                wrapped(transfer.remote, offset),
                wrapped(transfer.local, packet * transfer.stride),
            );
            let pe = naming.pe(look.agent, wrapped(transfer.pe, pe_offset));
            let fits = naming.has_word(remote.max(local) + transfer.words - 1);
            match pe {
                Some(pe) if fits => (0..transfer.words).for_each(|word| {
                    copies.add(
                        transfer.writes,
                        (look.agent, local + word),
                        (pe, remote + word),
                    );
                }),
                _ => copies.must_fail = true,
            }
            // The engine finds a bad address at once, but an absent PE only some packets later.
            if !fits {
                break;
            }
        }
        copies
    }

    fn add(&mut self, writes: bool, local: Place, remote: Place) {
        let (from, to) = if writes {
            (local, remote)
        } else {
            (remote, local)
        };
        self.read.push(from);
        if self.sources.contains_key(&to) {
            self.rewritten.insert(to);
        }
        let source = self.sources.entry(to).or_insert(Some(from));
        *source = source.filter(|earlier| earlier.0 == from.0).and(Some(from));
    }

    pub fn begin(&self, look: Look, memory: &mut Memory) {
        memory.untracked |= self.unknown_index;
        for &to in self.sources.keys() {
            memory.begin_write(to, Some(look.agent), None, look.start, false);
        }
    }

    /// Judges the result, and gives each destination its source's value where that is certain.
    pub fn end(
        &self,
        look: Look,
        memory: &mut Memory,
        result: &Value,
        lossy: bool,
        now: u64,
    ) -> Verdict {
        let landed = *result == Value::OK;
        let changed = |&index: &Place| {
            self.sources.contains_key(&index) || memory.certain(index, look).is_none()
        };
        memory.untracked |= self.indexes.iter().any(changed);
        let (mut may_fail, mut must_fail) = (lossy || memory.untracked, self.must_fail);
        let mut values: FxHashMap<Place, Option<Content>> = FxHashMap::default();
        for &from in &self.read {
            may_fail |= memory.may_fail(from, look);
            let content = memory
                .certain(from, look)
                .filter(|_| !self.sources.contains_key(&from));
            must_fail |= content.is_some_and(|it| it.damage() == 2);
            values.insert(
                from,
                content
                    .filter(|it| it.damage() < 2)
                    .map(|it| Content::of(it.value)),
            );
        }
        for (&to, from) in &self.sources {
            if let Some(write) = memory.histories.find(to, Some(look.agent), look.start) {
                write.by_engine = true;
                write.content = from.and_then(|from| values[&from]).filter(|_| landed);
            }
            memory
                .histories
                .end(to, Some(look.agent), look.start, landed, now);
        }
        for &to in &self.rewritten {
            memory.histories.blur(to, look.start, now);
        }
        if must_fail && !memory.untracked {
            return expect_error(result);
        }
        expect_ok(result, may_fail)
    }
}
