//! Surfer's command files.

use super::Layout;
use crate::trace::Kind;

/// A divider's name must be one word.
fn group(name: &str, paths: impl Iterator<Item = String>) -> String {
    let commands: String = paths.map(|path| format!("variable_add {path}\n")).collect();
    if commands.is_empty() {
        return commands;
    }
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("divider_add {name}\n{commands}")
}

impl Layout<'_> {
    /// Commands for `surfer WAVE --command-file FILE`. A struct comes with its named states.
    pub fn surfer(&self) -> String {
        let (variables, signals) = (&self.trace.variables, &self.trace.signals);
        let is_state = |field: &usize| signals[variables[*field].signal].kind == Kind::Text;
        let mut text = group("transactions", self.lane_paths());
        for each in &self.groups {
            let with_states = |&whole| {
                [whole]
                    .into_iter()
                    .chain(self.fields(whole).filter(is_state))
            };
            let shown = each.variables.iter().flat_map(with_states);
            text += &group(
                &each.name,
                shown.map(|it| self.trace.full_path(&variables[it])),
            );
        }
        match self.failure_time() {
            Some(time) => text + &format!("cursor_set {time}\ngoto_time {time}\n"),
            None => text + "zoom_fit\n",
        }
    }
}
