//! Reads a scenario file and checks all of it against a language.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::error::Error;
use crate::field::{Domain, Field};
use crate::language::Language;
use crate::scenario::{Line, Scenario, Stalls, Step};
use crate::value::{Expected, Value};
use crate::verb::{Verb, field_at};
use crate::wording::{either, quoted};

const LARGEST_FILE_MIB: u64 = 128;

impl Scenario {
    pub fn read(language: Language, path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let refuse = |why: String| Error::BadInput(format!("{name}: {why}"));
        let mut bytes = Vec::new();
        let limit = LARGEST_FILE_MIB << 20;
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(format!("cannot read the scenario: {error}")))?;
        if bytes.len() as u64 > limit {
            let why = format!("a scenario may have {LARGEST_FILE_MIB} MiB at most; split it");
            return Err(refuse(why));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            let why = "this is a binary file, with a NUL byte in it; save the scenario as UTF-8";
            return Err(refuse(why.to_owned()));
        }
        Self::parse(language, &name, &text)
    }

    /// `name` says in messages where `text` came from.
    pub fn parse(language: Language, name: &str, text: &str) -> Result<Self, Error> {
        let mut scenario = Self::new(Arc::new(language));
        let mut words = Vec::new();
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            let line = line.split_once('#').map_or(line, |(line, _)| line);
            let (action, expected) = match line.split_once("->") {
                Some((action, expected)) => (action, Some(expected)),
                None => (line, None),
            };
            words.clear();
            words.extend(action.split_whitespace());
            let arrow = words.len();
            words.extend(expected.iter().flat_map(|text| text.split_whitespace()));
            let (action, results) = words.split_at(arrow);
            scenario
                .add(number, action, expected.map(|_| results))
                .map_err(|why| control_character(line).unwrap_or(why))
                .map_err(|why| Error::BadInput(format!("{name}: line {number}: {why}")))?;
        }
        if scenario.operations().next().is_none() {
            let why = "there is nothing to run; write lines of `AGENT VERB ARGUMENT…`";
            return Err(Error::BadInput(format!("{name}: {why}")));
        }
        Ok(scenario)
    }

    fn add(
        &mut self,
        number: usize,
        action: &[&str],
        results: Option<&[&str]>,
    ) -> Result<(), String> {
        let Some((first, rest)) = action.split_first() else {
            return results.map_or(Ok(()), |_| Err("`->` must follow an operation".to_owned()));
        };
        let step = if first.eq_ignore_ascii_case("sync") {
            match (rest, results) {
                ([], None) => Step::Sync,
                _ => return Err("`sync` stands alone on its line".to_owned()),
            }
        } else if first.eq_ignore_ascii_case("stalls") {
            match (rest, results) {
                ([percent, seed], None) => Step::Stalls(Stalls {
                    percent: Field::number("PERCENT", 0..=99).parse(percent)? as u64,
                    seed: Field::bits("SEED", 64).parse(seed)? as u64,
                }),
                _ => return Err("write `stalls PERCENT SEED`".to_owned()),
            }
        } else {
            let agent = self.language.find_agent(first, &[])?;
            Step::Line(self.line(number, agent, rest, results)?)
        };
        self.steps.push(step);
        Ok(())
    }

    fn line(
        &mut self,
        number: usize,
        agent: usize,
        words: &[&str],
        results: Option<&[&str]>,
    ) -> Result<Line, String> {
        let language = &*self.language;
        let Some((name, arguments)) = words.split_first() else {
            let agent = language.agent_name(agent);
            return Err(format!("a verb must follow, as in `{agent} idle 1`"));
        };
        let place = language.find_verb(agent, name)?;
        let verb = &language.verbs()[place];
        let first = self.arguments.len();
        for (field, text) in paired(verb, &verb.arguments, arguments, "argument")? {
            self.arguments.push(match field.domain {
                Domain::Agent(classes) => language.find_agent(text, classes)? as u128,
                _ => field.parse(text)?,
            });
        }
        let line = Line {
            number,
            agent,
            verb: place,
            arguments: first..self.arguments.len(),
            expected: results.map_or(Ok(Expected::Success), |words| expectation(verb, words))?,
        };
        if let Some(rule) = &verb.check {
            rule(&self.operation(&line))?;
        }
        Ok(line)
    }
}

/// The likely cause of a line that looks right and cannot be read.
fn control_character(line: &str) -> Option<String> {
    let mut found = line.matches(|it: char| it.is_control() && !it.is_whitespace());
    Some(format!(
        "remove the control character {}",
        quoted(found.next()?)
    ))
}

/// Each word with its field, if there are as many words as `fields` allow.
fn paired<'a>(
    verb: &Verb,
    fields: &'a [Field],
    words: &'a [&'a str],
    noun: &str,
) -> Result<impl Iterator<Item = (&'a Field, &'a str)> + use<'a>, String> {
    let fewest: usize = fields.iter().map(|field| field.count.start()).sum();
    let most = (fields.iter()).fold(0, |sum, field| field.count.end().saturating_add(sum));
    if !(fewest..=most).contains(&words.len()) {
        let wanted = match (fewest, most) {
            (1, 1) => format!("1 {noun}"),
            _ if fewest == most => format!("{most} {noun}s"),
            _ => format!("{fewest} to {most} {noun}s"),
        };
        let (usage, given) = (verb.usage(), words.len());
        return Err(format!("`{usage}` has {wanted}, not {given}"));
    }
    let words = words.iter().enumerate();
    Ok(words.filter_map(|(place, &word)| Some((field_at(fields, place)?, word))))
}

fn expectation(verb: &Verb, words: &[&str]) -> Result<Expected, String> {
    let is = |word: &str| matches!(words, [only] if only.eq_ignore_ascii_case(word));
    let may_be_empty = matches!(&verb.results[..], [list] if list.count.contains(&0));
    let value = if words.is_empty() {
        return Err("a result must follow `->`".to_owned());
    } else if is("any") {
        return Ok(Expected::Any);
    } else if let Some(&word) = verb.other_results.iter().find(|word| is(word)) {
        word.into()
    } else if may_be_empty && is("none") {
        Value::List(Vec::new())
    } else if verb.results.is_empty() && is("ok") {
        Value::OK
    } else if verb.results.is_empty() {
        let results = either(["ok"].iter().chain(&verb.other_results));
        let (name, given) = (verb.name, quoted(&words.join(" ")));
        return Err(format!("`{name}` gives {results}, never {given}"));
    } else {
        result(verb, words)?
    };
    Ok(Expected::Exactly(value))
}

fn result(verb: &Verb, words: &[&str]) -> Result<Value, String> {
    let pairs = paired(verb, &verb.results, words, "result")?;
    if verb.returns_list() {
        let numbers = pairs.map(|(field, text)| Ok(field.parse(text)? as u64));
        return numbers.collect::<Result<_, _>>().map(Value::List);
    }
    let field = &verb.results[0];
    let value = field.parse(words[0])?;
    Ok(match field.domain {
        Domain::Words(_) => Value::Word(field.show(value).into()),
        _ => Value::Number(value),
    })
}
