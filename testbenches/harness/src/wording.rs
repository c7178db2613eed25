//! The phrases that messages about bad input share.

/// The most of a user's text that a message repeats.
const LONGEST: usize = 48;

/// A user's text as it appears in a one-line message: short, with no control characters.
pub fn quoted(text: &str) -> String {
    let shown = text.chars().take(LONGEST).flat_map(char::escape_debug);
    let cut = text.chars().nth(LONGEST).map_or("", |_| "…");
    format!("`{}{cut}`", shown.collect::<String>())
}

/// Says that `name` is no known `kind` of thing, and suggests the nearest of `choices`.
pub fn unknown<'a>(kind: &str, name: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let typed = name.chars().take(LONGEST).collect::<String>();
    let typed = typed.to_lowercase();
    let nearest = choices.into_iter().min_by_key(|choice| {
        let extends = choice.starts_with(&typed);
        (!extends, strsim::damerau_levenshtein(&typed, choice))
    });
    match nearest {
        Some(choice) => format!("unknown {kind} {}; did you mean `{choice}`?", quoted(name)),
        None => format!("unknown {kind} {}; there are none", quoted(name)),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn either(choices: impl IntoIterator<Item = impl ToString>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|each| each.to_string()).collect();
    match choices.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}
