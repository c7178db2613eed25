//! GTKWave's compressed format. The `fst-writer` crate cannot write text, which states and
//! transactions need, and GTKWave's own library is C.
//!
//! A file is a header, the hierarchy, the widths, and blocks of changes sorted by variable.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use uncore_cells::packed::take;

use super::format::{Code, Format, Kind, Scope};

/// The changes that are gathered in memory before they become a block.
const BLOCK_BYTES: usize = 1 << 24;
const SHORTEST_WORTH_COMPRESSING: usize = 32;
const NANOSECONDS: i8 = -9;

const HEADER_BLOCK: u8 = 0;
const WIDTHS_BLOCK: u8 = 3;
const HIERARCHY_BLOCK: u8 = 6;
const CHANGES_BLOCK: u8 = 8;
const OPEN_SCOPE: u8 = 254;
const CLOSE_SCOPE: u8 = 255;
const LZ4: u8 = b'4';

pub struct Fst {
    file: File,
    hierarchy: Vec<u8>,
    scopes: u64,
    declarations: u64,
    blocks: u64,
    first_time: Option<u64>,
    /// The time steps of the block in hand.
    times: Vec<u64>,
    chains: Vec<Chain>,
    buffered: usize,
    /// Every bit as a digit, as it was before the block in hand.
    frame: Vec<u8>,
}

/// One variable's changes in the block in hand.
#[derive(Default)]
struct Chain {
    /// 0 for text.
    width: usize,
    bytes: Vec<u8>,
    last_step: usize,
    last_bit: bool,
}

#[inline]
fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// A positive number where the reader expects a signed one.
fn put_signed(bytes: &mut Vec<u8>, number: u64) {
    put_number(bytes, number);
    if let Some(last) = bytes.last_mut().filter(|last| **last >= 0x40) {
        *last |= 0x80;
        bytes.push(0);
    }
}

fn words(numbers: &[u64]) -> Vec<u8> {
    Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()))
}

impl Fst {
    pub fn new(file: File) -> Self {
        Self {
            file,
            hierarchy: Vec::new(),
            scopes: 0,
            declarations: 0,
            blocks: 0,
            first_time: None,
            times: Vec::new(),
            chains: Vec::new(),
            buffered: 0,
            frame: Vec::new(),
        }
    }

    fn write_block(&mut self, kind: u8, parts: &[&[u8]]) -> io::Result<()> {
        let length = 8 + parts.iter().map(|part| part.len() as u64).sum::<u64>();
        self.file.write_all(&[kind])?;
        self.file.write_all(&length.to_be_bytes())?;
        parts.iter().try_for_each(|part| self.file.write_all(part))
    }

    /// Brings the header up to date, so that the file can be read after any block.
    fn write_header(&mut self, last_time: u64) -> io::Result<()> {
        let span = words(&[self.first_time.unwrap_or(0), last_time]);
        let byte_order = std::f64::consts::E.to_le_bytes();
        let codes = self.chains.len() as u64;
        let counts = words(&[0, self.scopes, self.declarations, codes, self.blocks]);
        // The version, then no date, Verilog as the language, and no offset to the times.
        let mut rest = super::WAVE_VERSION.as_bytes().to_vec();
        rest.resize(128 + 119 + 1 + 8, 0);
        self.file.rewind()?;
        let parts: [&[u8]; 5] = [&span, &byte_order, &counts, &[NANOSECONDS as u8], &rest];
        self.write_block(HEADER_BLOCK, &parts)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    /// Starts a change with the steps since the variable's last, above `shift` bits of `flags`.
    #[inline]
    fn begin_change(&mut self, code: Code, shift: u32, flags: u64) -> &mut Chain {
        let (chain, step) = (&mut self.chains[code as usize], self.times.len() - 1);
        let steps = (step - std::mem::replace(&mut chain.last_step, step)) as u64;
        put_number(&mut chain.bytes, steps << shift | flags);
        self.buffered += 1 + chain.width / 8;
        chain
    }

    /// The chains end to end, and the table of where each starts.
    fn pack_chains(&self) -> (Vec<u8>, Vec<u8>) {
        let (mut packed, mut table) = (vec![LZ4], Vec::new());
        let mut previous = 0;
        for run in (self.chains).chunk_by(|a, b| a.bytes.is_empty() && b.bytes.is_empty()) {
            let bytes = &run[0].bytes;
            if bytes.is_empty() {
                put_number(&mut table, (run.len() as u64) << 1);
                continue;
            }
            put_signed(&mut table, ((packed.len() - previous) as u64) << 1 | 1);
            previous = packed.len();
            let small = (bytes.len() >= SHORTEST_WORTH_COMPRESSING)
                .then(|| lz4_flex::compress(bytes))
                .filter(|small| small.len() < bytes.len());
            put_number(
                &mut packed,
                small.as_ref().map_or(0, |_| bytes.len() as u64),
            );
            packed.extend_from_slice(small.as_ref().unwrap_or(bytes));
        }
        (packed, table)
    }

    fn advance_frame(&mut self) {
        let mut rest = &mut self.frame[..];
        for chain in &mut self.chains {
            let digits;
            (digits, rest) = rest.split_at_mut(chain.width);
            if chain.bytes.is_empty() {
                continue;
            }
            let last = &chain.bytes[chain.bytes.len() - chain.width.div_ceil(8)..];
            for (place, digit) in digits.iter_mut().enumerate() {
                *digit = b'0'
                    + match chain.width {
                        1 => u8::from(chain.last_bit),
                        _ => last[place / 8] >> (7 - place % 8) & 1,
                    };
            }
            chain.bytes.clear();
            chain.last_step = 0;
        }
    }
}

impl Format for Fst {
    fn open_scope(&mut self, name: &str, scope: Scope) {
        let kind = match scope {
            Scope::Instance => 0,
            Scope::Group => 3,
        };
        self.scopes += 1;
        self.hierarchy.extend([OPEN_SCOPE, kind]);
        self.hierarchy.extend(name.bytes().chain([0, 0]));
    }

