//! Accesses that the annex entry's function does not allow.

use uncore_harness::{Field, Verb};

const OPS: [&str; 3] = ["read", "prefetch", "write"];
const FUNCTIONS: [&str; 8] = [
    "unset",
    "uncached",
    "cached",
    "read-ahead",
    "swap",
    "swap-cached",
    "message",
    "counter",
];

/// Whether the arguments OP, FUNCTION, ADDRESS and WORDS make an access that must fail.
pub fn is_misuse([op, function, address, words]: [u64; 4]) -> bool {
    let (op, in_one_line) = (OPS[op as usize], address % 4 + words <= 4);
    match FUNCTIONS[function as usize] {
        "unset" => true,
        "message" => !(op == "write" && words == 4 && in_one_line),
        "counter" => address > 1 || op == "prefetch" || (op == "write" && words > 1),
        _ => op == "write" && !in_one_line,
    }
}

pub fn verb() -> Verb {
    Verb::new(
        "misuse",
        "makes an access that must fail; only a write has words",
    )
    .by(&["pe"])
    .takes(Field::word("OP", OPS))
    .takes(Field::word("FUNCTION", FUNCTIONS))
    .takes(Field::bits("ADDRESS", 32))
    .takes(Field::number("WORDS", 1..=12))
    .check(
        |line| match is_misuse([0, 1, 2, 3].map(|place| line.number(place))) {
            true => Ok(()),
            false => Err("that function allows this access; use its own verb".to_owned()),
        },
    )
}
