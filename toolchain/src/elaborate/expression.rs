//! Evaluates the expressions of an `update` function on symbols.

use num_traits::ToPrimitive;
use rust_hdl::core::ast::{VerilogExpression as Expression, VerilogOp as Op};
use uncore_cells::origin::Fixed;

use super::Refusal;
use super::operator::{self, amount, flag, number};
use super::shape::literal;
use super::slots::{Access, SlotId};
use super::statement::{Run, Symbol};
use super::value::{self, BIT, Value, constant};
use crate::netlist::{BinaryOp, ExprId, Field, Type};

impl Run {
    pub fn evaluate(&mut self, expression: &Expression) -> Refusal<Value> {
        match expression {
            Expression::Paren(inner) => self.evaluate(inner),
            Expression::Signal(name) => self.look_up(name),
            Expression::Literal(token) => match literal(token) {
                (value, 1) => Ok(Value::Typed(self.exprs.constant(value, 1), BIT)),
                (value, width) => Ok(match value.to_i128() {
                    Some(value) => Value::Integer(value, None),
                    None => return Err(format!("the {width}-bit literal {value} is too large")),
                }),
            },
            Expression::Unary(op, operand) => {
                let operand = self.evaluate(operand)?;
                operator::unary(op, operand, &mut self.exprs)
            }
            Expression::Binary(left, op, right) => {
                let left = self.evaluate(left)?;
                // The right side may name an element that exists only when it is reached.
                match (&left, op) {
                    (Value::Typed(id, _), Op::LogicalAnd) if self.exprs.is_zero(*id) => Ok(left),
                    (Value::Typed(id, _), Op::LogicalOr) if self.exprs.is_ones(*id) => Ok(left),
                    _ => {
                        let right = self.evaluate(right)?;
                        operator::binary(left, op, right, &mut self.exprs)
                    }
                }
            }
            Expression::Cast(inner, width) => {
                let ty = Type::Bits(*width);
                let id = match self.evaluate(inner)? {
                    Value::Typed(id, Type::Bits(_)) => self.exprs.resize(id, *width),
                    Value::Variant(path) => {
                        let (id, _) = self.variant(&path)?;
                        self.exprs.resize(id, *width)
                    }
                    value @ Value::Integer(..) => value.convert(&ty, &mut self.exprs)?,
                    other => self.exprs.resize(other.typed()?.0, *width),
                };
                Ok(Value::Typed(id, ty))
            }
            Expression::Signed(inner) => Ok(match self.evaluate(inner)? {
                value @ Value::Integer(..) => value,
                other => match number(other)? {
                    (id, Type::Signed(_)) => Value::Resized(id),
                    (id, ty) => Value::Typed(id, Type::Signed(ty.width())),
                },
            }),
            Expression::Unsigned(inner) => {
                let (id, ty) = number(self.evaluate(inner)?)?;
                Ok(Value::Typed(id, Type::Bits(ty.width())))
            }
            Expression::Index(whole, position) => {
                let (whole, _) = number(self.evaluate(whole)?)?;
                let position = self.position(position, self.exprs.width(whole) - 1)?;
                Ok(Value::Typed(self.extract(whole, position, 1), BIT))
            }
            Expression::Slice(whole, width, offset) => {
                let (whole, ty) = self.evaluate(whole)?.typed()?;
                let offset = self.position(offset, ty.width())?;
                let ty = match &ty {
                    Type::Struct(fields) => self.field_at(fields, offset)?.ty.clone(),
                    Type::Signed(_) => Type::Signed(*width),
                    _ => Type::Bits(*width),
                };
                Ok(Value::Typed(self.extract(whole, offset, *width), ty))
            }
            Expression::IndexReplace(whole, position, bit) => {
                let (whole, ty) = number(self.evaluate(whole)?)?;
                let position = self.position(position, ty.width() - 1)?;
                let bit = self.evaluate_as(bit, &BIT)?;
                Ok(Value::Typed(self.replace_bit(whole, position, bit), ty))
            }
        }
    }

    pub fn evaluate_as(&mut self, expression: &Expression, ty: &Type) -> Refusal<ExprId> {
        let value = match self.evaluate(expression)? {
            Value::Variant(path) if matches!(ty, Type::Bits(_)) => {
                let (id, own) = self.variant(&path)?;
                Value::Typed(id, own)
            }
            value => value,
        };
        value.convert(ty, &mut self.exprs)
    }

