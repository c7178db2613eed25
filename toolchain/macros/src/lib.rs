//! Macros that check and describe `rust_hdl` blocks. Use them through the prelude of
//! `uncore-cells`, which also brings in the names that their expansions refer to.

mod contract;
mod lossy;
mod origin;
mod packed;
mod setup;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, ItemFn, parse_macro_input};

/// `rust_hdl`'s `#[hdl_gen]`, preceded by a check for syntax that it silently drops.
///
/// It also records the block's type and the constants that it names, and expands three
/// shorthands into plain assignments. Each takes `self` and fields, which may be indexed:
///
/// | shorthand | for | connects |
/// |---|---|---|
/// | `reg_setup!(self, state, count[i])` | `Reg` | `clock`, `reset`, and `d` to `q` |
/// | `data_setup!(self, payload)` | `DataReg` | `clock`, and `d` to `q` |
/// | `child_setup!(self, queue, nodes[i])` | blocks | `clock` and `reset` |
#[proc_macro_attribute]
pub fn hdl_gen(_attributes: TokenStream, item: TokenStream) -> TokenStream {
    let mut update = parse_macro_input!(item as ItemFn);
    if let Err(error) = setup::expand(&mut update).and_then(|()| lossy::check(&update)) {
        let (error, signature) = (error.to_compile_error(), &update.sig);
        return quote!(#signature { #error }).into();
    }
    let origin = origin::method(&update);
    quote!(#[origin::rust_hdl_gen] #update #origin).into()
}

/// Hands a block's doc comment and parameters to the export. The parameters are the
/// fields whose names start with `_`, which `rust_hdl` ignores.
#[proc_macro_derive(Contract)]
pub fn contract(item: TokenStream) -> TokenStream {
    contract::derive(&parse_macro_input!(item as DeriveInput)).into()
}

/// Lets a testbench drive and read ports of a `LogicState` or `LogicStruct` type.
#[proc_macro_derive(Packed)]
pub fn packed(item: TokenStream) -> TokenStream {
    packed::derive(&parse_macro_input!(item as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
