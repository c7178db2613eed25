//! Runs `uncore` in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use uncore_toolchain::tool;

pub const UNCORE: &str = env!("CARGO_BIN_EXE_uncore");

pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(UNCORE);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.0);
        command
    }

    /// The standard output of a command that must exit with `status`.
    pub fn text(&self, line: &str, status: i32) -> String {
        printed(self.command(line).output().unwrap(), line, status)
    }

    /// Runs an outside program in the folder, and gives its success and all that it printed.
    pub fn tool(&self, line: &str) -> (bool, String) {
        let words = shlex::split(line).unwrap();
        let mut command = tool::command(&words[0]).unwrap();
        command.args(&words[1..]).current_dir(&self.0);
        let finished = tool::run(&mut command, Duration::from_secs(900)).unwrap();
        (finished.status.success(), finished.log)
    }

    /// The same for a program that must succeed.
    pub fn run(&self, line: &str) -> String {
        let (succeeded, log) = self.tool(line);
        assert!(succeeded, "{line}\n{log}");
        log
    }

    /// Replaces the first `old` in a file, which must have one.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, &text.replacen(old, new, 1));
    }

    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"), status)).unwrap()
    }

    /// Asserts that `line` is bad input, with one line of error that has `remedy` in it.
    pub fn refuses(&self, line: &str, remedy: &str) {
        let output = self.command(line).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(printed(output, line, 2), "");
        assert!(
            error.contains(remedy) && error.lines().count() == 1,
            "{line}: {error}"
        );
    }
}

pub fn printed(output: Output, line: &str, status: i32) -> String {
    let (text, error) = (output.stdout, String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(text).unwrap();
    assert_eq!(output.status.code(), Some(status), "{line}\n{text}{error}");
    text
}

/// A report with its timings, the only part that may vary, taken out.
pub fn untimed(mut report: Value) -> Value {
    match &mut report {
        Value::Object(fields) => {
            fields.remove("seconds");
            (fields.values_mut()).for_each(|field| *field = untimed(field.take()));
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| *item = untimed(item.take())),
        _ => {}
    }
    report
}
