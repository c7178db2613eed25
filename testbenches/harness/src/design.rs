use serde::Serialize;
use uncore_cells::prelude::{Bit, Block, Clock, In, Signal};
use uncore_register_map::Entry;
use uncore_toolchain::Netlist;

use crate::bench::{Directed, Testbench};
use crate::block_bench::{BlockBench, PortLevel};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::parameter::{Parameter, Params, Setting};
use crate::scenario::Scenario;
use crate::soak::{Soak, SoakBlock};
use crate::wording::{quoted, unknown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Block,
    System,
    Soak,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::System => "system",
            Self::Soak => "soak",
        }
    }
}

/// Parameters at which a design is proved.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    /// Such as `"cpus=1 clusters=2"`; see [`Design::params_at`].
    pub settings: &'static str,
    /// Whether it is fast enough for every CI run.
    pub quick: bool,
}

pub type Parts = fn(&Params) -> uncore_toolchain::Result<Vec<Netlist>>;

/// All that the commands know of a design. One of its constructors and a few of the methods
/// after them make an entry for the catalogue.
pub struct Design {
    pub name: String,
    pub kind: Kind,
    pub family: &'static str,
    pub summary: String,
    pub parameters: Vec<Parameter>,
    /// Settings to test and lint besides the defaults, such as `"cpus=1 clusters=4"`.
    pub corners: Vec<&'static str>,
    pub proofs: Vec<Proof>,
    /// Blocks of the design that its proofs take one by one, in place of the whole.
    pub proved_parts: Option<Parts>,
    pub target_mhz: u32,
    /// The settings at which it is timed and replayed on gates; `""` unless it is too large.
    pub synthesized_at: &'static str,
    /// What the export's C header and data sheet list.
    pub register_map: &'static [Entry],
    cross_check: fn(&Params) -> std::result::Result<(), String>,
    pub(crate) patience: fn(&Params) -> u64,
    pub(crate) tests: Tests,
}

pub(crate) enum Tests {
    Agents(Box<dyn Testbench>),
    Soak(Box<dyn Soak>),
}

impl Design {
    /// A whole machine, which is its own family.
    pub fn system(name: &'static str, summary: &str, testbench: impl Testbench) -> Self {
        let tests = Tests::Agents(Box::new(testbench));
        Self::new(name, Kind::System, name, summary, tests)
    }

    /// A block that is tested at its ports against a model.
    pub fn block(name: &str, family: &'static str, summary: &str, bench: impl BlockBench) -> Self {
        Self::block_with_agents(name, family, summary, PortLevel(bench))
    }

    /// A block that is tested like a system, by agents with verbs of its own.
    pub fn block_with_agents(
        name: &str,
        family: &'static str,
        summary: &str,
        testbench: impl Testbench,
    ) -> Self {
        let tests = Tests::Agents(Box::new(testbench));
        Self::new(name, Kind::Block, family, summary, tests)
    }

