//! The operations of a soak agent, each a few accesses that check their own result.
//!
//! An operation has a fresh random value and a target PE, some distance on from its own. The
//! line of that number in the target's memory is no other agent's.

use uncore_cells::prelude::*;

use crate::{Function, Op, Register};

/// Local words, above all the agents' lines.
const OUTGOING: u64 = 512;
const INCOMING: u64 = 516;
const INDEX: u64 = 520;

/// What an instruction writes, or expects to read.
#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
pub enum Operand {
    Literal,
    Value,
    Inverse,
    /// The value's low half, made even or odd.
    Even,
    Odd,
    Target,
    Own,
    /// The PE two further on, whose node has a counter for this agent alone.
    Partner,
    /// The address of the agent's line, plus the literal.
    Line,
    PeBit,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Instruction {
    pub op: Op,
    pub register: Register,
    pub function: Function,
    /// `Literal`, `Line` or `PeBit`.
    pub address: Operand,
    pub literal: Bits<10>,
    pub operand: Operand,
    /// The answer must equal the operand.
    pub checks: Bit,
    /// The answer becomes the value.
    pub captures: Bit,
    pub awaits_blt: Bit,
    pub last: Bit,
}

fn plain(op: Op) -> Instruction {
    Instruction {
        op,
        ..Instruction::default()
    }
}

fn with(op: Op, operand: Operand) -> Instruction {
    Instruction {
        operand,
        ..plain(op)
    }
}

fn annex(pe: Operand, function: Function) -> Instruction {
    Instruction {
        function,
        ..with(Op::SetAnnex, pe)
    }
}

fn set(register: Register, operand: Operand, literal: u64) -> Instruction {
    Instruction {
        register,
        ..with(Op::Set, operand)
    }
    .at(Operand::Literal, literal)
}

fn get(register: Register) -> Instruction {
    Instruction {
        register,
        ..plain(Op::Get)
    }
}

impl Instruction {
    fn at(self, address: Operand, literal: u64) -> Self {
        Self {
            address,
            literal: literal.into(),
            ..self
        }
    }

    fn expecting(self, operand: Operand) -> Self {
        Self {
            operand,
            checks: true,
            ..self
        }
    }

    fn after_the_engine(self) -> Self {
        Self {
            awaits_blt: true,
            ..self
        }
    }
}

/// Writes the value, its inverse, the value and its inverse.
fn four_words(pe: Operand, function: Function, address: Operand, literal: u64) -> Vec<Instruction> {
    let buffered =
        [Operand::Value, Operand::Inverse, Operand::Value].map(|word| with(Op::Buffer, word));
    let write = with(Op::Write, Operand::Inverse).at(address, literal);
    [&[annex(pe, function)][..], &buffered, &[write]].concat()
}

fn write_then(function: Function, rest: &[Instruction]) -> Vec<Instruction> {
    let write = with(Op::Write, Operand::Value).at(Operand::Line, 1);
    [&[annex(Operand::Target, function), write], rest].concat()
}

fn transfer(writes: bool, indexed: bool) -> [Instruction; 8] {
    let mode = 4 | u64::from(indexed) << 1 | u64::from(writes);
    [
        set(Register::BltRequest, Operand::Literal, 0),
        set(Register::BltPe, Operand::Target, 0).after_the_engine(),
        set(
            Register::BltRemote,
            if indexed {
                Operand::Literal
            } else {
                Operand::Line
            },
            0,
        ),
        set(Register::BltStep, Operand::Literal, INDEX),
        set(
            Register::BltLocal,
            Operand::Literal,
            if writes { OUTGOING } else { INCOMING },
        ),
        set(Register::BltPackets, Operand::Literal, 1),
        set(Register::BltStart, Operand::Literal, mode),
        get(Register::BltResult).after_the_engine(),
    ]
}

/// Four words go out by one kind of transfer, and come back by the other.
fn round_trip(scatters: bool) -> Vec<Instruction> {
    let index = [
        with(Op::SetSwap, Operand::Line),
        annex(Operand::Own, Function::Swap),
        plain(Op::Read).at(Operand::Literal, INDEX),
    ];
    let check = plain(Op::Read)
        .at(Operand::Literal, INCOMING + 3)
        .expecting(Operand::Inverse);
    let fill = four_words(Operand::Own, Function::Cached, Operand::Literal, OUTGOING);
    [
        &index[..],
        &fill,
        &transfer(true, scatters),
        &transfer(false, !scatters),
        &[check],
    ]
    .concat()
}

/// The program that takes a message, and then those to choose among. The first of these
/// sends one.
pub fn programs() -> Vec<Vec<Instruction>> {
    let read = plain(Op::Read).at(Operand::Line, 1);
    let read_back = |function| write_then(function, &[read.expecting(Operand::Value)]);
    let swap = |function| {
        let swaps = [
            with(Op::SetSwap, Operand::Inverse),
            read.expecting(Operand::Value),
        ];
        let check = [
            annex(Operand::Target, Function::Cached),
            read.expecting(Operand::Inverse),
        ];
        write_then(function, &[swaps, check].concat())
    };
    let prefetch = [plain(Op::Prefetch).at(Operand::Line, 1), plain(Op::Fence)];
    let pop = [get(Register::Prefetched).expecting(Operand::Value)];
    let whole_line = four_words(Operand::Target, Function::Cached, Operand::Line, 0);
    let word = |at| get(Register::Message).at(Operand::Literal, at);
    let count = plain(Op::Read).at(Operand::PeBit, 0);
    let mut programs = vec![
        vec![
            Instruction {
                captures: true,
                ..word(0)
            },
            word(1).expecting(Operand::Inverse),
            word(2).expecting(Operand::Value),
            word(3).expecting(Operand::Inverse),
            get(Register::Release),
        ],
        four_words(Operand::Target, Function::Message, Operand::Literal, 0),
        read_back(Function::Uncached),
        read_back(Function::ReadAhead),
        [&whole_line[..], &[read.expecting(Operand::Inverse); 2]].concat(),
        swap(Function::Swap),
        swap(Function::SwapCached),
        write_then(Function::Uncached, &[&prefetch[..], &pop].concat()),
        vec![
            annex(Operand::Partner, Function::Counter),
            with(Op::Write, Operand::Even).at(Operand::PeBit, 0),
            count.expecting(Operand::Even),
            count.expecting(Operand::Odd),
        ],
        round_trip(false),
        round_trip(true),
        vec![
            plain(Op::Flush),
            get(Register::Error).expecting(Operand::Literal),
        ],
    ];
    for program in &mut programs {
        program.last_mut().expect("no program is empty").last = true;
    }
    programs
}
