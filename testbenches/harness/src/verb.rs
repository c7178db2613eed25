use crate::field::Field;
use crate::scenario::Operation;

type LineCheck = Box<dyn Fn(&Operation) -> Result<(), String> + Send + Sync>;

/// Something that an agent can do.
///
/// Its result is `ok` if it returns nothing, a number or a word if it returns one field, and
/// a list if it returns more or a repeated one. Any verb may also give `error`.
pub struct Verb {
    pub name: &'static str,
    pub help: &'static str,
    /// The classes of agent that have it; none stands for all.
    pub classes: &'static [&'static str],
    pub(crate) arguments: Vec<Field>,
    pub(crate) results: Vec<Field>,
    pub(crate) other_results: Vec<&'static str>,
    pub(crate) check: Option<LineCheck>,
}

impl Verb {
    pub fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            classes: &[],
            arguments: Vec::new(),
            results: Vec::new(),
            other_results: vec!["error"],
            check: None,
        }
    }

    /// Keeps the verb to agents of `classes`.
    pub fn by(self, classes: &'static [&'static str]) -> Self {
        Self { classes, ..self }
    }

    pub fn takes(mut self, argument: Field) -> Self {
        self.arguments.push(argument);
        self
    }

    pub fn returns(mut self, result: Field) -> Self {
        self.results.push(result);
        self
    }

    /// Adds a word, such as `none`, that may come in place of the usual result.
    pub fn or(mut self, word: &'static str) -> Self {
        self.other_results.push(word);
        self
    }

    /// Adds a rule across a line's fields, applied when the file is read.
    pub fn check(
        mut self,
        rule: impl Fn(&Operation) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.check = Some(Box::new(rule));
        self
    }

    /// Such as `read ADDRESS -> VALUE`.
    pub fn usage(&self) -> String {
        let spell = |field: &Field| format!(" {}", field.usage());
        let arguments: String = self.arguments.iter().map(spell).collect();
        let mut results: String = self.results.iter().map(spell).collect();
        let others = self.other_results.iter().filter(|word| **word != "error");
        results.extend(others.map(|word| format!("|{word}")));
        let arrow = if results.is_empty() { "" } else { " ->" };
        format!("{}{arguments}{arrow}{results}", self.name)
    }

    pub(crate) fn is_for(&self, class: &str) -> bool {
        self.classes.is_empty() || self.classes.contains(&class)
    }

    pub(crate) fn returns_list(&self) -> bool {
        self.results.len() > 1 || self.results.iter().any(Field::repeats)
    }
}

/// The field for each value in turn, with the last one repeating.
pub(crate) fn field_at(fields: &[Field], place: usize) -> Option<&Field> {
    fields.get(place).or(fields.last())
}
