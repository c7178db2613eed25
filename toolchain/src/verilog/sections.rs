//! Lines of Verilog, kept apart by whether synthesis sees them.

const INDENT: &str = "    ";
const COLUMNS: usize = 100;

/// The synthesized lines, and those behind `` `ifdef FORMAL ``.
#[derive(Default)]
pub struct Lines {
    pub hardware: String,
    pub formal: String,
}

impl Lines {
    /// Adds a line of code, folded at spaces if it is long.
    pub fn push(&mut self, formal: bool, depth: usize, code: &str) {
        let text = self.side(formal);
        let mut words = code.split(' ');
        let mut line = INDENT.repeat(depth) + words.next().unwrap_or_default();
        for word in words {
            if line.len() + word.len() < COLUMNS {
                line.push(' ');
            } else {
                text.extend([&line, "\n"]);
                line = INDENT.repeat(depth + 2);
            }
            line += word;
        }
        text.extend([&line, "\n"]);
    }

    /// Starts a new paragraph.
    pub fn gap(&mut self, formal: bool) {
        let text = self.side(formal);
        if !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
    }

    fn side(&mut self, formal: bool) -> &mut String {
        if formal {
            &mut self.formal
        } else {
            &mut self.hardware
        }
    }

    /// Adds a declaration. `unread` says why Verilator's warning of unread bits is waived.
    pub fn declare(&mut self, formal: bool, code: &str, unread: Option<&str>) {
        let waiver = |state: &str| format!("{INDENT}/* verilator lint_{state} UNUSEDSIGNAL */");
        *self.side(formal) += &match unread {
            Some(why) => format!(
                "{} // {why}\n{INDENT}{code}\n{}\n",
                waiver("off"),
                waiver("on")
            ),
            None => format!("{INDENT}{code}\n"),
        };
    }

    /// Adds finished text.
    pub fn append(&mut self, formal: bool, text: &str) {
        *self.side(formal) += text;
    }

    /// The sides that are not empty, the second behind its guard.
    pub fn paragraphs(self) -> impl Iterator<Item = String> {
        let trimmed =
            |text: String| Some(text.trim_end().to_owned() + "\n").filter(|text| text != "\n");
        let formal = trimmed(self.formal).map(|text| guarded(&text));
        trimmed(self.hardware).into_iter().chain(formal)
    }

    /// Both sides, the second behind its guard.
    pub fn joined(self) -> String {
        self.hardware + &guarded(&self.formal)
    }
}

pub fn guarded(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("`ifdef FORMAL\n{text}`endif\n")
    }
}

/// `[7:0] `, or nothing for one bit.
pub fn range(width: usize) -> String {
    if width == 1 {
        String::new()
    } else {
        format!("[{}:0] ", width - 1)
    }
}

/// Text as comments. The third slash keeps tools from reading a line as a directive.
pub fn comment(text: &str) -> String {
    let line = |line: &str| {
        let line = line
            .strip_prefix(' ')
            .unwrap_or(line)
            .replace(char::is_control, " ");
        format!("/// {line}")
            .trim_end_matches([' ', '\\'])
            .to_owned()
            + "\n"
    };
    text.lines().map(line).collect()
}
