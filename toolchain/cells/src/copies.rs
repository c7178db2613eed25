use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use rust_hdl::prelude::*;

use crate::origin::{Origin, publish};

/// Blocks that are all alike, such as the nodes of a machine. Index it like a `Vec`.
///
/// A copy is built only when Rust code touches it, as a probe or the `rust-hdl` engine does.
/// The others are elaborated as one, so a thousand take no more time or memory than that.
pub struct Copies<B> {
    make: Box<dyn Fn() -> B + Send + Sync>,
    /// Stands for all that are not built.
    pattern: OnceLock<Box<B>>,
    built: Vec<OnceLock<Box<B>>>,
}

impl<B> Copies<B> {
    /// `make` must give the same block every time.
    pub fn new(count: usize, make: impl Fn() -> B + Send + Sync + 'static) -> Self {
        Self {
            make: Box::new(make),
            pattern: OnceLock::new(),
            built: (0..count).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.built.len()
    }

    pub fn is_empty(&self) -> bool {
        self.built.is_empty()
    }

    fn fill<'a>(&self, place: &'a OnceLock<Box<B>>) -> &'a B {
        place.get_or_init(|| Box::new((self.make)()))
    }
}

impl<B> Default for Copies<B> {
    fn default() -> Self {
        Self::new(0, || unreachable!("there is no copy to make"))
    }
}

impl<B> Index<usize> for Copies<B> {
    type Output = B;

    fn index(&self, index: usize) -> &B {
        self.fill(&self.built[index])
    }
}

impl<B> IndexMut<usize> for Copies<B> {
    fn index_mut(&mut self, index: usize) -> &mut B {
        if self.built[index].get().is_none() {
            self.fill(&self.built[index]);
        }
        self.built[index].get_mut().expect("it has been built")
    }
}

impl<B> Logic for Copies<B> {
    fn update(&mut self) {}
}

impl<B: Block> Block for Copies<B> {
    fn connect_all(&mut self) {
        (0..self.len()).for_each(|index| self[index].connect_all());
    }

    fn update_all(&mut self) {
        (0..self.len()).for_each(|index| self[index].update_all());
    }

    fn has_changed(&self) -> bool {
        let mut built = self.built.iter().filter_map(OnceLock::get);
        built.any(|block| block.has_changed())
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        let mut first_unbuilt = None;
        for (index, copy) in self.built.iter().enumerate() {
            let name = format!("{name}${index}");
            match copy.get() {
                Some(block) => block.accept(&name, probe),
                None => match index - *first_unbuilt.get_or_insert(index) {
                    0 => self.fill(&self.pattern).accept(&name, probe),
                    _back => Repeat { _back }.accept(&name, probe),
                },
            }
        }
    }
}

#[derive(LogicBlock)]
struct Repeat {
    _back: usize,
}

impl Logic for Repeat {
    fn update(&mut self) {}

    fn timing(&self) -> Vec<TimingInfo> {
        publish(Origin::Repeat { back: self._back })
    }
}
