//! The scopes and variables that a selection keeps.

use rustc_hash::FxHashMap;
use uncore_toolchain::{CAPTION_SCOPE, WAVE_VERSION};
use wellen::{Hierarchy, SignalEncoding, SignalRef, Var};

use super::Selection;
use crate::changes::Changes;
use crate::trace::{Kind, Signal, Variable, below, join};

const WIDEST: u32 = 1 << 20;

#[derive(Default)]
pub struct Names {
    pub scopes: Vec<String>,
    pub variables: Vec<Variable>,
    pub root: String,
    pub signals: Vec<Signal>,
    /// Each signal as `wellen` knows it.
    pub sources: Vec<SignalRef>,
    /// For signals that are enums, the name of each string of bits.
    pub states: FxHashMap<usize, FxHashMap<String, String>>,
    /// The testbench's text signals, which are no variables here.
    pub captions: Vec<(String, usize)>,
    pub clock: Option<usize>,
    /// Whether Uncore wrote the wave, so that its period is known.
    pub is_ours: bool,
    numbers: FxHashMap<SignalRef, usize>,
}

/// Says that there is no such thing, and offers the nearest.
pub fn unknown(kind: &str, name: &str, choices: impl Iterator<Item = String>) -> String {
    let likeness = |choice: &String| (strsim::jaro(name, choice) * 1e6) as u64;
    let inside = format!(".{name}");
    match choices.max_by_key(|choice| (choice.ends_with(&inside), likeness(choice))) {
        Some(nearest) => format!("there is no {kind} `{name}`; the nearest is `{nearest}`"),
        None => format!("there is no {kind} `{name}`"),
    }
}

/// The name with its bits, unless they are all of it.
fn name_of(var: &Var, hierarchy: &Hierarchy) -> String {
    // A tab before the bits stays in the name.
    let name = var.name(hierarchy).trim_end();
    match var.index().map(|index| (index.msb(), index.lsb())) {
        Some((high, low)) if high == low => format!("{name}[{low}]"),
        Some((high, low)) if high.min(low) != 0 => format!("{name}[{high}:{low}]"),
        _ => name.to_owned(),
    }
}

/// Lower for a likelier clock.
fn clock_rank(name: &str) -> Option<u8> {
    let name = name.to_ascii_lowercase();
    let bare = name.trim_start_matches("i_").trim_end_matches("_i");
    match bare {
        "clock" | "clk" => Some(0),
        _ if bare.ends_with("clk") || bare.ends_with("clock") => Some(1),
        _ => (bare.starts_with("clk") && !bare.ends_with("en")).then_some(2),
    }
}

