//! The examples in `--help`, and shell completions.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::output::{print, print_json};

/// Each example follows `uncore`, and shows under the command that it starts with.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str)] = &[
    ("list", "every design"),
    ("list ring -p cpus=2", "one design's parameters, ports and verbs"),
    ("sim ring --out out", "the built-in scenario, with its wave and Verilog"),
    ("sim ring --scenario mine.txt --wave mine.vcd", "your own scenario"),
    ("sim numaq --seed 7 --cycles 50000", "checked random traffic"),
    ("sim fifo --seed 7 --testbench fifo_tb.v", "that kind of run, as a Verilog testbench"),
    ("sim fifo --engine verilator --verilog uncore_fifo.v", "our testbench on your edits"),
    ("export fifo -p depth=512 -p width=36 --name rx_queue -o rtl", "one block, under your name"),
    ("export ring --bus -o rtl", "the ring with an APB port at each node"),
    ("export --all --verilog-only -o rtl", "every design's Verilog"),
    ("view out/uncore_ring.vcd -o ring.html", "a page to open in a browser"),
    ("diff before.vcd after.vcd", "the first cycle and signal that differ"),
    ("test", "every design, briefly"),
    ("test ring-family --seeds 100 --junit ring.xml", "a family, at sign-off length"),
    ("litmus numaq tests/ --runs 100", "every test in a folder"),
    ("routes -p x=4 -p y=2 -p z=2 --from 0", "one node's table"),
    ("routes --replace 3 -o tables", "all tables for $readmemh, with node 3 replaced"),
    ("explore numaq -p nodes=3", "every interleaving on three nodes"),
    ("explore numaq --table", "the protocol's table and state diagrams"),
    ("explore dash --without turns", "how a cluster starves without that rule"),
    ("compare -o docs", "the page and its plots"),
    ("bench ring --size small", "its soak design, at full and at light load"),
    ("lint prim", "the primitives, at every corner"),
    ("lint ring -p cpus=8", "one set of parameters"),
    ("prove --quick", "the proofs that are meant for CI"),
    ("prove arbiter -p n=16 -v", "one design, with each property listed"),
    ("timing ring --part ecp5", "the median of five placements"),
    ("timing fifo --seeds 1 --paths 10", "the ten slowest paths of one"),
    ("mutate prim --count 200 --seed 5", "200 seeded faults in the primitives"),
    ("status out/sign-off --out status.md", "the page of saved results"),
    ("tools", "the versions that Uncore is tested with"),
    ("completions bash", "for `source <(uncore completions bash)` in ~/.bashrc"),
    ("completions fish", "for ~/.config/fish/completions/uncore.fish"),
];

/// The commands whose first example the top level shows too.
const FIRST_STEPS: [&str; 3] = ["list", "sim", "export"];

type Example = (&'static str, &'static str);

fn examples_of(command: &str) -> impl Iterator<Item = &'static Example> {
    (EXAMPLES.iter()).filter(move |(line, _)| line.split(' ').next() == Some(command))
}

fn section(examples: impl Iterator<Item = &'static Example>) -> String {
    let lines = examples.map(|(line, what)| format!("\n  uncore {line}\n      {what}"));
    format!("Examples:{}", String::from_iter(lines))
}

pub fn with_examples(uncore: Command) -> Command {
    let first = FIRST_STEPS.iter().filter_map(|it| examples_of(it).next());
    uncore
        .after_help(section(first))
        .mut_subcommands(|command| {
            let text = section(examples_of(command.get_name()));
            command.after_help(text)
        })
}

/// Print a shell's completions of commands, options and designs
#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, uncore: Command, json: bool) -> Result<bool> {
        let designs = uncore_catalogue::designs().into_iter();
        let names: Vec<&'static str> = designs.map(|design| &*design.name.leak()).collect();
        let offer = |argument: clap::Arg| {
            let takes_a_name = argument.get_value_names().is_some_and(|it| it == ["NAME"]);
            match argument.is_positional() && (takes_a_name || argument.get_id() == "name") {
                true => argument.value_parser(PossibleValuesParser::new(&names)),
                false => argument,
            }
        };
        let mut uncore = uncore.mut_subcommands(|command| command.mut_args(offer));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut uncore, "uncore", &mut script);
        print_text(&String::from_utf8(script)?, json)
    }
}

/// Print the conda environment of the outside tools
///
/// Save it as environment.yml, run `micromamba create --file environment.yml`, and activate
/// `uncore`. Only lint, prove, timing, mutate, bench and the verilator engine need the tools.
#[derive(Args)]
pub struct Tools;

impl Tools {
    pub fn run(self, json: bool) -> Result<bool> {
        print_text(include_str!("../environment.yml"), json)
    }
}

fn print_text(text: &str, json: bool) -> Result<bool> {
    match json {
        true => print_json(&json!({ "text": text }))?,
        false => print(|out| out.write_all(text.as_bytes()))?,
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::examples_of;
    use crate::Arguments;

    #[test]
    fn every_command_has_examples_and_accepts_them() {
        for command in Arguments::command().get_subcommands() {
            let name = command.get_name();
            assert!(examples_of(name).next().is_some(), "{name} has no example");
            for (line, _) in examples_of(name) {
                let words = ["uncore"].into_iter().chain(line.split(' '));
                let parsed = Arguments::command().try_get_matches_from(words);
                assert!(parsed.is_ok(), "{line}: {parsed:?}");
            }
        }
    }
}
