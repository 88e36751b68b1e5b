//! Compares JSON with what the release printed. Added fields and list items pass.

use std::mem::discriminant;

use serde_json::Value;

/// Sentences for people, which may be reworded.
const WORDING: &[&str] = &["summary", "message", "hint", "next", "description", "warnings", "assumptions", "progress"];

/// Every released field is still there with its value. Wording and the `free` fields need only keep their type.
#[track_caller]
pub fn assert_compatible(what: &str, released: &Value, current: &Value, free: &[&str]) {
    if let Err(difference) = same_value(released, current, free) {
        panic!("{what}: {difference}\nreleased: {released}\ncurrent: {current}");
    }
}

fn same_value(released: &Value, current: &Value, free: &[&str]) -> Result<(), String> {
    match (released, current) {
        (Value::Object(fields), Value::Object(_)) => fields.iter().try_for_each(|(name, released)| {
            let current = current.get(name).ok_or(format!(".{name} is gone"))?;
            let is_free = WORDING.contains(&name.as_str()) || free.contains(&name.as_str());
            let result = if is_free { same_type(released, current) } else { same_value(released, current, free) };
            result.map_err(|difference| format!(".{name}{difference}"))
        }),
        (Value::Array(released), Value::Array(current)) => same_order(released, current, free),
        _ if released == current => Ok(()),
        _ => Err(format!(" was {released} and is {current}")),
    }
}

/// The released items come in their order, perhaps with new ones between them.
fn same_order(released: &[Value], current: &[Value], free: &[&str]) -> Result<(), String> {
    let mut rest = current;
    for (index, item) in released.iter().enumerate() {
        let Some(found) = rest.iter().position(|candidate| same_value(item, candidate, free).is_ok()) else {
            let difference = rest.first().and_then(|next| same_value(item, next, free).err());
            return Err(format!("[{index}]{}", difference.unwrap_or(" is gone".into())));
        };
        rest = &rest[found + 1..];
    }
    Ok(())
}

fn same_type(released: &Value, current: &Value) -> Result<(), String> {
    match (released, current) {
        (Value::Null, _) => Ok(()),
        (Value::Object(fields), Value::Object(_)) => fields.iter().try_for_each(|(name, released)| {
            let current = current.get(name).ok_or(format!(".{name} is gone"))?;
            same_type(released, current).map_err(|difference| format!(".{name}{difference}"))
        }),
        (Value::Array(released), Value::Array(current)) => match (released.first(), current.first()) {
            (Some(released), Some(current)) => same_type(released, current),
            _ => Ok(()),
        },
        _ if discriminant(released) == discriminant(current) => Ok(()),
        _ => Err(format!(" was {released} and is {current}, which has another type")),
    }
}

#[test]
fn additions_pass_and_losses_do_not() {
    use serde_json::json;
    let released = json!({"ids": ["C1", "C2"], "rounds": 2, "summary": "Old words"});
    let passes = |current: Value| same_value(&released, &current, &[]).is_ok();
    assert!(passes(json!({"ids": ["C1", "C3", "C2"], "rounds": 2, "summary": "New words", "rank": 1})));
    assert!(!passes(json!({"ids": ["C2", "C1"], "rounds": 2, "summary": ""})));
    assert!(!passes(json!({"ids": ["C1", "C2"], "rounds": 3, "summary": ""})));
    assert!(!passes(json!({"ids": ["C1", "C2"], "rounds": 2, "summary": []})));
    assert!(!passes(json!({"ids": ["C1", "C2"], "summary": ""})));
}