impl Names {
    pub fn choose(hierarchy: &Hierarchy, selection: &Selection) -> Result<Self, String> {
        let mut all = vec![(String::new(), Vec::from_iter(hierarchy.vars()))];
        let mut pending = Vec::from_iter(hierarchy.scopes().map(|scope| (0, scope)));
        let tops = pending.len();
        pending.reverse();
        while let Some((parent, scope)) = pending.pop() {
            let (scope, first_child) = (&hierarchy[scope], pending.len());
            pending.extend(scope.scopes(hierarchy).map(|child| (all.len(), child)));
            pending[first_child..].reverse();
            let path = join(&all[parent].0, scope.name(hierarchy));
            all.push((path, scope.vars(hierarchy).collect()));
        }
        let top = match (tops, all[0].1.len()) {
            (1, 0) => all[1].0.clone(),
            _ => String::new(),
        };
        let find = |name: &String| {
            let paths = all.iter().skip(1).map(|(path, _)| path);
            let spellings = [name.trim().to_owned(), join(&top, name.trim())];
            let found = spellings
                .into_iter()
                .find(|it| paths.clone().any(|path| path == it));
            found.ok_or_else(|| unknown("scope", name, paths.cloned()))
        };
        let chosen: Vec<String> = selection
            .scopes
            .iter()
            .map(find)
            .collect::<Result<_, _>>()?;

        let mut names = Self {
            root: if let [only] = &chosen[..] { only } else { &top }.clone(),
            is_ours: hierarchy.version().trim() == WAVE_VERSION,
            ..Self::default()
        };
        let captions = join(&top, CAPTION_SCOPE);
        // A user's own instance may have that name too.
        let verdict = hierarchy.lookup_var(&[&*top, CAPTION_SCOPE], "verdict");
        let has_run = names.is_ours && verdict.is_some();
        for (path, vars) in &all {
            let vars = vars.iter().map(|&var| &hierarchy[var]);
            if let Some(rest) = below(path, &captions).filter(|_| has_run) {
                for var in vars {
                    let signal = names.signal(var, hierarchy)?;
                    (names.captions).push((join(rest, var.name(hierarchy)), signal));
                }
            } else if chosen.is_empty() || chosen.iter().any(|it| below(path, it).is_some()) {
                for var in vars {
                    let variable = Variable {
                        scope: names.scopes.len(),
                        name: name_of(var, hierarchy),
                        signal: names.signal(var, hierarchy)?,
                    };
                    names.variables.push(variable);
                }
                names.scopes.push(path.clone());
            }
        }
        // The order of declaration, which the scopes of dotted names have upset.
        (names.captions).sort_by_key(|(_, signal)| names.sources[*signal].index());
        if names.variables.is_empty() {
            return Err("there are no signals to read".to_owned());
        }

        let bits = all.iter().flat_map(|(path, vars)| {
            let vars = vars.iter().map(move |&var| (path, &hierarchy[var]));
            vars.filter(|(_, var)| var.is_1bit(hierarchy))
        });
        let clock = match &selection.clock {
            Some(name) => {
                let paths = bits.map(|(path, var)| (join(path, &name_of(var, hierarchy)), var));
                let spellings = [name.clone(), join(&top, name), join(&names.root, name)];
                let found = paths.clone().find(|(path, _)| spellings.contains(path));
                let missing = || unknown("one-bit signal", name, paths.map(|(path, _)| path));
                Some(found.ok_or_else(missing)?.1)
            }
            None => {
                let rank = |(path, var): (&String, &Var)| {
                    let rank = clock_rank(var.name(hierarchy))?;
                    let elsewhere = below(path, &names.root).is_none();
                    Some((elsewhere, path.matches('.').count(), rank))
                };
                let ranked = bits.filter_map(|bit| Some((rank(bit)?, bit.1)));
                ranked.min_by_key(|(rank, _)| *rank).map(|(_, var)| var)
            }
        };
        names.clock = clock.map(|var| names.signal(var, hierarchy)).transpose()?;
        Ok(names)
    }

    fn signal(&mut self, var: &Var, hierarchy: &Hierarchy) -> Result<usize, String> {
        let number = *(self.numbers.entry(var.signal_ref())).or_insert(self.signals.len());
        if number < self.signals.len() {
            return Ok(number);
        }
        let (mut kind, width) = match var.signal_encoding(hierarchy) {
            SignalEncoding::BitVector(0) => (Kind::Event, 0),
            SignalEncoding::BitVector(width) => (Kind::Bits, width),
            SignalEncoding::Real => (Kind::Real, 0),
            _ => (Kind::Text, 0),
        };
        if width > WIDEST {
            let name = var.full_name(hierarchy);
            return Err(format!(
                "`{name}` has {width} bits, and the limit is {WIDEST}"
            ));
        }
        if let Some((_, states)) = var.enum_type(hierarchy) {
            let states = states
                .iter()
                .map(|(bits, name)| (bits.to_string(), name.to_string()));
            self.states.insert(number, states.collect());
            kind = Kind::Text;
        }
        self.sources.push(var.signal_ref());
        let changes = Changes::default();
        self.signals.push(Signal {
            kind,
            width,
            changes,
        });
        Ok(number)
    }
}
