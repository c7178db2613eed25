//! The words of all memories, end to end in one mapping. With a page each, small memories would
//! all compete for the same few lines of the cache.

use memmap2::{MmapMut, MmapOptions};

use super::flatten::Site;
use super::frame::Frame;
use super::layout::{Cell, Layout};
use crate::netlist::Hierarchy;
use crate::{Error, Result};

pub struct Memories {
    /// Where the frame points at each.
    pointers: Vec<Cell>,
    largest: usize,
    _pages: MmapMut,
}

impl Memories {
    /// Gives them their power-up contents, and points the frame at them.
    pub fn new(
        design: &Hierarchy,
        layout: &Layout,
        sites: &[Site],
        frame: &mut Frame,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for site in sites {
            let module = &design.netlist.modules[site.module];
            for (index, memory) in module.memories.iter().enumerate() {
                let entry = Cell::new(0, module.signals[memory.read_data].width()).size();
                let size = (entry << memory.address_bits).next_multiple_of(8);
                all.push((size, entry, &memory.initial, site.memory(layout, index)));
            }
        }
        // The small ones together, so that they touch few pages.
        all.sort_by_key(|(size, ..)| *size);
        let mut pages = zeroed(all.iter().map(|(size, ..)| size).sum())?;
        let mut start = 0;
        for &(size, entry, initial, _) in &all {
            for (address, value) in initial.iter().flatten() {
                let bytes = value.to_bytes_le();
                pages[start + address * entry..][..bytes.len()].copy_from_slice(&bytes);
            }
            start += size;
        }
        let mut address = pages.as_mut_ptr() as u64;
        for &(size, .., pointer) in &all {
            frame.store(pointer, [address]);
            address += size as u64;
        }
        Ok(Self {
            largest: all.last().map_or(0, |(size, ..)| *size),
            pointers: all.into_iter().map(|(.., pointer)| pointer).collect(),
            _pages: pages,
        })
    }

    /// Points a copy of the frame at words that any memory fits, and that nothing else uses.
    pub fn spare(&self, copy: &mut Frame) -> Result<MmapMut> {
        let mut spare = zeroed(self.largest)?;
        for &pointer in &self.pointers {
            copy.store(pointer, [spare.as_mut_ptr() as u64]);
        }
        Ok(spare)
    }
}

/// Anonymous pages are zero, and cost nothing until they are written.
fn zeroed(bytes: usize) -> Result<MmapMut> {
    (MmapOptions::new().no_reserve_swap().len(bytes).map_anon())
        .map_err(|cause| Error::Compile(format!("its memories need {bytes} bytes: {cause}")))
}
