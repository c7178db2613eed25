//! What follows the code: `locations`, `filter`, and the condition itself.

use super::names::Names;
use super::tokens::Tokens;
use crate::condition::{Condition, Observable, Proposition, Quantifier};
use crate::test::Flaw;

pub const KEYWORDS: [&str; 5] = ["locations", "filter", "exists", "~", "forall"];
const DEEPEST: usize = 100;

pub fn read(tokens: &mut Tokens, names: &mut Names) -> Result<Condition, Flaw> {
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    if tokens.skip("locations") {
        tokens.expect("[")?;
        while !tokens.skip("]") {
            shown.push(names.observable(tokens)?);
            if !tokens.is_at(&["]"]) {
                tokens.expect(";")?;
            }
        }
    }
    let filter = match tokens.skip("filter") {
        true => implication(tokens, names, 0)?,
        false => Proposition::TRUE,
    };
    let (quantifier, proposition) = match tokens.is_at(&[""]) && !shown.is_empty() {
        true => (Quantifier::Forall, Proposition::TRUE),
        false => (quantifier(tokens)?, implication(tokens, names, 0)?),
    };
    tokens.skip(";");
    if !tokens.is_at(&[""]) {
        return tokens.unexpected("`/\\`, `\\/` or the end of the file");
    }
    proposition.mentions(&mut shown);
    filter.mentions(&mut hidden);
    for list in [&mut shown, &mut hidden] {
        list.sort_by_key(|&what| match what {
            Observable::Register { thread, number } => (None, thread, number),
            Observable::Location(location) => (Some(&names.locations[location].name), 0, 0),
        });
        list.dedup();
    }
    hidden.retain(|what| !shown.contains(what));
    Ok(Condition {
        quantifier,
        proposition,
        filter,
        shown,
        hidden,
    })
}

fn quantifier(tokens: &mut Tokens) -> Result<Quantifier, Flaw> {
    if tokens.skip("exists") {
        Ok(Quantifier::Exists)
    } else if tokens.skip("forall") {
        Ok(Quantifier::Forall)
    } else if tokens.skip("~") {
        tokens.expect("exists").map(|()| Quantifier::NotExists)
    } else {
        tokens.unexpected("a final condition: `exists`, `~exists` or `forall`")
    }
}

fn not(inner: Proposition) -> Proposition {
    Proposition::Not(Box::new(inner))
}

/// `/\` binds more tightly than `\/`, and that than `=>`.
fn implication(tokens: &mut Tokens, names: &mut Names, depth: usize) -> Result<Proposition, Flaw> {
    let premise = series(tokens, "\\/", Proposition::Any, |tokens| {
        series(tokens, "/\\", Proposition::All, |tokens| {
            factor(tokens, names, depth)
        })
    })?;
    Ok(match tokens.skip("=>") {
        true => Proposition::Any(vec![not(premise), implication(tokens, names, depth + 1)?]),
        false => premise,
    })
}

fn series(
    tokens: &mut Tokens,
    joint: &str,
    join: fn(Vec<Proposition>) -> Proposition,
    mut part: impl FnMut(&mut Tokens) -> Result<Proposition, Flaw>,
) -> Result<Proposition, Flaw> {
    let mut parts = vec![part(tokens)?];
    while tokens.skip(joint) {
        parts.push(part(tokens)?);
    }
    Ok(if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    })
}

fn factor(tokens: &mut Tokens, names: &mut Names, depth: usize) -> Result<Proposition, Flaw> {
    if depth > DEEPEST {
        tokens.refuse(format!("a condition may nest {DEEPEST} deep at most"))
    } else if tokens.skip("not") || tokens.skip("~") {
        factor(tokens, names, depth + 1).map(not)
    } else if tokens.skip("(") {
        let inner = implication(tokens, names, depth + 1)?;
        tokens.expect(")").map(|()| inner)
    } else if tokens.skip("true") {
        Ok(Proposition::TRUE)
    } else if tokens.skip("false") {
        Ok(Proposition::Any(Vec::new()))
    } else {
        let (what, differs) = (names.observable(tokens)?, tokens.skip("!="));
        if !differs {
            tokens.expect("=")?;
        }
        let equals = Proposition::Equals(what, names.value(what, tokens)?);
        Ok(if differs { not(equals) } else { equals })
    }
}
