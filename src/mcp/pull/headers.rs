//! The user's HTTP headers, whose values are never shown.

use std::collections::HashMap;

use reqwest::header::{HeaderName, HeaderValue};

use super::outcome::PullError;

const HIDDEN: &str = "***";
/// A text this long does not occur by chance inside another word.
const DISTINCTIVE_LENGTH: usize = 8;
/// Parts of the names of headers that carry credentials.
const CREDENTIALS: [&str; 6] = ["auth", "cookie", "key", "password", "secret", "token"];

pub(in crate::mcp) struct Headers(pub HashMap<HeaderName, HeaderValue>);

impl Headers {
    /// From lines of `Name: value`. An error counts the lines, since any part of a faulty one may be the secret.
    pub fn parse(lines: &[String]) -> Result<Self, PullError> {
        let mut headers = HashMap::new();
        for (line, number) in lines.iter().zip(1..) {
            let malformed = || PullError::Other(format!("--header number {number} is not of the form `Name: value`"));
            let (name, value) = parse_line(line).ok_or_else(malformed)?;
            if headers.insert(name, value).is_some() {
                return Err(PullError::Other(format!("--header number {number} repeats an earlier header's name")));
            }
        }
        Ok(Self(headers))
    }

    /// An error message without any header's value, which a server may have echoed.
    pub fn hide_in_message(&self, message: String) -> String {
        self.secrets(|_| true).iter().fold(message, |message, secret| hide(&message, secret))
    }

    /// A tool list without credentials. Other values, such as the name of a toolset, may well belong in it.
    pub fn hide_in_tools(&self, json: String) -> String {
        let secrets = self.secrets(|name| CREDENTIALS.iter().any(|part| name.contains(part)));
        let distinctive = secrets.iter().filter(|secret| secret.len() >= DISTINCTIVE_LENGTH);
        distinctive.fold(json, |json, secret| hide(&json, secret))
    }

    /// Each value, and what follows a scheme such as `Bearer`, also as JSON spells them. The longest come first.
    fn secrets(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut secrets = Vec::new();
        for (_, value) in self.0.iter().filter(|(name, _)| is_wanted(name.as_str())) {
            let value = String::from_utf8_lossy(value.as_bytes());
            let token = value.split_once(' ').map_or("", |(_, token)| token.trim());
            for secret in [&value, token].into_iter().filter(|secret| !secret.is_empty()) {
                let escaped = secret.replace('\\', r"\\").replace('"', r#"\""#);
                secrets.extend([secret.to_owned(), escaped.replace('/', r"\/"), escaped]);
            }
        }
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets
    }
}

fn parse_line(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    let mut value: HeaderValue = value.trim().parse().ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}

fn hide(text: &str, secret: &str) -> String {
    let (mut shown, mut copied) = (String::with_capacity(text.len()), 0);
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        let is_in_a_word =
            text[..start].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= DISTINCTIVE_LENGTH || !is_in_a_word {
            shown.extend([&text[copied..start], HIDDEN]);
            copied = end;
        }
    }
    shown + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers() -> Headers {
        let lines = ["Authorization: Bearer open/sesame", "X-Version:1", "X-Toolset: calendar"];
        Headers::parse(&lines.map(String::from)).unwrap()
    }

    #[test]
    fn a_message_loses_every_value_and_stays_readable() {
        let message = r"HTTP 401: Bearer open/sesame, %20open\/sesame, version 1 of calendar".to_owned();
        assert_eq!(headers().hide_in_message(message), "HTTP 401: ***, %20***, version *** of ***");
    }

    #[test]
    fn tools_lose_only_credentials() {
        let json = r#"{"name": "calendar", "default": "open/sesame", "minimum": 1}"#.to_owned();
        assert_eq!(headers().hide_in_tools(json), r#"{"name": "calendar", "default": "***", "minimum": 1}"#);
    }
}
