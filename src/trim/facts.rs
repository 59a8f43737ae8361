//! What a later step may need from an old tool result: failing tests, errors and identifiers.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::piece::uncoloured;

const LONGEST_FACT: usize = 100;
const LONGEST_IDENTIFIER: usize = 64;
/// More of a kind than this never fit in a line.
const MOST_OF_A_KIND: usize = 40;
const MOST_ERRORS: usize = 2;
const MOST_IDENTIFIERS: usize = 12;

/// How pytest, unittest, Go, Jest, Vitest, TAP and RSpec open the line of a failing test.
pub(super) const FAILURE_OPENINGS: [&str; 9] =
    ["FAILED ", "FAIL: ", "--- FAIL: ", "FAIL ", "✕ ", "✗ ", "× ", "not ok ", "rspec "];
/// How cargo, unittest and pytest close one.
const FAILURE_CLOSINGS: [&str; 3] = [" ... FAILED", " ... FAIL", " FAILED"];
const ERROR_SIGNS: [&str; 11] = [
    "error:",
    "error[",
    "error ts",
    "err!",
    "exception:",
    "fatal:",
    "panic:",
    "panicked at",
    "permission denied",
    "no such file",
    "command not found",
];

/// Facts in the order in which they appear, each once.
#[derive(Default)]
pub(super) struct Facts {
    failing_tests: Kind,
    errors: Kind,
    identifiers: Kind,
}

#[derive(Default)]
struct Kind {
    first: Vec<String>,
    seen: FxHashSet<String>,
}

impl Kind {
    fn add(&mut self, fact: &str) {
        let fact = one_line(fact, LONGEST_FACT);
        if !fact.is_empty() && self.seen.insert(fact.clone()) && self.first.len() < MOST_OF_A_KIND {
            self.first.push(fact);
        }
    }
}

impl Facts {
    pub(super) fn of<'a>(pieces: impl Iterator<Item = &'a Value>, is_error: bool) -> Self {
        let mut facts = Self::default();
        for piece in pieces {
            match piece.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok()) {
                Some(json) => facts.read_json("", &json),
                None => facts.read_json("", piece),
            }
            if is_error && facts.errors.first.is_empty() {
                facts.errors.add(piece.as_str().unwrap_or_default());
            }
        }
        facts
    }

    /// The facts that fit in `room` characters, the most pressing first. Those in `known` are left out.
    pub(super) fn summary(&self, room: usize, known: &str) -> String {
        let kinds = [
            ("failing", &self.failing_tests, MOST_OF_A_KIND),
            ("errors", &self.errors, MOST_ERRORS),
            ("ids", &self.identifiers, MOST_IDENTIFIERS),
        ];
        let mut summary = String::new();
        for (label, kind, most) in kinds {
            let is_new = |fact: &&String| !known.contains(*fact) && !summary.contains(*fact);
            let mut facts: Vec<_> = kind.first.iter().filter(is_new).map(String::as_str).collect();
            let total = facts.len() + kind.seen.len() - kind.first.len();
            facts.truncate(most);
            let lists = (1..=facts.len()).rev().map(|count| match total - count {
                0 => format!("; {label}: {}", facts[..count].join(", ")),
                more => format!("; {label}: {} (+{more} more)", facts[..count].join(", ")),
            });
            let left = room - summary.chars().count();
            summary.extend(lists.into_iter().find(|list| list.chars().count() <= left));
        }
        summary
    }

    fn read_json(&mut self, key: &str, value: &Value) {
        let is_error = matches!(key, "error" | "errors" | "error_message");
        match value {
            Value::Object(members) => {
                if is_error && !members.is_empty() {
                    self.errors.add(&value["message"].as_str().map_or_else(|| value.to_string(), str::to_owned));
                }
                members.iter().for_each(|(key, member)| self.read_json(key, member));
            }
            Value::Array(items) => items.iter().for_each(|item| self.read_json(key, item)),
            Value::String(text) if is_error => self.errors.add(text),
            Value::String(text) if is_identifier_key(key) || is_code(text) => self.add_identifier(text),
            Value::String(text) => text.lines().for_each(|line| self.read_line(uncoloured(line).trim())),
            Value::Number(number) if is_identifier_key(key) && !number.is_f64() => {
                self.identifiers.add(&format!("{key}={number}"));
            }
            _ => {}
        }
    }

    fn read_line(&mut self, line: &str) {
        if let Some(name) = failing_test(line) {
            self.failing_tests.add(name);
        } else if let Some(error) = error(line) {
            self.errors.add(error);
        }
        let words = line.split(|c: char| !c.is_alphanumeric() && !"_-#".contains(c));
        words.filter(|word| is_identifier(word)).for_each(|word| self.add_identifier(word));
    }

    /// Half an identifier is of no use, so a long one is left out rather than clipped.
    fn add_identifier(&mut self, identifier: &str) {
        if identifier.len() <= LONGEST_IDENTIFIER {
            self.identifiers.add(identifier);
        }
    }
}

