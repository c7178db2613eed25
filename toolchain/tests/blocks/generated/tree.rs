//! Spells a random program as the syntax tree that `#[hdl_gen]` would give.

use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Otherwise, VerilogCase, VerilogConditional,
    VerilogExpression as Expression, VerilogMatch, VerilogOp as Op, VerilogOpUnary as Unary,
    VerilogStatement as Syntax,
};

use super::block::{Reach, fit};
use super::program::{Design, LANES, Operator, Relation, Source, Statement, Test, WIDTHS, Word};

fn signal(name: String) -> Expression {
    Expression::Signal(name)
}

fn number(value: u64) -> Box<Expression> {
    Expression::Literal(value.into()).into()
}

fn assign(target: &str, value: Expression) -> Syntax {
    Syntax::Assignment(signal(format!("{target}$next")), value)
}

pub fn syntax(design: &Design) -> Vec<Syntax> {
    let mut body = Vec::new();
    let lanes = || {
        WIDTHS
            .into_iter()
            .flat_map(|width| (0..LANES).map(move |lane| (width, lane)))
    };
    let clocked = |body: &mut Vec<Syntax>, part: &str| {
        body.extend(
            ["clock", "reset"].map(|wire| assign(&format!("{part}${wire}"), signal(wire.into()))),
        );
    };
    for (index, (_, input)) in design.children.iter().enumerate() {
        clocked(&mut body, &format!("children[{index}]"));
        for (width, lane) in lanes() {
            let reach = Reach {
                children: index,
                outputs: false,
                shift: lane,
            };
            body.push(assign(
                &format!("children[{index}]$i{width}[{lane}]"),
                *word(input, width, reach),
            ));
        }
    }
    for (width, lane) in lanes() {
        let register = format!("r{width}[{lane}]");
        clocked(&mut body, &register);
        for target in [format!("{register}$d"), format!("o{width}[{lane}]")] {
            body.push(assign(&target, signal(format!("{register}$q"))));
        }
    }
    body.extend(block(&design.body, Reach::all(design)));
    body
}

fn block(statements: &[Statement], reach: Reach) -> Vec<Syntax> {
    let spell = |statement: &Statement| match statement {
        Statement::Assign {
            register: true,
            width,
            lane,
            value,
        } => assign(&format!("r{width}[{lane}]$d"), *word(value, *width, reach)),
        Statement::Assign {
            width, lane, value, ..
        } => assign(&format!("o{width}[{lane}]"), *word(value, *width, reach)),
        Statement::If(condition, a, b) => Syntax::If(VerilogConditional {
            test: test(condition, reach),
            then: block(a, reach),
            otherwise: Otherwise::Block(block(b, reach)),
        }),
        Statement::Match(subject, arms) => Syntax::Match(VerilogMatch {
            test: *word(subject, 3, reach),
            cases: (arms.iter().enumerate())
                .map(|(index, arm)| VerilogCase {
                    condition: if index + 1 == arms.len() {
                        "default".into()
                    } else {
                        index.to_string()
                    },
                    block: block(arm, reach),
                })
                .collect(),
        }),
    };
    statements.iter().map(spell).collect()
}

fn word(tree: &Word, width: usize, reach: Reach) -> Box<Expression> {
    let same = |tree| word(tree, width, reach);
    let operator =
        |op: &Operator| [Op::Add, Op::Sub, Op::BitAnd, Op::BitOr, Op::BitXor][*op as usize].clone();
    let direction = |left: &bool| if *left { Op::Shl } else { Op::Shr };
    Box::new(match tree {
        Word::Read(source, lane) => signal(match reach.resolve(*source, *lane) {
            (Source::Input, lane) => format!("i{width}[{lane}]"),
            (Source::Register, lane) => format!("r{width}[{lane}]$q"),
            (Source::Output, lane) => format!("o{width}[{lane}]"),
            (Source::Child, lane) => format!("children[{}]$o{width}[{lane}]", reach.children - 1),
        }),
        Word::Not(a) => Expression::Unary(Unary::Not, same(a)),
        Word::Binary(a, op, b) => Expression::Binary(same(a), operator(op), same(b)),
        Word::WithLiteral(a, op, b) => {
            Expression::Binary(same(a), operator(op), number(fit(*b, width)))
        }
        Word::ShiftBy {
            left,
            value,
            amount,
        } => Expression::Binary(same(value), direction(left), number((*amount).into())),
        Word::Shift {
            left,
            value,
            amount,
        } => Expression::Binary(same(value), direction(left), word(amount, 8, reach)),
        Word::Cast(from, a) => Expression::Cast(word(a, *from, reach), width),
        Word::Slice(from, a, offset) => {
            Expression::Slice(word(a, *from, reach), width, number(*offset as u64))
        }
        Word::Replace(a, position, bit) => {
            let position = if width < 8 {
                number(0)
            } else {
                word(position, 3, reach)
            };
            Expression::IndexReplace(same(a), position, test(bit, reach).into())
        }
    })
}

fn test(tree: &Test, reach: Reach) -> Expression {
    let word = |tree, width: &usize| word(tree, *width, reach);
    let signed = |tree, width| Box::new(Expression::Signed(word(tree, width)));
    let relation =
        |op: &Relation| [Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge][*op as usize].clone();
    match tree {
        Test::Compare(width, a, op, b) => {
            Expression::Binary(word(a, width), relation(op), word(b, width))
        }
        Test::CompareSigned(width, a, op, b) => {
            Expression::Binary(signed(a, width), relation(op), signed(b, width))
        }
        Test::CompareLiteral(width, a, op, b) => {
            Expression::Binary(word(a, width), relation(op), number(fit(*b, *width)))
        }
        Test::Any(width, a) => Expression::Unary(Unary::Any, word(a, width)),
        Test::All(width, a) => Expression::Unary(Unary::All, word(a, width)),
        Test::Parity(width, a) => Expression::Unary(Unary::Xor, word(a, width)),
        Test::Bit(width, a, position) => {
            Expression::Index(word(a, width), number(*position as u64))
        }
    }
}
