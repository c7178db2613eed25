//! The instructions that a thread can hold, and their arithmetic, which is RV64's.

use uncore_coherence::Operation;

pub type Register = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Equal,
    Less,
    LessUnsigned,
    Multiply,
    Divide,
    DivideUnsigned,
    Remainder,
    RemainderUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Number(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Compute {
        function: Function,
        /// It works on the low 32 bits, as `addw` does.
        word: bool,
        result: Register,
        left: Register,
        right: Operand,
    },
    /// Jumps if the comparison comes out as `when`.
    Branch {
        comparison: Function,
        when: bool,
        left: Register,
        right: Register,
        target: usize,
    },
    Access {
        operation: Operation,
        result: Register,
        data: Register,
        base: Register,
        offset: i64,
    },
    Fence,
}

/// An instruction, and where in the file it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: usize,
    pub instruction: Instruction,
}

impl Function {
    pub fn apply(self, left: i64, right: i64) -> i64 {
        let (unsigned_left, unsigned_right) = (left as u64, right as u64);
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => unsigned_left.wrapping_shr(right as u32) as i64,
            Self::ShiftRightSigned => left.wrapping_shr(right as u32),
            Self::Equal => (left == right).into(),
            Self::Less => (left < right).into(),
            Self::LessUnsigned => (unsigned_left < unsigned_right).into(),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide | Self::DivideUnsigned if right == 0 => -1,
            Self::Remainder | Self::RemainderUnsigned if right == 0 => left,
            Self::Divide => left.wrapping_div(right),
            Self::DivideUnsigned => (unsigned_left / unsigned_right) as i64,
            Self::Remainder => left.wrapping_rem(right),
            Self::RemainderUnsigned => (unsigned_left % unsigned_right) as i64,
        }
    }

    pub fn apply_to_words(self, left: i64, right: i64) -> i64 {
        let (signed, unsigned) = (|it| i64::from(it as i32), |it| i64::from(it as u32));
        signed(match self {
            Self::ShiftLeft | Self::ShiftRightSigned => self.apply(signed(left), right & 31),
            Self::ShiftRight => self.apply(unsigned(left), right & 31),
            Self::DivideUnsigned | Self::RemainderUnsigned => {
                self.apply(unsigned(left), unsigned(right))
            }
            _ => self.apply(signed(left), signed(right)),
        })
    }
}
