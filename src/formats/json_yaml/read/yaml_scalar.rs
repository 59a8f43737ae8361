//! What an unquoted YAML scalar means, by the core schema of YAML 1.2.

use serde_json::Value;

use super::number;

/// The value of the unquoted `text`, unless that is a string, and whether the value is exact.
pub(super) fn resolve(text: &str) -> Option<(Value, bool)> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some((Value::Null, true)),
        "true" | "True" | "TRUE" => Some((Value::Bool(true), true)),
        "false" | "False" | "FALSE" => Some((Value::Bool(false), true)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some((f64::MAX.into(), false)),
        "-.inf" | "-.Inf" | "-.INF" => Some((f64::MIN.into(), false)),
        ".nan" | ".NaN" | ".NAN" => Some((text.into(), false)),
        _ => in_radix(text, "0x", 16).or_else(|| in_radix(text, "0o", 8)).or_else(|| decimal(text)),
    }
}

fn in_radix(text: &str, prefix: &str, radix: u32) -> Option<(Value, bool)> {
    let digits = text.strip_prefix(prefix).filter(|digits| !digits.is_empty())?;
    let approximation = digits
        .chars()
        .try_fold(0.0, |total: f64, digit| Some(total.mul_add(radix.into(), digit.to_digit(radix)?.into())))?;
    Some(u64::from_str_radix(digits, radix).map_or((approximation.min(f64::MAX).into(), false), |n| (n.into(), true)))
}

fn decimal(text: &str) -> Option<(Value, bool)> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    // Rust would also parse `inf` and `nan`.
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let (number, is_exact) = number::parse(text)?;
    // YAML 1.1 reads `010` as eight, so there is no one number to restate.
    let may_be_octal = unsigned.len() > 1 && unsigned.starts_with('0') && !number.is_f64();
    Some((Value::Number(number), is_exact && !may_be_octal))
}
