//! One definition of a register map, for the RTL, the C header and the data sheet.

/// An address, a stride or a bit position that software needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    pub value: u64,
    /// The doc comment on one line, with a space in front.
    pub doc: &'static str,
}

/// Declares constants, and `ENTRIES`, which lists them with their doc comments.
///
/// ```
/// uncore_register_map::register_map! {
///     /// Starts the timer.
///     pub const START: u64 = 0x10;
/// }
/// assert_eq!((ENTRIES[0].name, ENTRIES[0].value), ("START", START));
/// ```
#[macro_export]
macro_rules! register_map {
    ($($(#[doc = $doc:literal])+ pub const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[doc = $doc])+ pub const $name: $type = $value;)*

        /// The whole map, for the export.
        pub const ENTRIES: &[$crate::Entry] = &[$($crate::Entry {
            name: stringify!($name),
            value: $name as u64,
            doc: concat!($($doc),+),
        }),*];
    };
}
