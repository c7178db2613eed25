//! One instruction, as an assembler writes it.

use uncore_coherence::Operation;
use uncore_harness::quoted;

use super::tokens::Tokens;
use crate::instruction::Function::{self, *};
use crate::instruction::{Instruction, Operand, Register};
use crate::test::Flaw;

/// Each function's name, that of its form with a number, and whether both have a `w` form.
const FUNCTIONS: [(Function, &str, Option<&str>, bool); 15] = [
    (Add, "add", Some("addi"), true),
    (Subtract, "sub", None, true),
    (And, "and", Some("andi"), false),
    (Or, "or", Some("ori"), false),
    (Xor, "xor", Some("xori"), false),
    (ShiftLeft, "sll", Some("slli"), true),
    (ShiftRight, "srl", Some("srli"), true),
    (ShiftRightSigned, "sra", Some("srai"), true),
    (Less, "slt", Some("slti"), false),
    (LessUnsigned, "sltu", Some("sltiu"), false),
    (Multiply, "mul", None, true),
    (Divide, "div", None, true),
    (DivideUnsigned, "divu", None, true),
    (Remainder, "rem", None, true),
    (RemainderUnsigned, "remu", None, true),
];

/// Each branch's name, comparison, the outcome at which it jumps, and whether its registers swap.
const BRANCHES: [(&str, Function, bool, bool); 10] = [
    ("beq", Equal, true, false),
    ("bne", Equal, false, false),
    ("blt", Less, true, false),
    ("bge", Less, false, false),
    ("bgt", Less, true, true),
    ("ble", Less, false, true),
    ("bltu", LessUnsigned, true, false),
    ("bgeu", LessUnsigned, false, false),
    ("bgtu", LessUnsigned, true, true),
    ("bleu", LessUnsigned, false, true),
];

pub struct Assembled<'a> {
    pub instructions: Vec<Instruction>,
    /// Where it jumps to, if it is a branch.
    pub label: Option<&'a str>,
}

pub fn read<'a>(tokens: &mut Tokens<'a>) -> Result<Assembled<'a>, Flaw> {
    let written = tokens.name("an instruction")?;
    let name = written.to_ascii_lowercase();
    let (instructions, label) = if let Some(branch) = branch(&name, tokens)? {
        (vec![branch], Some(tokens.name("a label")?))
    } else if let Some(computation) = computation(&name, tokens)? {
        (vec![computation], None)
    } else if let Some(instructions) = access(&name, tokens)? {
        (instructions, None)
    } else if matches!(&*name, "fence" | "fence.tso" | "fence.i") {
        if name == "fence" && !tokens.is_at(&["|", ";"]) {
            fence_set(tokens)?;
            tokens.expect(",")?;
            fence_set(tokens)?;
        }
        (vec![Instruction::Fence], None)
    } else {
        return tokens.refuse(format!(
            "the instruction {} is not supported; there are `lw`, `sw`, `amoswap.w`, fences, \
             integer arithmetic and branches",
            quoted(written)
        ));
    };
    Ok(Assembled {
        instructions,
        label,
    })
}

fn fence_set(tokens: &mut Tokens) -> Result<(), Flaw> {
    let set = tokens.peek(0);
    if set.is_empty() || !set.chars().all(|kind| "iorwIORW".contains(kind)) {
        return tokens.unexpected("`r`, `w` or `rw`");
    }
    tokens.take();
    Ok(())
}

/// A register, and the comma after it.
fn leading(tokens: &mut Tokens) -> Result<Register, Flaw> {
    let register = tokens.register()?;
    tokens.expect(",").map(|()| register)
}

/// All but its label.
fn branch(name: &str, tokens: &mut Tokens) -> Result<Option<Instruction>, Flaw> {
    let stem = if name == "j" {
        "beq"
    } else {
        name.strip_suffix('z').unwrap_or(name)
    };
    let Some(&(_, comparison, when, swaps)) = BRANCHES.iter().find(|it| it.0 == stem) else {
        return Ok(None);
    };
    let first = if name == "j" { 0 } else { leading(tokens)? };
    let second = if name == stem { leading(tokens)? } else { 0 };
    let (left, right) = if swaps {
        (second, first)
    } else {
        (first, second)
    };
    Ok(Some(Instruction::Branch {
        comparison,
        when,
        left,
        right,
        target: 0,
    }))
}

fn computation(name: &str, tokens: &mut Tokens) -> Result<Option<Instruction>, Flaw> {
    let (stem, word) = name
        .strip_suffix('w')
        .map_or((name, false), |stem| (stem, true));
    let known = FUNCTIONS
        .iter()
        .find(|it| (it.1 == stem || it.2 == Some(stem)) && (it.3 || !word));
    let (number, register) = (Operand::Number, Operand::Register);
    let (function, result, left, right) = match (name, known) {
        ("nop", _) => (Add, 0, 0, number(0)),
        ("li", _) => (Add, leading(tokens)?, 0, number(tokens.number()?)),
        ("lui", _) => (
            Add,
            leading(tokens)?,
            0,
            number(ShiftLeft.apply_to_words(tokens.number()?, 12)),
        ),
        ("mv" | "sext.w", _) => (Add, leading(tokens)?, tokens.register()?, number(0)),
        ("not", _) => (Xor, leading(tokens)?, tokens.register()?, number(-1)),
        ("seqz", _) => (Equal, leading(tokens)?, tokens.register()?, number(0)),
        ("snez", _) => (
            LessUnsigned,
            leading(tokens)?,
            0,
            register(tokens.register()?),
        ),
        ("neg" | "negw", _) => (Subtract, leading(tokens)?, 0, register(tokens.register()?)),
        (_, Some(&(function, plain, ..))) => {
            let (result, left) = (leading(tokens)?, leading(tokens)?);
            match stem == plain {
                true => (function, result, left, register(tokens.register()?)),
                false => (function, result, left, number(tokens.number()?)),
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(Instruction::Compute {
        function,
        word,
        result,
        left,
        right,
    }))
}

/// `.rl` is a fence before the access. `.aq` is one after it, which only a posted write needs.
fn access(name: &str, tokens: &mut Tokens) -> Result<Option<Vec<Instruction>>, Flaw> {
    let name = name.replacen("amoswap.w", "amoswap", 1);
    let (stem, order) = name.split_at(name.find('.').unwrap_or(name.len()));
    if !["", ".aq", ".rl", ".aq.rl", ".aqrl"].contains(&order) {
        return Ok(None);
    }
    let (operation, result, data) = match stem {
        "lw" => (Operation::Read, leading(tokens)?, 0),
        "sw" => (Operation::Write, 0, leading(tokens)?),
        "amoswap" => (Operation::Swap, leading(tokens)?, leading(tokens)?),
        _ => return Ok(None),
    };
    let offset = if tokens.is_at(&["("]) {
        0
    } else {
        tokens.number()?
    };
    tokens.expect("(")?;
    let base = tokens.register()?;
    tokens.expect(")")?;
    let access = Instruction::Access {
        operation,
        result,
        data,
        base,
        offset,
    };
    let before = order.contains("rl").then_some(Instruction::Fence);
    let after = (order.contains("aq") && stem == "sw").then_some(Instruction::Fence);
    Ok(Some(
        before.into_iter().chain([access]).chain(after).collect(),
    ))
}
