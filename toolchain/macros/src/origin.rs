//! Generates the method through which a block tells the elaborator what it is.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, ExprField, ExprPath, ExprRange, ItemFn, Macro, Member, PatIdent, Token};

pub fn method(update: &ItemFn) -> TokenStream {
    let mut names = Names::default();
    names.visit_block(&update.block);
    let (field_names, fields): (Vec<_>, Vec<_>) = names.fields.into_iter().unzip();
    let (fixed_names, fixed): (Vec<_>, Vec<_>) = names.fixed.into_iter().unzip();
    let bounds = names.bounds;
    quote! {
        #[allow(unused_parens)]
        fn timing(&self) -> Vec<TimingInfo> {
            #[allow(unused_imports)]
            use origin::{HasContract, HasNoContract, IsFixed, IsNotFixed};
            origin::publish(origin::Origin::Block(origin::Source {
                type_name: ::std::any::type_name::<Self>(),
                contract: (&origin::Inspect(self)).contract(),
                fields: vec![#((#field_names, ::std::any::type_name_of_val(&self.#fields))),*],
                fixed: vec![#((#fixed_names, (&origin::Inspect(&#fixed)).fixed())),*],
                bounds: vec![#(VerilogLiteral::from(#bounds).as_usize()),*],
            }))
        }
    }
}

/// What an `update` function names, under the spelling of `rust_hdl`'s syntax tree.
#[derive(Default)]
struct Names {
    fields: BTreeMap<String, TokenStream>,
    fixed: BTreeMap<String, TokenStream>,
    bounds: Vec<TokenStream>,
}

impl Names {
    fn note_constant(&mut self, last: &syn::Ident, path: TokenStream) {
        if !last.to_string().contains(char::is_lowercase) {
            let name = path.to_string().replace([' ', '\n'], "").replace("::", "$");
            self.fixed.insert(name, path);
        }
    }
}

impl Visit<'_> for Names {
    fn visit_expr_field(&mut self, access: &ExprField) {
        if let (Expr::Path(base), Member::Named(field)) = (&*access.base, &access.member)
            && base.path.is_ident("self")
        {
            if field.to_string().starts_with('_') {
                self.fixed.insert(field.to_string(), quote!(self.#field));
            } else {
                self.fields.insert(field.to_string(), quote!(#field));
            }
        }
        visit::visit_expr_field(self, access);
    }

    fn visit_expr_range(&mut self, range: &ExprRange) {
        let ends = range.start.iter().chain(&range.end);
        self.bounds.extend(ends.map(ToTokens::to_token_stream));
        visit::visit_expr_range(self, range);
    }

    fn visit_expr_path(&mut self, path: &ExprPath) {
        if let Some(last) = path.path.segments.last() {
            self.note_constant(&last.ident, path.to_token_stream());
        }
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        if !pattern.ident.to_string().starts_with('_') {
            self.note_constant(&pattern.ident, pattern.ident.to_token_stream());
        }
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        call.args
            .iter()
            .for_each(|argument| self.visit_expr(argument));
    }

    fn visit_macro(&mut self, call: &Macro) {
        let lists_fields = call.path.is_ident("dff_setup") || call.path.is_ident("clock");
        if lists_fields
            && let Ok(arguments) =
                call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            for field in arguments.iter().skip(2).map(ToTokens::to_token_stream) {
                self.fields.insert(field.to_string(), field);
            }
        }
    }
}
