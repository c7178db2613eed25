//! The values of Rust expressions, some of which get their type from where they are used.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Refusal;
use crate::netlist::{ExprId, Exprs, Node, Type, ones};

pub const BIT: Type = Type::Bits(1);

#[derive(Clone)]
pub enum Value {
    Typed(ExprId, Type),
    /// A Rust integer, and the constant that it came from.
    Integer(i128, Option<Arc<str>>),
    /// A path that is neither a signal nor a constant, such as `State$Idle`.
    Variant(String),
    /// The result of `signed_bit_cast`, whose new width the tree does not keep.
    Resized(ExprId),
}

impl Value {
    /// The value as a signal of type `wanted`, through `.into()` if need be.
    pub fn convert(self, wanted: &Type, exprs: &mut Exprs) -> Refusal<ExprId> {
        let width = wanted.width();
        match (self, wanted) {
            (Self::Typed(id, ty), _) if ty == *wanted => Ok(id),
            (Self::Typed(id, ty @ (Type::Enum(_) | Type::Struct(_))), Type::Bits(_))
                if ty.width() == width =>
            {
                Ok(id)
            }
            (Self::Typed(_, ty), _) => Err(format!(
                "there is no known conversion from {} to {}",
                describe(&ty),
                describe(wanted)
            )),
            (Self::Integer(value, label), Type::Bits(_) | Type::Signed(_)) => {
                let modulus = BigInt::from(1) << width;
                let signed = matches!(wanted, Type::Signed(_));
                let least = if signed {
                    -(&modulus >> 1_u8)
                } else {
                    BigInt::ZERO
                };
                if !(least..modulus.clone()).contains(&value.into()) {
                    return Err(format!("{value} does not fit in {}", describe(wanted)));
                }
                let wrapped = ((value + &modulus) % modulus).into_parts().1;
                Ok(exprs.add(Node::Const(wrapped, label), width))
            }
            (Self::Variant(path), Type::Enum(states)) => {
                let name = path.rsplit('$').next().unwrap_or_default();
                let code = states.variants.iter().position(|variant| variant == name);
                let code = code.ok_or_else(|| unknown(&path))?;
                Ok(constant(code.into(), wanted, None, exprs))
            }
            (Self::Variant(path), _) => Err(unknown(&path)),
            (Self::Resized(id), Type::Signed(_)) => Ok(sign_extend(id, width, exprs)),
            _ => Err(format!(
                "this value cannot be made into {}",
                describe(wanted)
            )),
        }
    }

    /// The value and its own type, where nothing around it gives one.
    pub fn typed(self) -> Refusal<(ExprId, Type)> {
        match self {
            Self::Typed(_, Type::Clock) => Err("a clock cannot be used as data".to_owned()),
            Self::Typed(id, ty) => Ok((id, ty)),
            Self::Variant(path) => Err(unknown(&path)),
            Self::Integer(..) | Self::Resized(_) => Err(
                "the width of a value is not known here; assign it to a `Local` signal first"
                    .to_owned(),
            ),
        }
    }
}

/// A constant, named after its variant if it has one.
pub fn constant(value: BigUint, ty: &Type, label: Option<&str>, exprs: &mut Exprs) -> ExprId {
    let label = match (ty, value.to_usize()) {
        (Type::Enum(states), Some(code)) => {
            Some(format!("{}::{}", states.name, states.variants[code]).into())
        }
        _ => label.map(Arc::from),
    };
    exprs.add(Node::Const(value, label), ty.width())
}

pub fn sign_extend(id: ExprId, width: usize, exprs: &mut Exprs) -> ExprId {
    let own = exprs.width(id);
    if width <= own {
        return exprs.slice(id, 0, width);
    }
    let sign = exprs.slice(id, own - 1, 1);
    let (negative, positive) = (
        exprs.constant(ones(width), width - own),
        exprs.zero(width - own),
    );
    let fill = exprs.mux(sign, negative, positive);
    exprs.concat([id, fill])
}

pub fn describe(ty: &Type) -> String {
    match ty {
        Type::Clock => "a clock".to_owned(),
        Type::Bits(width) => format!("`Bits<{width}>`"),
        Type::Signed(width) => format!("`Signed<{width}>`"),
        Type::Enum(states) => format!("`{}`", states.name),
        Type::Struct(_) => "a struct".to_owned(),
    }
}

pub fn unknown(path: &str) -> String {
    format!(
        "`{}` is not a signal of this block, a port of a child, a variant of a signal's enum, \
         or an integer or boolean constant",
        super::naming::source_name(path)
    )
}
