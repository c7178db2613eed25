//! Random programs. A word takes its width from where it is used, so every tree is well typed.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub const WIDTHS: [usize; 10] = [1, 3, 8, 16, 32, 33, 64, 65, 128, 131];
/// The inputs, outputs and registers of each width.
pub const LANES: usize = 2;

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Sub,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Input,
    Register,
    Output,
    /// An output of the latest child.
    Child,
}

#[derive(Clone, Debug)]
pub enum Word {
    Read(Source, usize),
    Not(Box<Word>),
    Binary(Box<Word>, Operator, Box<Word>),
    /// The literal is cut to fit.
    WithLiteral(Box<Word>, Operator, u64),
    ShiftBy {
        left: bool,
        value: Box<Word>,
        amount: u8,
    },
    /// The amount is 8 bits wide.
    Shift {
        left: bool,
        value: Box<Word>,
        amount: Box<Word>,
    },
    Cast(usize, Box<Word>),
    /// The offset is taken modulo the source's width.
    Slice(usize, Box<Word>, usize),
    /// The position is 3 bits wide, in words of 8 bits or more.
    Replace(Box<Word>, Box<Word>, Box<Test>),
}

/// Each has the width of its words.
#[derive(Clone, Debug)]
pub enum Test {
    Compare(usize, Word, Relation, Word),
    CompareSigned(usize, Word, Relation, Word),
    CompareLiteral(usize, Word, Relation, u64),
    Any(usize, Word),
    All(usize, Word),
    Parity(usize, Word),
    Bit(usize, Word, usize),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign {
        register: bool,
        width: usize,
        lane: usize,
        value: Word,
    },
    If(Test, Vec<Statement>, Vec<Statement>),
    /// On a 3-bit word, with arms for 0 up and the last for the rest.
    Match(Word, Vec<Vec<Statement>>),
}

#[derive(Clone, Debug)]
pub struct Design {
    /// Each child, and the word that drives its inputs.
    pub children: Vec<(Design, Word)>,
    pub body: Vec<Statement>,
}

fn width() -> impl Strategy<Value = usize> + Clone {
    select(&WIDTHS[..])
}

fn literal() -> impl Strategy<Value = u64> + Clone {
    prop_oneof![0..3_u64, Just(u64::MAX), any::<u64>()]
}

fn test(word: BoxedStrategy<Word>) -> impl Strategy<Value = Test> {
    use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
    let relation = select(&[Eq, Ne, Lt, Le, Gt, Ge][..]);
    (0..7, width(), word.clone(), relation, word, literal()).prop_map(
        |(kind, width, a, relation, b, number)| match kind {
            0 => Test::Compare(width, a, relation, b),
            1 => Test::CompareSigned(width, a, relation, b),
            2 => Test::CompareLiteral(width, a, relation, number),
            3 => Test::Any(width, a),
            4 => Test::All(width, a),
            5 => Test::Parity(width, a),
            _ => Test::Bit(width, a, number as usize % width),
        },
    )
}

fn word() -> BoxedStrategy<Word> {
    use Operator::{Add, And, Or, Sub, Xor};
    let sources = select(
        &[
            Source::Input,
            Source::Register,
            Source::Output,
            Source::Child,
        ][..],
    );
    let leaf = (sources, 0..LANES).prop_map(|(source, lane)| Word::Read(source, lane));
    let tree = leaf.prop_recursive(4, 24, 2, |word| {
        let (operator, boxed) = (select(&[Add, Sub, And, Or, Xor][..]), word.clone().prop_map(Box::new));
        let boxed = || boxed.clone();
        prop_oneof![
            1 => boxed().prop_map(Word::Not),
            4 => (boxed(), operator.clone(), boxed()).prop_map(|(a, op, b)| Word::Binary(a, op, b)),
            2 => (boxed(), operator, literal()).prop_map(|(a, op, b)| Word::WithLiteral(a, op, b)),
            1 => (any::<bool>(), boxed(), 0..140_u8).prop_map(|(left, value, amount)| Word::ShiftBy { left, value, amount }),
            1 => (any::<bool>(), boxed(), boxed()).prop_map(|(left, value, amount)| Word::Shift { left, value, amount }),
            2 => (width(), boxed()).prop_map(|(width, a)| Word::Cast(width, a)),
            2 => (width(), boxed(), 0..131_usize).prop_map(|(width, a, at)| Word::Slice(width, a, at % width)),
            1 => (boxed(), boxed(), test(word)).prop_map(|(a, at, bit)| Word::Replace(a, at, bit.into())),
        ]
    });
    tree.boxed()
}

fn statement() -> impl Strategy<Value = Statement> {
    let assign =
        (any::<bool>(), width(), 0..LANES, word()).prop_map(|(register, width, lane, value)| {
            Statement::Assign {
                register,
                width,
                lane,
                value,
            }
        });
    assign.prop_recursive(3, 12, 3, |statement| {
        let block = vec(statement, 0..4);
        prop_oneof![
            3 => (test(word()), block.clone(), block.clone()).prop_map(|(test, a, b)| Statement::If(test, a, b)),
            1 => (word(), vec(block, 1..5)).prop_map(|(word, arms)| Statement::Match(word, arms)),
        ]
    })
}

/// `copies` gives, for each level of children, how many instances of one child there are.
pub fn design(copies: &[usize], statements: Range<usize>) -> BoxedStrategy<Design> {
    let children = match copies.split_first() {
        None => Just(Vec::new()).boxed(),
        Some((&count, deeper)) => (design(deeper, statements.clone()), vec(word(), count))
            .prop_map(|(child, inputs)| {
                inputs
                    .into_iter()
                    .map(|input| (child.clone(), input))
                    .collect()
            })
            .boxed(),
    };
    (children, vec(statement(), statements))
        .prop_map(|(children, body)| Design { children, body })
        .boxed()
}

impl Test {
    pub fn width(&self) -> usize {
        let (Self::Compare(width, ..)
        | Self::CompareSigned(width, ..)
        | Self::CompareLiteral(width, ..)
        | Self::Any(width, _)
        | Self::All(width, _)
        | Self::Parity(width, _)
        | Self::Bit(width, ..)) = self;
        *width
    }
}
