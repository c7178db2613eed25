//! `#[derive(Contract)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Ident, Meta};

pub fn derive(block: &DeriveInput) -> TokenStream {
    let lines = block
        .attrs
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
            _ => None,
        });
    let fields: Vec<&Ident> = match &block.data {
        Data::Struct(data) => data.fields.iter().flat_map(|field| &field.ident).collect(),
        _ => Vec::new(),
    };
    let parameters = fields.into_iter().filter_map(|field| {
        let name = field.to_string().strip_prefix('_')?.to_owned();
        Some(quote!((#name, format!("{:?}", self.#field))))
    });
    let name = &block.ident;
    let (generics, arguments, bounds) = block.generics.split_for_impl();
    quote! {
        impl #generics origin::Documented for #name #arguments #bounds {
            fn contract(&self) -> origin::Contract {
                origin::Contract {
                    doc: concat!(#(#lines, "\n"),*),
                    parameters: vec![#(#parameters),*],
                }
            }
        }
    }
}
