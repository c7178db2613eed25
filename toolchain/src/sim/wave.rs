//! Streams a VCD. Cycle n starts with the rising edge at 4n ns. Cycle 0 has no edge, so it
//! shows the design at power-up for 2 ns and then with its first inputs.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use uncore_cells::packed::take;
use vcd::{IdCode, ReferenceIndex, SimulationCommand, TimescaleUnit, VarType};

use crate::engine::Watch;
use crate::netlist::{Driver, Field, Hierarchy, SignalRef, Type};
use crate::{Error, Result, file};

const PERIOD_NS: u64 = 4;

pub struct Wave {
    path: PathBuf,
    writer: vcd::Writer<BufWriter<File>>,
    /// One for each signal of the watch. Copies of a signal share its variables.
    signals: Vec<Traced>,
    /// For each word of a sample, the signal that it is part of.
    owners: Vec<usize>,
    last: Vec<u64>,
    has_clock: bool,
}

/// All clocks are one variable.
const CLOCK: IdCode = IdCode::FIRST;

struct Traced {
    words: Range<usize>,
    variables: Vec<Variable>,
}

/// A signal, or a field of one.
struct Variable {
    code: IdCode,
    /// Its name is empty, or that of the field.
    field: Field,
    width: usize,
}

impl Wave {
    pub fn signals(design: &Hierarchy) -> Vec<SignalRef> {
        let all = (0..design.places.len()).flat_map(|place| design.own_signals(place));
        let sources =
            all.filter(|(at, signal)| signal.ty != Type::Clock && design.source(*at) == *at);
        sources.map(|(at, _)| at).collect()
    }

    /// Writes the header. `watch` must hold [`Self::signals`].
    pub fn create(path: &Path, design: &Hierarchy, watch: &Watch) -> Result<Self> {
        file::make_parent(path)?;
        let file = File::create(path).map_err(Error::at(path))?;
        let mut wave = Self {
            path: path.to_owned(),
            writer: vcd::Writer::new(BufWriter::with_capacity(1 << 16, file)),
            signals: Vec::new(),
            owners: Vec::new(),
            last: watch.buffer(),
            has_clock: design.netlist.top().clock().is_some(),
        };
        let mut code = CLOCK;
        for (index, &at) in watch.signals.iter().enumerate() {
            let ty = &design.signal(at).ty;
            let whole = Field {
                name: String::new(),
                offset: 0,
                ty: ty.clone(),
            };
            let variables = [whole].into_iter().chain(ty.leaves()).map(|field| {
                code = code.next();
                Variable {
                    code,
                    width: field.ty.width(),
                    field,
                }
            });
            let (words, variables) = (watch.words(index), variables.collect());
            wave.owners.resize(words.end, index);
            wave.signals.push(Traced { words, variables });
        }
        let indexes = watch.signals.iter().copied().zip(0..).collect();
        wave.write(|wave| {
            wave.writer.version("Uncore")?;
            wave.writer.timescale(1, TimescaleUnit::NS)?;
            wave.declare(design, 0, &indexes)?;
            wave.writer.enddefinitions()
        })?;
        Ok(wave)
    }

    fn write(&mut self, part: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        part(self).map_err(Error::at(&self.path))
    }

    fn declare(
        &mut self,
        design: &Hierarchy,
        place: usize,
        indexes: &FxHashMap<SignalRef, usize>,
    ) -> io::Result<()> {
        let name = design
            .instance(place)
            .map_or(design.netlist.name(), |instance| &instance.name);
        self.writer.add_module(name)?;
        for (at, signal) in design.own_signals(place) {
            if signal.ty == Type::Clock {
                self.writer
                    .var_def(VarType::Wire, 1, CLOCK, &signal.name, None)?;
                continue;
            }
            for Variable { code, field, width } in
                &self.signals[indexes[&design.source(at)]].variables
            {
                let name = format!("{}.{}", signal.name, field.name);
                let (kind, width) = match (&field.ty, &signal.driver) {
                    (Type::Enum(_), _) => (VarType::String, 1),
                    (_, Driver::Register(_)) => (VarType::Reg, *width as u32),
                    _ => (VarType::Wire, *width as u32),
                };
                let index = (width > 1).then_some(ReferenceIndex::Range(width as i32 - 1, 0));
                self.writer
                    .var_def(kind, width, *code, name.trim_end_matches('.'), index)?;
            }
        }
        for &child in &design.places[place].children {
            self.declare(design, child, indexes)?;
        }
        self.writer.upscope()
    }

    /// Dumps the values at power-up.
    pub fn start(&mut self, words: &[u64]) -> Result<()> {
        self.write(|wave| {
            wave.writer.timestamp(0)?;
            wave.writer.begin(SimulationCommand::Dumpvars)?;
            wave.set_clock(false)?;
            wave.last = words.iter().map(|word| !word).collect();
            wave.changes(words)?;
            wave.writer.end()
        })
    }

    pub fn cycle(&mut self, cycle: u64, words: &[u64]) -> Result<()> {
        self.write(|wave| {
            if cycle > 0 {
                wave.writer.timestamp(cycle * PERIOD_NS)?;
                wave.set_clock(true)?;
                wave.changes(words)?;
            }
            wave.writer.timestamp(cycle * PERIOD_NS + PERIOD_NS / 2)?;
            if cycle > 0 {
                wave.set_clock(false)
            } else {
                wave.changes(words)
            }
        })
    }

    /// Ends the file at the end of `cycle`.
    pub fn finish(mut self, cycle: u64) -> Result<()> {
        self.write(|wave| {
            wave.writer.timestamp((cycle + 1) * PERIOD_NS)?;
            wave.writer.flush()
        })
    }

    fn set_clock(&mut self, level: bool) -> io::Result<()> {
        if self.has_clock {
            self.writer.change_scalar(CLOCK, level)
        } else {
            Ok(())
        }
    }

    fn changes(&mut self, words: &[u64]) -> io::Result<()> {
        let mut word = 0;
        while let Some(skipped) =
            (words[word..].iter().zip(&self.last[word..])).position(|(new, old)| new != old)
        {
            let signal = &self.signals[self.owners[word + skipped]];
            let (new, old) = (
                &words[signal.words.clone()],
                &mut self.last[signal.words.clone()],
            );
            for variable in &signal.variables {
                variable.write_if_changed(&mut self.writer, new, old)?;
            }
            old.copy_from_slice(new);
            word = signal.words.end;
        }
        Ok(())
    }
}

impl Variable {
    fn write_if_changed(
        &self,
        writer: &mut vcd::Writer<BufWriter<File>>,
        new: &[u64],
        old: &[u64],
    ) -> io::Result<()> {
        let (start, end) = (self.field.offset, self.field.offset + self.width);
        let part = |words, low: usize| take(words, low, (end - low).min(64));
        let lows = (start..end).step_by(64);
        if lows.clone().all(|low| part(new, low) == part(old, low)) {
            return Ok(());
        }
        match &self.field.ty {
            Type::Enum(states) => {
                let name = states.variants.get(part(new, start) as usize);
                writer.change_string(self.code, name.map_or("?", String::as_str))
            }
            _ if self.width == 1 => writer.change_scalar(self.code, part(new, start) == 1),
            // `change_vector` formats bit by bit, which takes most of a run's time.
            _ => {
                let (out, mut words) = (writer.writer(), lows.rev().map(|low| part(new, low)));
                write!(out, "b{:b}", words.find(|word| *word != 0).unwrap_or(0))?;
                words.try_for_each(|word| write!(out, "{word:064b}"))?;
                writeln!(out, " {}", self.code)
            }
        }
    }
}
