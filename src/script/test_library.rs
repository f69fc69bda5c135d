//! The functions that Yarn Spinner's test runner gives to scripts, so that its test plans run here too.
//! They only stand in where no manifest says what the game's functions are.

use super::{Type, Value};

/// The parameters and result of those that a script is compiled against. The `dummy_` ones are left to inference.
pub fn test_function_signature(name: &str) -> Option<(&'static [Type], Type)> {
    Some(match name {
        "assert" => (&[Type::Any], Type::Bool),
        "add_three_operands" => (&[Type::Number; 3], Type::Number),
        "set_objective_complete" | "is_objective_active" => (&[Type::Text], Type::Bool),
        "get_quest_status" => (&[Type::Text], Type::Text),
        _ => return None,
    })
}

/// `assert` gives back whether it held.
pub fn test_function_value(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("assert", [value]) => Value::Bool(*value != value.kind().default_value()),
        ("add_three_operands", [Value::Number(a), Value::Number(b), Value::Number(c)]) => {
            Value::Number([a, b, c].into_iter().map(|operand| operand.round_ties_even()).sum())
        }
        ("set_objective_complete" | "is_objective_active", [_]) | ("dummy_bool", []) => Value::Bool(true),
        ("get_quest_status", [_]) => Value::Text("InProgress".into()),
        ("dummy_number", []) => Value::Number(1.0),
        ("dummy_string", []) => Value::Text("string".into()),
        _ => return None,
    })
}