    fn close_scope(&mut self) {
        self.hierarchy.push(CLOSE_SCOPE);
    }

    fn declare(&mut self, name: &str, kind: Kind, code: Code) {
        let (tag, width) = match kind {
            Kind::Wire(width) => (16, width),
            Kind::Register(width) => (5, width),
            Kind::Text => (21, 0),
        };
        self.declarations += 1;
        self.hierarchy.extend([tag, 0]);
        self.hierarchy.extend(name.bytes());
        if width > 1 {
            (self.hierarchy).extend(format!(" [{}:0]", width - 1).bytes());
        }
        self.hierarchy.push(0);
        put_number(&mut self.hierarchy, width as u64);
        if code as usize == self.chains.len() {
            self.hierarchy.push(0);
            self.frame.resize(self.frame.len() + width, b'x');
            self.chains.push(Chain {
                width,
                ..Chain::default()
            });
        } else {
            put_number(&mut self.hierarchy, u64::from(code) + 1);
        }
    }

    fn end_declarations(&mut self) -> io::Result<()> {
        self.write_header(0)?;
        let hierarchy = std::mem::take(&mut self.hierarchy);
        let size = words(&[hierarchy.len() as u64]);
        self.write_block(HIERARCHY_BLOCK, &[&size, &lz4_flex::compress(&hierarchy)])?;
        let mut widths = Vec::new();
        for chain in &self.chains {
            let width = Some(chain.width as u64).filter(|&width| width > 0);
            put_number(&mut widths, width.unwrap_or(u32::MAX.into()));
        }
        let sizes = words(&[widths.len() as u64, self.chains.len() as u64]);
        self.write_block(WIDTHS_BLOCK, &[&sizes, &widths])
    }

    fn time(&mut self, time: u64) -> io::Result<()> {
        if self.buffered >= BLOCK_BYTES {
            self.finish()?;
        }
        self.first_time.get_or_insert(time);
        self.times.push(time);
        self.buffered += size_of::<u64>();
        Ok(())
    }

    #[inline]
    fn number(&mut self, code: Code, value: u64) {
        match self.chains[code as usize].width {
            1 => self.begin_change(code, 2, value << 1).last_bit = value == 1,
            _ => self.wide(code, &[value]),
        }
    }

    /// The bits go from the most significant, and zeros fill up the last byte.
    #[inline]
    fn wide(&mut self, code: Code, words: &[u64]) {
        let chain = self.begin_change(code, 1, 0);
        let mut left = chain.width;
        while left > 0 {
            let count = left.min(64);
            left -= count;
            let length = chain.bytes.len() + count.div_ceil(8);
            let word = take(words, left, count) << (64 - count);
            chain.bytes.extend_from_slice(&word.to_be_bytes());
            chain.bytes.truncate(length);
        }
    }

    fn text(&mut self, code: Code, text: &str) {
        let chain = self.begin_change(code, 1, 0);
        put_number(&mut chain.bytes, text.len() as u64);
        chain.bytes.extend_from_slice(text.as_bytes());
        self.buffered += text.len();
    }

    /// Writes the block in hand.
    fn finish(&mut self) -> io::Result<()> {
        let times = std::mem::take(&mut self.times);
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else {
            return Ok(());
        };
        let unpacked = self.chains.iter().map(|chain| chain.bytes.len() as u64);
        let mut head = words(&[first, last, unpacked.sum()]);
        let (frame, codes) = (self.frame.len() as u64, self.chains.len() as u64);
        for number in [frame, frame, codes] {
            put_number(&mut head, number);
        }
        head.extend_from_slice(&self.frame);
        put_number(&mut head, codes);
        let (chains, mut table) = self.pack_chains();
        table.extend(words(&[table.len() as u64]));

        let mut steps = Vec::new();
        for (time, before) in times.iter().zip([0].iter().chain(&times)) {
            put_number(&mut steps, time - before);
        }
        let size = steps.len() as u64;
        steps.extend(words(&[size, size, times.len() as u64]));
        self.write_block(CHANGES_BLOCK, &[&head, &chains, &table, &steps])?;

        self.advance_frame();
        self.buffered = 0;
        self.blocks += 1;
        self.write_header(last)
    }
}
