//! Streams a VCD. Cycle n starts with the rising edge at 4n ns. Cycle 0 has no edge, so it
//! shows the design at power-up for 2 ns and then with its first inputs.

use std::fs::File;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uncore_cells::packed::take;
use vcd::{IdCode, ReferenceIndex, SimulationCommand, TimescaleUnit, VarType};

use crate::engine::Watch;
use crate::netlist::{Driver, Enum, Field, Hierarchy, SignalRef, Type};
use crate::{Error, Result, file};

const PERIOD_NS: u64 = 4;

pub struct Wave {
    path: PathBuf,
    writer: vcd::Writer<BufWriter<File>>,
    /// All clocks are one variable.
    clock: Option<IdCode>,
    next_code: IdCode,
    signals: Vec<Traced>,
    /// For each word of a sample, the signal that it is part of.
    owners: Vec<usize>,
    last: Vec<u64>,
}

struct Traced {
    words: Range<usize>,
    variables: Vec<Variable>,
}

/// A signal, or a field of one.
struct Variable {
    code: IdCode,
    bits: Range<usize>,
    names: Option<Arc<Enum>>,
}

impl Wave {
    pub fn signals(design: &Hierarchy) -> Vec<SignalRef> {
        let all = (0..design.places.len()).flat_map(|place| design.own_signals(place));
        all.filter(|(_, signal)| signal.ty != Type::Clock)
            .map(|(at, _)| at)
            .collect()
    }

    /// Writes the header. `watch` must hold [`Self::signals`].
    pub fn create(path: &Path, design: &Hierarchy, watch: &Watch) -> Result<Self> {
        file::make_parent(path)?;
        let file = File::create(path).map_err(Error::at(path))?;
        let mut wave = Self {
            path: path.to_owned(),
            writer: vcd::Writer::new(BufWriter::with_capacity(1 << 16, file)),
            clock: None,
            next_code: IdCode::FIRST,
            signals: Vec::new(),
            owners: Vec::new(),
            last: watch.buffer(),
        };
        wave.write(|wave| {
            wave.writer.version("Uncore")?;
            wave.writer.timescale(1, TimescaleUnit::NS)?;
            wave.declare(design, 0, watch)?;
            wave.writer.enddefinitions()
        })?;
        Ok(wave)
    }

    fn write(&mut self, part: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        part(self).map_err(Error::at(&self.path))
    }

    fn new_code(&mut self) -> IdCode {
        let code = self.next_code;
        self.next_code = code.next();
        code
    }

    fn declare(&mut self, design: &Hierarchy, place: usize, watch: &Watch) -> io::Result<()> {
        let name = design
            .instance(place)
            .map_or(design.netlist.name(), |instance| &instance.name);
        self.writer.add_module(name)?;
        for (_, signal) in design.own_signals(place) {
            if signal.ty == Type::Clock {
                let code = self.clock.unwrap_or_else(|| self.new_code());
                self.clock = Some(code);
                self.writer
                    .var_def(VarType::Wire, 1, code, &signal.name, None)?;
                continue;
            }
            let is_register = matches!(signal.driver, Driver::Register(_));
            let kind = if is_register {
                VarType::Reg
            } else {
                VarType::Wire
            };
            let whole = Field {
                name: String::new(),
                offset: 0,
                ty: signal.ty.clone(),
            };
            let mut variables = Vec::new();
            for field in [whole].into_iter().chain(signal.ty.leaves()) {
                let name = format!("{}.{}", signal.name, field.name);
                variables.push(self.variable(kind, name.trim_end_matches('.'), field)?);
            }
            let words = watch.words(self.signals.len());
            self.owners.resize(words.end, self.signals.len());
            self.signals.push(Traced { words, variables });
        }
        for &child in &design.places[place].children {
            self.declare(design, child, watch)?;
        }
        self.writer.upscope()
    }

    fn variable(&mut self, kind: VarType, name: &str, field: Field) -> io::Result<Variable> {
        let (code, width) = (self.new_code(), field.ty.width());
        let names = if let Type::Enum(names) = field.ty {
            Some(names)
        } else {
            None
        };
        if names.is_some() {
            self.writer.var_def(VarType::String, 1, code, name, None)?;
        } else {
            let index = (width > 1).then_some(ReferenceIndex::Range(width as i32 - 1, 0));
            self.writer.var_def(kind, width as u32, code, name, index)?;
        }
        let bits = field.offset..field.offset + width;
        Ok(Variable { code, bits, names })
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
        self.clock
            .map_or(Ok(()), |code| self.writer.change_scalar(code, level))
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
        let Range { start, end } = self.bits;
        let part = |words, low: usize| take(words, low, (end - low).min(64));
        if (start..end)
            .step_by(64)
            .all(|low| part(new, low) == part(old, low))
        {
            return Ok(());
        }
        let bit = |position: usize| take(new, position, 1) == 1;
        match &self.names {
            Some(states) => {
                let name = states.variants.get(part(new, start) as usize);
                writer.change_string(self.code, name.map_or("?", String::as_str))
            }
            None if end - start == 1 => writer.change_scalar(self.code, bit(start)),
            None => {
                // Readers fill in leading zeros.
                let top = (start..end)
                    .rfind(|&position| bit(position))
                    .unwrap_or(start);
                writer.change_vector(
                    self.code,
                    (start..=top).rev().map(|position| bit(position).into()),
                )
            }
        }
    }
}