fn failing_test(line: &str) -> Option<&str> {
    let opened = FAILURE_OPENINGS.iter().find_map(|opening| line.strip_prefix(opening));
    let closed = || {
        let (name, rest) = FAILURE_CLOSINGS.iter().find_map(|closing| line.split_once(closing))?;
        let is_verdict = rest.is_empty() || rest.trim_start().starts_with('[');
        is_verdict.then(|| name.strip_prefix("test ").unwrap_or(name))
    };
    // TAP puts a number before the name; others put a reason or a duration after it.
    let name = opened.or_else(closed)?.trim_start_matches(|c: char| c.is_ascii_digit() || " -".contains(c));
    [" - ", " (", " # "].iter().fold(name, |name, end| name.split(end).next().unwrap_or(name)).into()
}

/// The line, or the end of a long one from shortly before the sign of an error.
fn error(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase();
    let logged = || ["ERROR ", "FATAL "].iter().find_map(|level| line.find(level));
    let sign = ERROR_SIGNS.iter().find_map(|sign| lower.find(sign)).or_else(logged)?;
    // In source code, `except ValueError:` ends its line.
    let is_bare = line.ends_with(':') && !lower.contains("panicked at");
    (!is_bare).then(|| &line[line.floor_char_boundary(sign.saturating_sub(LONGEST_FACT / 2))..])
}

fn is_identifier_key(key: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    ["id", "uuid", "sha", "number"].contains(&key)
        || ["_id", "Id", "ID", "_number"].iter().any(|end| key.ends_with(end))
}

/// A whole value such as the booking code `QWERTZ`. In running text, capitals alone are too common.
fn is_code(value: &str) -> bool {
    value.len() == 6 && value.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// `#482`, `PAY-1207`, a hash, a UUID or `user_8841`; not a date, a time, a quantity or `utf8`.
fn is_identifier(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if let Some(number) = word.strip_prefix('#') {
        return digits > 0 && digits == number.len();
    }
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_quantity = after_number.len() < word.len() && after_number.len() <= 3;
    let is_code = word.len() == 6 && !word.bytes().any(|byte| byte.is_ascii_lowercase());
    word.is_ascii() && word.len() >= 6 && (digits >= 3 || (is_code && digits > 0)) && !is_quantity
}

/// `text` with runs of white space as one space, cut to `longest` characters.
pub(super) fn one_line(text: &str, longest: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(longest).collect();
    if characters.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn summary(piece: impl Into<Value>, room: usize) -> String {
        Facts::of([&piece.into()].into_iter(), false).summary(room, "known_123")
    }

    #[test]
    fn names_the_failing_tests_of_common_runners() {
        for (line, name) in [
            ("FAILED tests/test_cart.py::test_total - assert 3 == 4", "tests/test_cart.py::test_total"),
            ("tests/test_cart.py::test_total FAILED   [ 40%]", "tests/test_cart.py::test_total"),
            ("test cart::total ... FAILED", "cart::total"),
            ("FAIL: test_total (cart.Tests)", "test_total"),
            ("    --- FAIL: TestTotal (0.01s)", "TestTotal"),
            ("  ✕ adds the tax (4 ms)", "adds the tax"),
            ("\u{1b}[31mFAILED\u{1b}[0m test_total", "test_total"),
            ("not ok 3 - adds the tax", "adds the tax"),
        ] {
            assert_eq!(summary(format!("test fine ... ok\n{line}\n"), 200), format!("; failing: {name}"));
        }
        assert_eq!(summary("test result: FAILED. 3 passed; 1 failed", 200), "");
    }

    #[test]
    fn quotes_errors_but_not_code_that_handles_them() {
        assert_eq!(summary("try:\nexcept KeyError:\nKeyError: 'vat'\n0 errors", 200), "; errors: KeyError: 'vat'");
        assert_eq!(summary(json!({"error": "quota\nexceeded"}), 200), "; errors: quota exceeded");
        assert_eq!(summary(json!({"error": {"code": 403, "message": "No access"}}), 200), "; errors: No access");
        assert_eq!(summary(json!({"errors": [{"code": 403}]}), 200), r#"; errors: {"code":403}"#);
    }

    #[test]
    fn finds_identifiers_in_text_and_json() {
        let text = "Merged #482 (9fceb02d1) for PAY-1207 and known_123 on 2026-03-01T10:00:00Z in 12500ms as utf8";
        assert_eq!(summary(text, 200), "; ids: #482, 9fceb02d1, PAY-1207");
        let json = r#"{"id": 77, "owner_id": "ana", "price": 120, "bookings": ["QWERTZ", "4WQ150"], "city": "Oslo"}"#;
        assert_eq!(summary(json, 200), "; ids: id=77, ana, QWERTZ, 4WQ150");
    }

    #[test]
    fn says_how_many_did_not_fit() {
        let orders: Vec<_> = (100..200).map(|number| format!("order_{number}")).collect();
        assert_eq!(summary(orders, 40), "; ids: order_100, order_101 (+98 more)");
    }
}
