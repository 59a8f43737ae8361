//! Numbers, and whether a `Value` holds them exactly.

use serde_json::Number;

/// Every decimal of up to this many digits survives a trip through `f64`.
const SAFE_DIGITS: usize = 15;

/// The number nearest to the decimal `text`, and whether printing it gives the same quantity.
pub(super) fn parse(text: &str) -> Option<(Number, bool)> {
    // As in `serde_json`, `-0` is a float: no integer holds its sign.
    let integer = text.parse::<u64>().map(Number::from).or_else(|_| text.parse::<i64>().map(Number::from));
    if let Some(integer) = integer.ok().filter(|_| text != "-0") {
        return Some((integer, true));
    }
    let number = Number::from_f64(text.parse::<f64>().ok()?.clamp(f64::MIN, f64::MAX))?;
    let is_short = text.len() <= SAFE_DIGITS && !text.contains(['e', 'E']);
    let is_exact = is_short || significand_and_exponent(text) == significand_and_exponent(&number.to_string());
    Some((number, is_exact))
}

/// The digits of a decimal without zeros at either end, and the power of ten that they are multiplied by.
fn significand_and_exponent(text: &str) -> Option<(String, i64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole.trim_start_matches(['-', '+']), fraction].concat();
    let significand = digits.trim_matches('0');
    if significand.is_empty() {
        return Some((String::new(), 0));
    }
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let shift = i64::try_from(trailing_zeros).ok()? - i64::try_from(fraction.len()).ok()?;
    Some((significand.to_owned(), exponent.parse::<i64>().ok()?.checked_add(shift)?))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn exact_means_the_same_quantity_in_any_spelling() {
        for text in ["0", "-0", "1.50", "1E3", "0e999", "18446744073709551615", "0.1000000000000000000", "1e22"] {
            assert!(parse(text).unwrap().1, "{text}");
        }
        for text in ["18446744073709551617", "0.10000000000000000001", "1e999", "-1e999", "1e-999"] {
            assert!(!parse(text).unwrap().1, "{text}");
        }
    }
}
