//! Puts an event's cases into a few lines of conditions, of which the first that holds applies.

use std::collections::BTreeSet;

use super::Column;

/// A case and its row.
type Case<const N: usize> = ([u8; N], usize);
/// For each column, a bit for each value that is allowed.
type Condition<const N: usize> = [u32; N];
const ANY: u32 = u32::MAX;

fn holds<const N: usize>(condition: &Condition<N>, case: &[u8; N]) -> bool {
    (condition.iter().zip(case)).all(|(allowed, value)| allowed >> value & 1 == 1)
}

/// A condition that lets in some of the row's cases, if possible all, and no other row's.
fn widest<const N: usize>(row: usize, cases: &[Case<N>]) -> Condition<N> {
    let (own, rest): (Vec<&Case<N>>, Vec<_>) = cases.iter().partition(|case| case.1 == row);
    let is_safe = |condition: &Condition<N>| !rest.iter().any(|case| holds(condition, &case.0));
    let around = |cases: &[&Case<N>]| {
        std::array::from_fn(|at| cases.iter().fold(0, |all, case| all | 1 << case.0[at]))
    };
    let whole = Some(around(&own)).filter(is_safe);
    let mut condition = whole.unwrap_or_else(|| around(&own[..1]));
    for at in (0..N).rev() {
        let allowed = std::mem::replace(&mut condition[at], ANY);
        if !is_safe(&condition) {
            condition[at] = allowed;
        }
    }
    condition
}

fn spell<const N: usize>(columns: &[Column; N], condition: &Condition<N>) -> Vec<String> {
    let named = columns.iter().zip(condition);
    let phrases = named.filter(|(_, allowed)| **allowed != ANY);
    let phrases = phrases.map(|(column, allowed)| {
        let values = (0..).zip(&column.values);
        let values = values.filter(|(value, _)| allowed >> value & 1 == 1);
        let values: Vec<&str> = values.map(|(_, name)| name.as_str()).collect();
        let phrase = format!("{} {}", column.name, values.join(" or "));
        phrase.trim_start().to_owned()
    });
    phrases.collect()
}

/// Takes next the line that finishes a row in the fewest words.
pub fn in_order<const N: usize>(
    columns: &[Column; N],
    mut cases: Vec<Case<N>>,
) -> Vec<(String, usize)> {
    cases.sort_unstable();
    let mut lines = Vec::new();
    loop {
        let rows: BTreeSet<usize> = cases.iter().map(|case| case.1).collect();
        let choices = rows.into_iter().map(|row| (widest(row, &cases), row));
        let best = choices.min_by_key(|(condition, row)| {
            let leaves = |case: &Case<N>| case.1 == *row && !holds(condition, &case.0);
            let phrases = spell(columns, condition);
            (
                cases.iter().any(leaves),
                phrases.len(),
                phrases.concat().len(),
            )
        });
        let Some((condition, row)) = best else {
            return lines;
        };
        cases.retain(|case| !holds(&condition, &case.0));
        let when = match spell(columns, &condition).join(", ") {
            words if !words.is_empty() => words,
            _ if lines.is_empty() => "always".to_owned(),
            _ => "otherwise".to_owned(),
        };
        lines.push((when, row));
    }
}