    pub fn look_up(&mut self, name: &str) -> Refusal<Value> {
        let path = self.slots.spell_out(name)?;
        let (base, fields) = path.split_once("$val()").unwrap_or((&path, ""));
        match (self.slots.find(base), self.slots.fixed(base)) {
            (Some(_), Some(_)) => Err(format!(
                "`{base}` is both a field and a loop index; rename one"
            )),
            (Some(slot), None) => {
                let (offset, ty) = member(&self.slots.all[slot].ty, fields)?;
                let whole = self.read(slot);
                Ok(Value::Typed(
                    self.exprs.slice(whole, offset, ty.width()),
                    ty,
                ))
            }
            (None, Some(Fixed::Flag(value))) => Ok(flag(value, &mut self.exprs)),
            (None, Some(Fixed::Integer(value))) => {
                let is_turn = self.slots.turns.iter().any(|(index, _)| index == base);
                let is_name = |last: &&str| !last.starts_with(|first: char| first.is_ascii_digit());
                let label = base
                    .rsplit('$')
                    .next()
                    .filter(|last| !is_turn && is_name(last));
                Ok(Value::Integer(value, label.map(Into::into)))
            }
            (None, _) => Ok(Value::Variant(base.to_owned())),
        }
    }

    fn read(&mut self, slot: SlotId) -> ExprId {
        let details = &self.slots.all[slot];
        let symbol = match (&details.access, self.current[slot]) {
            (Access::Constant(value), _) => {
                return constant(
                    value.clone(),
                    &details.ty,
                    Some(&details.path),
                    &mut self.exprs,
                );
            }
            (Access::Own, Some(value)) if self.exprs.value(value).is_some() => return value,
            (Access::Own, Some(value)) => Symbol::Passing(slot, value),
            _ => Symbol::Settled(slot),
        };
        self.symbol(symbol)
    }

    /// A variant whose enum is not given by its use, so must be found among the signals.
    fn variant(&mut self, path: &str) -> Refusal<(ExprId, Type)> {
        let enum_name = path.rsplit('$').nth(1);
        let is_it = |ty: &Type| matches!(ty, Type::Enum(e) if Some(e.name.as_str()) == enum_name);
        let mut found: Vec<Type> = (self.slots.all.iter())
            .flat_map(|slot| {
                (slot.ty.leaves().into_iter().map(|leaf| leaf.ty)).chain([slot.ty.clone()])
            })
            .filter(is_it)
            .collect();
        found.dedup();
        let [ty] = <[Type; 1]>::try_from(found).map_err(|_| value::unknown(path))?;
        Ok((
            Value::Variant(path.to_owned()).convert(&ty, &mut self.exprs)?,
            ty,
        ))
    }

    /// A bit position, which Rust would panic at past `most`.
    pub fn position(&mut self, expression: &Expression, most: usize) -> Refusal<ExprId> {
        let value = self.evaluate(expression)?;
        let id = amount(value, &mut self.exprs)?;
        match self.exprs.value(id) {
            Some(bit) if *bit > most.into() => Err(format!("bit {bit} is out of range")),
            _ => Ok(id),
        }
    }

    pub fn field_at<'a>(&self, fields: &'a [Field], offset: ExprId) -> Refusal<&'a Field> {
        let offset = self.exprs.value(offset).and_then(ToPrimitive::to_usize);
        (fields.iter().find(|field| Some(field.offset) == offset))
            .ok_or_else(|| "a struct can only be taken apart by its fields".to_owned())
    }

    fn extract(&mut self, whole: ExprId, offset: ExprId, width: usize) -> ExprId {
        let shifted = self.exprs.binary(BinaryOp::Shr, whole, offset);
        self.exprs.resize(shifted, width)
    }

    fn replace_bit(&mut self, whole: ExprId, position: ExprId, bit: ExprId) -> ExprId {
        let exprs = &mut self.exprs;
        if let Some(position) = exprs.value(position).and_then(ToPrimitive::to_usize) {
            return exprs.splice(whole, position, bit);
        }
        let one = exprs.constant(1_u8, exprs.width(whole));
        let mask = exprs.binary(BinaryOp::Shl, one, position);
        let others = exprs.not(mask);
        let set = exprs.binary(BinaryOp::Or, whole, mask);
        let cleared = exprs.binary(BinaryOp::And, whole, others);
        exprs.mux(bit, set, cleared)
    }
}

/// The offset and type of the nested field `$a$b` of a value.
pub fn member(ty: &Type, fields: &str) -> Refusal<(usize, Type)> {
    (fields.split('$').skip(1)).try_fold((0, ty.clone()), |(offset, ty), name| {
        let field = match &ty {
            Type::Struct(fields) => fields.iter().find(|field| field.name == name),
            _ => None,
        };
        let field = field.ok_or_else(|| format!("`.{name}` is not a field of a struct signal"))?;
        Ok((offset + field.offset, field.ty.clone()))
    })
}
