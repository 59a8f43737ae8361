//! Descriptions that say no more than the names beside them.

use super::index::{Key, key, plain_words};
use super::subject::Subject;
use crate::text::identifier::spelled_words;

/// The most words that an echo takes from the tool's name or from the type.
const MAX_BORROWED_WORDS: usize = 3;
const SORT_WORDS: [&str; 8] = ["sort", "sorting", "order", "ordering", "direction", "results", "for", "by"];
const CREATING_WORDS: [&str; 5] = ["create", "add", "new", "insert", "register"];
/// Words that tell nothing of a parameter that its name and type do not.
const IDLE_WORDS: [&str; 6] = ["your", "number", "for", "this", "use", "return"];
/// No echo is longer.
const MAX_BYTES: usize = 120;
/// Endings that are true of any parameter.
const IDLE_ENDINGS: [&str; 5] =
    [" for the URL", " for the request", " for the http request", " for the HTTP request", " to execute"];
/// Words of prose, and how names have them.
const AS_IN_NAMES: [(&str, &str); 9] = [
    ("identifier", "id"),
    ("reference", "ref"),
    ("repository", "repo"),
    ("directory", "dir"),
    ("latitude", "lat"),
    ("starting", "start"),
    ("ending", "end"),
    ("retrieve", "get"),
    ("fetch", "get"),
];

/// Whether a text only repeats the parameter's name, and perhaps its tool's: "The ID of the tray to wash" for
/// `tray_id` in `wash_tray`.
pub(super) fn repeats_name(text: &str, subject: &Subject) -> bool {
    let text = text.trim().trim_end_matches('.');
    // "A unique ID" may ask the caller to make one up; "The unique ID" only names one.
    let unique = text
        .strip_prefix("The unique ")
        .or_else(|| text.strip_prefix("Unique ").filter(|_| !owner_is_named(subject, &CREATING_WORDS)));
    let text = unique.filter(|rest| rest.starts_with(['i', 'I'])).unwrap_or(text);
    let text = IDLE_ENDINGS.iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, ' ' | '_' | '-');
    if subject.is_tool || text.len() > MAX_BYTES || !text.chars().all(is_plain) {
        return false;
    }
    if only_names_sort_order(text, subject) {
        return true;
    }
    let filtered = text.strip_prefix("Filter ").filter(|rest| rest.contains("by ") && is_plainly_filter(subject));
    let is_idle =
        |word: &str| is_glue(word) || (filtered.is_some() && word == "by") || (unique.is_some() && word == "for");
    let said = || plain_words(filtered.unwrap_or(text)).filter(|word| !is_idle(word)).map(stem);
    let (own, whole_name) = (name_stems(subject.name), stem(subject.name));
    let is_borrowed = |word: &Key| !own.contains(word) && *word != whole_name;
    let borrowed: Vec<_> = said().filter(is_borrowed).take(MAX_BORROWED_WORDS + 1).collect();
    // A last preposition gives a direction, as in "Tray to move to".
    if borrowed.len() > MAX_BORROWED_WORDS || plain_words(text).last().is_none_or(is_glue) {
        return false;
    }
    let tool = name_stems(subject.owner);
    let is_type = |word: &Key| {
        (*word == stem("name") && is_known_by_name(subject))
            || subject
                .type_name
                .is_some_and(|name| [name].iter().chain(words_for_type(name)).any(|own| stem(own) == *word))
    };
    // A word of the tool's name picks one of its things, unless it has only one or the parameter's name has picked.
    let things = || tool.iter().skip(1).filter(|word| !own.contains(word));
    let is_picked = own.len() > 1 && own.iter().all(|word| said().any(|other| other == *word));
    let is_only_thing =
        |word: &Key| things().all(|thing| thing == word) && own.iter().all(|word| said().any(|other| other == *word));
    let is_implied =
        |word: &Key| tool.first() == Some(word) || (tool.contains(word) && (is_picked || is_only_thing(word)));
    borrowed.len() < said().count() && borrowed.iter().all(|word| is_type(word) || is_implied(word))
}

/// A looser [`repeats_name`], for when the room is needed: "Your API key", "Maximum number of results".
pub(super) fn restates_name(text: &str, subject: &Subject) -> bool {
    let (own, tool) = (name_stems(subject.name), name_stems(subject.owner));
    let as_in_names = |word: &str| match word.to_ascii_lowercase().as_str() {
        "maximum" => stem("max"),
        "minimum" => stem("min"),
        _ => stem(word),
    };
    let is_idle = |word: &str| is_glue(word) || IDLE_WORDS.iter().any(|idle| word.eq_ignore_ascii_case(idle));
    let said: Vec<_> = plain_words(text).filter(|word| !is_idle(word)).map(as_in_names).collect();
    let is_known = |word: &Key| own.contains(word) || (own.len() > 1 && tool.contains(word));
    let covers_name = !own.is_empty() && own.iter().all(|word| said.contains(word));
    repeats_name(text, subject) || (!subject.is_tool && covers_name && said.iter().all(is_known))
}

/// Whether a string can only be the thing's name. A `project` may be an ID, and a `repo` without its `owner` a path.
fn is_known_by_name(subject: &Subject) -> bool {
    subject.type_name == Some("string")
        && (matches!(subject.name, "branch" | "bucket" | "namespace")
            || (matches!(subject.name, "repo" | "repository") && subject.has_owner_beside))
}

fn owner_is_named(subject: &Subject, words: &[&str]) -> bool {
    name_stems(subject.owner).iter().any(|own| words.iter().any(|word| stem(word) == *own))
}

/// "Sort order" tells nothing more of a `direction` whose values are `asc` and `desc`.
fn only_names_sort_order(text: &str, subject: &Subject) -> bool {
    let is_among = |word: &str, words: &[&str]| words.iter().any(|own| word.eq_ignore_ascii_case(own));
    let is_direction = |value: &String| is_among(value, &["asc", "desc", "ascending", "descending"]);
    subject.values.len() == 2
        && subject.values.iter().all(is_direction)
        && plain_words(text).next().is_some()
        && plain_words(text).all(|word| is_glue(word) || is_among(word, &SORT_WORDS))
}

/// An `enum` of a tool that lists or searches, as `state` is of `list_orders`.
fn is_plainly_filter(subject: &Subject) -> bool {
    !subject.values.is_empty() && owner_is_named(subject, &["list", "search"])
}

/// An object's members are parameters of the request, whatever else they are.
fn words_for_type(name: &str) -> &'static [&'static str] {
    match name {
        "integer" => &["number"],
        "object" => &["parameter", "param", "request", "http"],
        _ => &[],
    }
}

fn is_glue(word: &str) -> bool {
    ["the", "a", "an", "of", "to", "in"].iter().any(|glue| word.eq_ignore_ascii_case(glue))
}

/// A word's identity, singular or plural, in prose or as names have it.
pub(super) fn stem(word: &str) -> Key {
    let word = if let [.., b's' | b'S'] = word.as_bytes() { &word[..word.len() - 1] } else { word };
    let word = AS_IN_NAMES.iter().find(|(long, _)| long.eq_ignore_ascii_case(word)).map_or(word, |(_, short)| short);
    // "Bakery" and "bakeries".
    key(match word.as_bytes() {
        [root @ .., b'i', b'e'] | [root @ .., b'I', b'E'] | [root @ .., b'y' | b'Y'] if root.len() > 3 => {
            &word[..root.len()]
        }
        _ => word,
    })
}

pub(super) fn name_stems(name: &str) -> Vec<Key> {
    spelled_words(name).map(stem).collect()
}
