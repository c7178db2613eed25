use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;
use uncore_harness::{Design, Kind, Params, Setting};
use uncore_toolchain::netlist::Role;

use crate::choice::Settings;
use crate::output::{print, print_json, table};

/// List the designs, or one design's parameters, ports and scenario verbs
#[derive(Args)]
pub struct List {
    /// The design to describe
    name: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    kind: Kind,
    family: &'a str,
    summary: &'a str,
    params: Params,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    entry: Entry<'a>,
    target_mhz: u32,
    parameters: Vec<Parameter>,
    ports: Vec<Port>,
    agents: Option<String>,
    verbs: Vec<Verb>,
    scenarios: Vec<&'static str>,
}

#[derive(Serialize)]
struct Parameter {
    name: &'static str,
    value: Option<Setting>,
    choices: String,
    help: &'static str,
}

#[derive(Serialize)]
struct Port {
    name: String,
    direction: &'static str,
    width: usize,
}

#[derive(Serialize)]
struct Verb {
    name: &'static str,
    usage: String,
    agents: &'static [&'static str],
    help: &'static str,
}

impl List {
    pub fn run(self, json: bool) -> Result<bool> {
        match &self.name {
            Some(name) => self.describe(&uncore_catalogue::find(name)?, json)?,
            None => self.list_all(json)?,
        }
        Ok(true)
    }

    fn list_all(&self, json: bool) -> Result<()> {
        ensure!(
            self.settings.params.is_empty(),
            "`-p` needs a design's name"
        );
        let designs = uncore_catalogue::designs();
        let entries = designs.iter().map(|design| self.entry(design));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        if json {
            return print_json(&entries);
        }
        let rows = (entries.iter()).map(|it| [it.name, it.kind.name(), it.family, it.summary]);
        let rows = [["name", "kind", "family", "summary"]]
            .into_iter()
            .chain(rows);
        print(|out| table(out, b"<<<<", rows.map(|row| row.map(String::from))))
    }

    fn entry<'a>(&self, design: &'a Design) -> Result<Entry<'a>> {
        Ok(Entry {
            name: &design.name,
            kind: design.kind,
            family: design.family,
            summary: &design.summary,
            params: self.settings.of(design)?,
        })
    }

    fn describe(&self, design: &Design, json: bool) -> Result<()> {
        let entry = self.entry(design)?;
        let netlist = design.netlist(&entry.params, &design.top_module())?;
        let language = design.language(&entry.params).ok();
        let parameters = design.parameters.iter().map(|parameter| Parameter {
            name: parameter.name(),
            value: entry.params.get(parameter.name()).cloned(),
            choices: parameter.choices(),
            help: parameter.help,
        });
        let ports = netlist.top().ports().map(|(_, port)| Port {
            name: port.name.clone(),
            direction: if port.role == Role::Input {
                "input"
            } else {
                "output"
            },
            width: port.width(),
        });
        let verbs = language.iter().flat_map(|language| language.verbs());
        let verbs = verbs.map(|verb| Verb {
            name: verb.name,
            usage: verb.usage(),
            agents: verb.classes,
            help: verb.help,
        });
        let scenarios = design.scenarios(&entry.params);
        let details = Details {
            target_mhz: design.target_mhz,
            parameters: parameters.collect(),
            ports: ports.collect(),
            agents: language.as_ref().map(|language| language.agent_summary()),
            verbs: verbs.collect(),
            scenarios: scenarios.iter().map(|scenario| scenario.name).collect(),
            entry,
        };
        if json {
            print_json(&details)
        } else {
            print(|out| details.write(out))
        }
    }
}

impl Details<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (entry, mhz) = (&self.entry, self.target_mhz);
        writeln!(out, "{}: {}", entry.name, entry.summary)?;
        let (kind, family) = (entry.kind.name(), entry.family);
        writeln!(
            out,
            "A {kind} design of the {family} family, for {mhz} MHz."
        )?;
        if !self.parameters.is_empty() {
            writeln!(out, "\nParameters")?;
            let rows = self.parameters.iter().map(|it| {
                let value = it.value.as_ref().map_or(String::new(), Setting::to_string);
                [
                    format!("  {}={value}", it.name),
                    it.choices.clone(),
                    it.help.into(),
                ]
            });
            table(out, b"<<<", rows)?;
        }
        writeln!(out, "\nPorts")?;
        let rows = (self.ports.iter()).map(|it| {
            [
                format!("  {}", it.direction),
                it.width.to_string(),
                it.name.clone(),
            ]
        });
        table(out, b"<><", rows)?;
        if let Some(agents) = &self.agents {
            writeln!(out, "\nAgents\n  {agents}\n\nVerbs")?;
            let rows = self.verbs.iter().map(|verb| {
                let owners = match verb.agents {
                    [] => String::new(),
                    classes => format!(" ({})", classes.join(", ")),
                };
                [
                    format!("  {}", verb.usage),
                    format!("{}{owners}", verb.help),
                ]
            });
            table(out, b"<<", rows)?;
            writeln!(out, "\nScenarios\n  {}", self.scenarios.join(", "))?;
        }
        Ok(())
    }
}
