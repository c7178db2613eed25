//! Refuses source whose meaning `rust_hdl`'s syntax tree does not keep. The elaborator
//! sees only that tree, so these forms can be caught nowhere else.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{
    Arm, Attribute, BinOp, Expr, ExprBinary, ExprCall, ExprMethodCall, ExprRange, ExprUnary,
    ItemFn, Macro, PatIdent, RangeLimits, Result,
};

const CONVERSIONS: [&str; 7] = [
    "bits",
    "bit_cast",
    "signed_cast",
    "signed_bit_cast",
    "unsigned_cast",
    "join",
    "link",
];

pub fn check(update: &ItemFn) -> Result<()> {
    let mut checker = Checker(Ok(()));
    checker.visit_block(&update.block);
    checker.0
}

struct Checker(Result<()>);

impl Checker {
    fn refuse(&mut self, place: impl ToTokens, why: &str) {
        if self.0.is_ok() {
            self.0 = Err(syn::Error::new_spanned(place, why));
        }
    }

    fn check_operand(&mut self, operand: &Expr) {
        if ends_in(operand, &["index"]) {
            self.refuse(
                operand,
                "arithmetic on `.index()` would wrap at the signal's width in hardware; \
                 compute on `Bits` and call `.index()` last",
            );
        }
    }

    fn check_sized(&mut self, operand: &Expr) {
        if ends_in(operand, &["to_bits", "to_signed_bits"]) {
            self.refuse(
                operand,
                "the width of `.to_bits()` is lost here; use `bits::<N>(…)` or a `Constant`",
            );
        }
    }
}

impl Visit<'_> for Checker {
    fn visit_expr_range(&mut self, range: &ExprRange) {
        if matches!(range.limits, RangeLimits::Closed(_)) {
            self.refuse(
                range,
                "hardware would skip the last turn of a `..=` loop; write `a..(b + 1)`",
            );
        }
    }

    fn visit_arm(&mut self, arm: &Arm) {
        if let Some((_, guard)) = &arm.guard {
            self.refuse(
                guard,
                "hardware would ignore this match guard; move the `if` into the arm",
            );
        }
        visit::visit_arm(self, arm);
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        if pattern.subpat.is_some() {
            self.refuse(pattern, "hardware would ignore the pattern after `@`");
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if attribute.path().is_ident("cfg") {
            self.refuse(attribute, "hardware would ignore this `cfg`; use `if`");
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        if call.path.is_ident("assert") {
            self.refuse(
                call,
                "hardware would ignore `assert!`; drive an `Assert` field instead",
            );
        }
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        let names: Vec<String> = match &*call.func {
            Expr::Path(function) => function.path.segments.iter(),
            _ => return self.refuse(call, "only named conversions can be called in hardware"),
        }
        .map(|segment| segment.ident.to_string())
        .collect();
        let converts = names
            .last()
            .is_some_and(|last| CONVERSIONS.contains(&&**last));
        if !converts && names != ["Bits", "from"] {
            self.refuse(
                &call.func,
                "this function has no hardware meaning; compute its value in the constructor \
                 and keep it in a `Constant`",
            );
        }
        visit::visit_expr_call(self, call);
    }

    // Rust evaluates the index of `self.field[…]`; the tree keeps its text whole.
    fn visit_expr_index(&mut self, _index: &syn::ExprIndex) {}

    fn visit_expr_unary(&mut self, unary: &ExprUnary) {
        self.check_operand(&unary.expr);
        self.check_sized(&unary.expr);
        visit::visit_expr_unary(self, unary);
    }

    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne, Shl, Shr};
        let shifts = matches!(binary.op, Shl(_) | Shr(_));
        if !matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)) {
            self.check_operand(&binary.left);
            self.check_operand(&binary.right);
            if shifts || !reads_a_signal(&binary.right) {
                self.check_sized(&binary.left);
            }
            if !reads_a_signal(&binary.left) {
                self.check_sized(&binary.right);
            }
        }
        visit::visit_expr_binary(self, binary);
    }
}

fn ends_in(expression: &Expr, methods: &[&str]) -> bool {
    match expression {
        Expr::Paren(inner) => ends_in(&inner.expr, methods),
        Expr::MethodCall(call) => methods.iter().any(|method| call.method == method),
        _ => false,
    }
}

fn reads_a_signal(expression: &Expr) -> bool {
    struct Reads(bool);
    impl Visit<'_> for Reads {
        fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
            self.0 |= call.method == "val";
            visit::visit_expr_method_call(self, call);
        }
    }
    let mut reads = Reads(false);
    reads.visit_expr(expression);
    reads.0
}

#[cfg(test)]
mod tests {
    fn verdict(body: &str) -> String {
        let update = syn::parse_str(&format!("fn update(&mut self) {{ {body} }}")).unwrap();
        super::check(&update).map_or_else(|error| error.to_string(), |()| "accepted".into())
    }

    #[test]
    fn source_that_the_tree_would_misread_is_refused() {
        for (body, cause) in [
            ("for i in 0..=7 {}", "`..=`"),
            ("match self.s.val() { S::A if x => {} _ => {} }", "guard"),
            ("match self.s.val() { X @ 1 => {} _ => {} }", "`@`"),
            ("#[cfg(test)] if x {}", "`cfg`"),
            ("assert!(self.a.val());", "`Assert`"),
            ("self.y.next = bits_reversed(self.a.val());", "function"),
            ("self.y.next = self.a.val().index() + 1 > 3;", "`.index()`"),
            ("self.y.next = i.to_bits::<4>() << self.a.val();", "width"),
            ("self.y.next = (i.to_bits::<4>() + 9) >> 1;", "width"),
        ] {
            assert!(verdict(body).contains(cause), "{body}: {}", verdict(body));
        }
    }

    #[test]
    fn source_that_the_tree_keeps_is_accepted() {
        for body in [
            "self.y.next = self.a.val().get_bit((self.b.val() + 1).index());",
            "self.y.next = self.a.val().index() == i;",
            "self.y.next = self.a.val() + i.to_bits::<4>();",
            "Port::<8>::join(&mut self.a, &mut self.b[(i + 1) % self.b.len()]);",
        ] {
            assert_eq!(verdict(body), "accepted", "{body}");
        }
    }
}
