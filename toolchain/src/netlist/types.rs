use std::sync::Arc;

/// What a signal's bits stand for. Expressions have only widths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Clock,
    Bits(usize),
    Signed(usize),
    Enum(Arc<Enum>),
    Struct(Arc<[Field]>),
}

/// An enum whose variants count from zero.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub offset: usize,
    pub ty: Type,
}

// Every signal of a design is hashed, and the names of fields and variants add nothing.
impl std::hash::Hash for Type {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.width().hash(state);
    }
}

impl Type {
    pub fn width(&self) -> usize {
        match self {
            Self::Clock => 1,
            Self::Bits(width) | Self::Signed(width) => *width,
            Self::Enum(states) => states.variants.len().next_power_of_two().ilog2() as usize,
            Self::Struct(fields) => fields.last().map_or(0, |top| top.offset + top.ty.width()),
        }
    }

    /// The fields that are not structs themselves, with nested names joined by `.`.
    /// Empty unless this is a struct.
    pub fn leaves(&self) -> Vec<Field> {
        let Self::Struct(fields) = self else {
            return Vec::new();
        };
        let expand = |field: &Field| match field.ty {
            Self::Struct(_) => (field.ty.leaves().into_iter())
                .map(|leaf| Field {
                    name: format!("{}.{}", field.name, leaf.name),
                    offset: field.offset + leaf.offset,
                    ty: leaf.ty,
                })
                .collect(),
            _ => vec![Field {
                name: field.name.clone(),
                offset: field.offset,
                ty: field.ty.clone(),
            }],
        };
        fields.iter().flat_map(expand).collect()
    }
}
