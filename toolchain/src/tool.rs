//! Running outside programs.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::{Error, Result};

/// A command for the program `name` on `PATH`, or [`Error::MissingTool`].
pub fn command(name: &str) -> Result<Command> {
    let program = which::which(name).map_err(|_| Error::MissingTool(name.to_owned()))?;
    Ok(Command::new(program))
}

/// A program that has run to its end.
#[derive(Debug)]
pub struct Finished {
    pub tool: String,
    pub status: ExitStatus,
    /// Standard output and standard error, interleaved.
    pub log: String,
}

impl Finished {
    /// The log, or an error with its last lines if the program failed.
    pub fn success(self) -> Result<String> {
        if self.status.success() {
            return Ok(self.log);
        }
        let lines: Vec<&str> = self.log.lines().collect();
        let tail = lines[lines.len().saturating_sub(20)..].join("\n");
        Err(Error::Tool {
            tool: self.tool,
            reason: format!("failed ({}):\n{tail}", self.status),
        })
    }
}

/// Runs a command. One that cannot start, or outlasts `limit`, is an error.
pub fn run(command: &mut Command, limit: Duration) -> Result<Finished> {
    let program = Path::new(command.get_program());
    let tool = program
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    match capture(command, limit) {
        Ok(Some((status, log))) => Ok(Finished { tool, status, log }),
        Ok(None) => Err(Error::Tool {
            tool,
            reason: format!("did not finish within {} s", limit.as_secs()),
        }),
        Err(cause) => Err(Error::Tool {
            tool,
            reason: format!("could not run: {cause}"),
        }),
    }
}

fn capture(
    command: &mut Command,
    limit: Duration,
) -> std::io::Result<Option<(ExitStatus, String)>> {
    let mut log = tempfile::tempfile()?;
    let mut child = command
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()?;
    let Some(status) = child.wait_timeout(limit)? else {
        // Asked first, a tool such as SymbiYosys stops the programs that it has started.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            kill_process(Pid::from_child(&child), Signal::TERM)?;
            child.wait_timeout(Duration::from_secs(5))?;
        }
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    Ok(Some((status, String::from_utf8_lossy(&bytes).into_owned())))
}
