//! JSON as models write it: comments and trailing commas are allowed, and a repeated key is not.

use std::collections::HashSet;

use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

/// The error says what is wrong with the text.
pub fn parse(text: &str) -> Result<Value, String> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| error.to_string())?;
    let value = parsed.value.ok_or("it is empty")?;
    // A parser would keep only the last of the two, and the first may hold a blocker.
    match repeated_key(&value) {
        Some(key) => Err(format!("the key `{key}` appears twice in one object")),
        None => Ok(value.into()),
    }
}

fn repeated_key<'a>(value: &'a ast::Value<'_>) -> Option<&'a str> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let mut keys = HashSet::new();
            object.properties.iter().find_map(|property| {
                let key = property.name.as_str();
                if keys.insert(key) { repeated_key(&property.value) } else { Some(key) }
            })
        }
        _ => None,
    }
}
