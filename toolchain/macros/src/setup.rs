//! Rewrites an `update` function into what `rust_hdl`'s macro takes.

use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ItemFn, LitInt, Macro, Result, Stmt, Token, parse_quote};

pub fn expand(update: &mut ItemFn) -> Result<()> {
    let mut expander = Expander(Ok(()));
    expander.visit_item_fn_mut(update);
    expander.0
}

struct Expander(Result<()>);

impl VisitMut for Expander {
    // The syntax tree would read an unsuffixed literal as an `i32`.
    fn visit_lit_int_mut(&mut self, literal: &mut LitInt) {
        if literal.suffix().is_empty() && literal.base10_parse::<i32>().is_err() {
            // With the source's span, Clippy would judge these digits by the source's radix.
            let span = proc_macro2::Span::call_site();
            *literal = LitInt::new(&format!("{}u64", literal.base10_digits()), span);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        for statement in std::mem::take(&mut block.stmts) {
            let expansion = match &statement {
                Stmt::Macro(call) => assignments(&call.mac),
                _ => Ok(None),
            };
            match expansion {
                Ok(Some(statements)) => block.stmts.extend(statements),
                Ok(None) => block.stmts.push(statement),
                Err(error) => self.0 = Err(error),
            }
        }
    }
}

fn assignments(call: &Macro) -> Result<Option<Vec<Stmt>>> {
    let name = call.path.get_ident().map(ToString::to_string);
    let (resets, holds) = match name.as_deref() {
        Some("reg_setup") => (true, true),
        Some("data_setup") => (false, true),
        Some("child_setup") => (true, false),
        _ => return Ok(None),
    };
    let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
    let mut arguments = arguments.iter();
    let this = arguments
        .next()
        .filter(|first| matches!(first, Expr::Path(name) if name.path.is_ident("self")))
        .ok_or_else(|| syn::Error::new_spanned(call, "the first argument must be `self`"))?;
    let mut statements: Vec<Stmt> = Vec::new();
    for field in arguments {
        statements.push(parse_quote!(#this.#field.clock.next = #this.clock.val();));
        if resets {
            statements.push(parse_quote!(#this.#field.reset.next = #this.reset.val();));
        }
        if holds {
            statements.push(parse_quote!(#this.#field.d.next = #this.#field.q.val();));
        }
    }
    Ok(Some(statements))
}
