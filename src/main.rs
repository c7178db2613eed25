//! The `uncore` command: arguments and printing.

mod bench;
mod choice;
mod compare;
mod diff;
mod explore;
mod export;
mod flow;
mod handover;
mod lint;
mod list;
mod litmus;
mod mutate;
mod output;
mod prove;
mod routes;
mod sim;
mod status;
mod test;
mod timeline;
mod timing;
mod usage;
mod view;
mod wave;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Simulates, tests and exports hardware blocks and the machines made of them.
///
/// Exit status: 0 passed, 1 the design or an expectation failed, 2 bad input or a missing tool.
#[derive(Parser)]
#[command(name = "uncore", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value and nothing else
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    List(list::List),
    Sim(sim::Sim),
    View(view::View),
    Diff(diff::Diff),
    Export(export::Export),
    Test(test::Test),
    Litmus(litmus::Litmus),
    Routes(routes::Routes),
    Explore(explore::Explore),
    Compare(compare::Compare),
    Bench(bench::Bench),
    Lint(lint::Lint),
    Prove(prove::Prove),
    Timing(timing::Timing),
    Mutate(mutate::Mutate),
    Status(status::Status),
    Tools(usage::Tools),
    Completions(usage::Completions),
}

/// Whether the command passed.
fn run(Arguments { command, json }: Arguments) -> anyhow::Result<bool> {
    match command {
        Command::List(list) => list.run(json),
        Command::Sim(sim) => sim.run(json),
        Command::View(view) => view.run(json),
        Command::Diff(diff) => diff.run(json),
        Command::Export(export) => export.run(json),
        Command::Test(test) => test.run(json),
        Command::Litmus(litmus) => litmus.run(json),
        Command::Routes(routes) => routes.run(json),
        Command::Explore(explore) => explore.run(json),
        Command::Compare(compare) => compare.run(json),
        Command::Bench(bench) => bench.run(json),
        Command::Lint(lint) => lint.run(json),
        Command::Prove(prove) => prove.run(json),
        Command::Timing(timing) => timing.run(json),
        Command::Mutate(mutate) => mutate.run(json),
        Command::Status(status) => status.run(json),
        Command::Tools(tools) => tools.run(json),
        Command::Completions(completions) => completions.run(Arguments::command(), json),
    }
}

/// An option's bad value is one line, like any other bad input. Clap reports the rest.
fn arguments() -> anyhow::Result<Arguments> {
    let matches = usage::with_examples(Arguments::command()).try_get_matches();
    let arguments = matches.and_then(|matches| Arguments::from_arg_matches(&matches));
    arguments.map_err(|error| {
        let cause = std::error::Error::source(&error);
        match (error.get(ContextKind::InvalidArg), cause) {
            (Some(option), Some(cause)) => anyhow::anyhow!("{option}: {cause}"),
            _ => error.exit(),
        }
    })
}

fn main() -> ExitCode {
    ExitCode::from(match arguments().and_then(run) {
        Err(error) => {
            // There is nowhere left to report a failure of standard error.
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            2
        }
        Ok(_) if uncore_harness::interrupted() => 130,
        Ok(passed) => u8::from(!passed),
    })
}

/// Makes Ctrl-C end runs tidily. A second one ends the process at once.
fn stop_runs_on_ctrl_c() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if uncore_harness::interrupted() {
            std::process::exit(130);
        }
        uncore_harness::interrupt();
    })?)
}