    /// The closed twin of `system`, with its parameters and clock target, `seed` and `load`.
    /// The block's outputs are `completed`, `errors` and `signature`.
    pub fn soak<B: Block + 'static>(
        system: &Self,
        build: fn(&Params) -> B,
        clock: fn(&mut B) -> &mut Signal<In, Clock>,
        reset: fn(&mut B) -> &mut Signal<In, Bit>,
    ) -> Self {
        let name = format!("{}-soak", system.name);
        let summary = format!("`{}` with on-chip traffic and checkers", system.name);
        let tests = Tests::Soak(Box::new(SoakBlock {
            build,
            clock,
            reset,
        }));
        let load = "the percent chance that an idle agent starts an operation in a cycle";
        Self {
            parameters: system.parameters.clone(),
            target_mhz: system.target_mhz,
            synthesized_at: system.synthesized_at,
            cross_check: system.cross_check,
            patience: system.patience,
            ..Self::new(&name, Kind::Soak, system.family, &summary, tests)
        }
        .parameter(Parameter::number(
            "seed",
            1,
            0..=u64::MAX,
            "picks the traffic",
        ))
        .parameter(Parameter::number("load", 50, 1..=100, load))
        .corners(&["load=1", "load=100"])
    }

    fn new(name: &str, kind: Kind, family: &'static str, summary: &str, tests: Tests) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            family,
            summary: summary.to_owned(),
            parameters: Vec::new(),
            corners: Vec::new(),
            proofs: Vec::new(),
            proved_parts: None,
            target_mhz: 250,
            synthesized_at: "",
            register_map: &[],
            cross_check: |_| Ok(()),
            patience: |_| 10_000,
            tests,
        }
    }

    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Sets the rule across parameters, whose message should quote the values.
    pub fn cross_check(mut self, rule: fn(&Params) -> std::result::Result<(), String>) -> Self {
        self.cross_check = rule;
        self
    }

    pub fn corners(mut self, corners: &[&'static str]) -> Self {
        self.corners.extend(corners);
        self
    }

    /// Adds proofs that CI runs; `""` stands for the defaults.
    pub fn quick_proofs(self, settings: &[&'static str]) -> Self {
        self.prove(settings, true)
    }

    pub fn long_proofs(self, settings: &[&'static str]) -> Self {
        self.prove(settings, false)
    }

    /// For a design whose proof does not converge whole. Each part is proved under its own
    /// assumptions, which the design's simulations check.
    pub fn proved_in_parts(mut self, parts: Parts) -> Self {
        self.proved_parts = Some(parts);
        self
    }

    fn prove(mut self, settings: &[&'static str], quick: bool) -> Self {
        let proofs = settings.iter().map(|settings| Proof { settings, quick });
        self.proofs.extend(proofs);
        self
    }

    /// Replaces the clock target of 250 MHz.
    pub fn target_mhz(self, target_mhz: u32) -> Self {
        Self { target_mhz, ..self }
    }

    pub fn register_map(mut self, entries: &'static [Entry]) -> Self {
        self.register_map = entries;
        self
    }

    /// Names the settings, such as those of one node with its router, at which a system that
    /// is too large for an FPGA is synthesized. They become a corner too.
    pub fn synthesized_at(self, synthesized_at: &'static str) -> Self {
        Self {
            synthesized_at,
            ..self
        }
    }

    /// Replaces the 10,000 cycles without progress after which a run fails.
    pub fn patience(self, patience: fn(&Params) -> u64) -> Self {
        Self { patience, ..self }
    }

    /// The defaults, changed by `KEY=VALUE` settings, of which the last for a key counts.
    pub fn params(&self, settings: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Params> {
        let refuse = |why| Error::BadInput(format!("{}: {why}", self.name));
        let mut given = Params(Vec::new());
        for setting in settings {
            (given.0).insert(0, self.setting(setting.as_ref()).map_err(refuse)?);
        }
        let full = matches!(given.get("size"), Some(Setting::Word(size)) if size == "full");
        let values = self.parameters.iter().map(|parameter| {
            let default = parameter.at_full_size.as_ref().filter(|_| full);
            let value = given.get(parameter.name()).or(default);
            (
                parameter.name(),
                value.unwrap_or(&parameter.default).clone(),
            )
        });
        let params = Params(values.collect());
        (self.cross_check)(&params).map_err(refuse)?;
        Ok(params)
    }

    /// The parameters at a corner or a proof; `""` gives the defaults.
    pub fn params_at(&self, settings: &str) -> Result<Params> {
        self.params(settings.split_whitespace())
    }

    /// The parameters at which it is synthesized, changed by `settings`.
    pub fn params_for_synthesis(&self, settings: &[String]) -> Result<Params> {
        let given = settings.iter().map(String::as_str);
        self.params(self.synthesized_at.split_whitespace().chain(given))
    }

    /// The defaults, and then each corner.
    pub fn all_corners(&self) -> Result<Vec<Params>> {
        let reduced = Some(&self.synthesized_at).filter(|settings| !settings.is_empty());
        let corners = [""].iter().chain(reduced).chain(&self.corners);
        corners.map(|corner| self.params_at(corner)).collect()
    }

    /// The fewest `KEY=VALUE` settings that give `params`.
    pub fn settings(&self, params: &Params) -> Vec<String> {
        let full = matches!(params.get("size"), Some(Setting::Word(size)) if size == "full");
        let pairs = self.parameters.iter().zip(&params.0);
        let changed = pairs.filter(|(parameter, (_, value))| {
            let default = parameter.at_full_size.as_ref().filter(|_| full);
            value != default.unwrap_or(&parameter.default)
        });
        let spell = |(_, (name, value)): (_, &(_, Setting))| format!("{name}={value}");
        changed.map(spell).collect()
    }

    fn setting(&self, text: &str) -> std::result::Result<(&'static str, Setting), String> {
        let Some((key, value)) = text.split_once('=') else {
            return Err(format!("write {} as KEY=VALUE", quoted(text)));
        };
        // A machine with nothing to scale down is always at its full size.
        let size = (self.kind != Kind::Block).then(Parameter::size);
        let parameter = (self.parameters.iter().chain(&size))
            .find(|parameter| parameter.name().eq_ignore_ascii_case(key.trim()))
            .ok_or_else(|| {
                unknown(
                    "parameter",
                    key,
                    self.parameters.iter().map(Parameter::name),
                )
            })?;
        Ok((parameter.name(), parameter.parse(value.trim())?))
    }

    /// The exported top module's name, unless the user gives another.
    pub fn top_module(&self) -> String {
        format!("uncore_{}", self.name.replace('-', "_"))
    }

    pub fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist> {
        Ok(match &self.tests {
            Tests::Agents(testbench) => testbench.netlist(params, top_module)?,
            Tests::Soak(soak) => soak.netlist(params, top_module)?,
        })
    }

    /// The agents and verbs. A soak design has none, which is an error.
    pub fn language(&self, params: &Params) -> Result<Language> {
        Ok(self.testbench()?.language(params))
    }

    /// The built-in scenario, named `built-in`, and then the directed ones.
    pub fn scenarios(&self, params: &Params) -> Vec<Directed> {
        let Tests::Agents(testbench) = &self.tests else {
            return Vec::new();
        };
        let built_in = Directed::new(Directed::BUILT_IN, testbench.scenario(params));
        let mut scenarios = vec![built_in];
        scenarios.extend(testbench.directed(params));
        scenarios
    }

    /// The one of [`Self::scenarios`] that is called `name`.
    pub fn scenario(&self, params: &Params, name: &str) -> Result<Scenario> {
        let (language, all) = (self.language(params)?, self.scenarios(params));
        let Some(found) = all.iter().find(|scenario| scenario.name == name) else {
            let message = unknown("scenario", name, all.iter().map(|scenario| scenario.name));
            return Err(Error::BadInput(format!("{}: {message}", self.name)));
        };
        Scenario::parse(language, &format!("the {name} scenario"), &found.text)
    }

    /// The signals below the top module that a first look at a wave should show.
    pub fn chief_signals(&self, params: &Params) -> Vec<String> {
        let testbench = self.testbench();
        testbench.map_or(Vec::new(), |testbench| testbench.chief_signals(params))
    }

    pub(crate) fn testbench(&self) -> Result<&dyn Testbench> {
        match &self.tests {
            Tests::Agents(testbench) => Ok(testbench.as_ref()),
            Tests::Soak(_) => Err(Error::BadInput(format!(
                "{} makes its own traffic and takes no scenario; use `--cycles N`, or `{}`",
                self.name, self.family
            ))),
        }
    }
}
