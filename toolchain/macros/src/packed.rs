//! `#[derive(Packed)]`, with the layout of `rust_hdl`: variants count from zero, and the
//! first field is lowest.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Result};

pub fn derive(item: &DeriveInput) -> Result<TokenStream> {
    let (pack, unpack) = match &item.data {
        Data::Enum(data) => {
            let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
            let (codes, last) = (0..variants.len() as u64, variants.last());
            (
                quote!(packed::put(
                    words,
                    offset,
                    <Self as Synth>::BITS,
                    self as u64
                )),
                quote!(match packed::take(words, offset, <Self as Synth>::BITS) {
                    #(#codes => Self::#variants,)*
                    _ => Self::#last,
                }),
            )
        }
        Data::Struct(data) => {
            let names: Vec<_> = data.fields.members().collect();
            let types: Vec<_> = data.fields.iter().map(|field| &field.ty).collect();
            let offsets: Vec<TokenStream> = (0..types.len())
                .map(|count| &types[..count])
                .map(|below| quote!(offset #(+ <#below as Synth>::BITS)*))
                .collect();
            (
                quote!(#(Packed::pack(self.#names, words, #offsets);)*),
                quote!(Self { #(#names: Packed::unpack(words, #offsets)),* }),
            )
        }
        Data::Union(_) => return Err(syn::Error::new_spanned(item, "a union has no layout")),
    };
    let name = &item.ident;
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        impl #generics Packed for #name #arguments #bounds {
            fn pack(self, words: &mut [u64], offset: usize) { #pack }
            fn unpack(words: &[u64], offset: usize) -> Self { #unpack }
        }
    })
}
