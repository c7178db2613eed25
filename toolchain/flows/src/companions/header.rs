//! A C header of the register map, and of the ports' fields and codes.

use std::collections::HashSet;

use heck::ToShoutySnakeCase;
use uncore_register_map::Entry;

use super::{Description, ports};

/// Hexadecimal for an address, and decimal for a position or a count.
pub fn value(entry: &Entry) -> String {
    let counts = ["_SHIFT", "_BIT", "_WORDS"];
    match counts.iter().any(|end| entry.name.ends_with(end)) {
        true => entry.value.to_string(),
        false => format!("{:#06X}", entry.value),
    }
}

/// `None` if there is nothing to define.
pub fn write(export: &Description) -> Option<String> {
    let prefix = export.top.name.to_uppercase();
    let (mut text, mut taken) = (String::new(), HashSet::new());
    let mut section = |comment: &str, constants: Vec<(String, String)>| {
        text += &format!("\n/* {} */\n", comment.trim().replace("*/", "* /"));
        for (mut name, value) in constants {
            // Two enums of one design may share a name.
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            text += &format!("#define {prefix}_{name} {value}u\n");
        }
    };
    for entry in &export.register_map {
        section(entry.doc, vec![(entry.name.to_owned(), value(entry))]);
    }
    let shout = |first: &str, second: &str| format!("{first} {second}").to_shouty_snake_case();
    for codes in ports::enums(export.typed) {
        let variants = codes.variants.iter().enumerate();
        let constants = variants.map(|(code, name)| (shout(&codes.name, name), code.to_string()));
        section(
            &format!("The codes of {}.", codes.name),
            constants.collect(),
        );
    }
    for (port, ty) in ports::structs(export.top) {
        let constants = ty.leaves().into_iter().flat_map(|leaf| {
            let name = shout(&port, &leaf.name);
            [("SHIFT", leaf.offset), ("WIDTH", leaf.ty.width())]
                .map(|(end, number)| (format!("{name}_{end}"), number.to_string()))
        });
        section(&format!("The fields of {port}."), constants.collect());
    }
    let origin = export.origin();
    (!text.is_empty()).then(|| {
        format!("/* {origin} */\n#ifndef {prefix}_H\n#define {prefix}_H\n{text}\n#endif\n")
    })
}
