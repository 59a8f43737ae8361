//! Recognising the tool through which an agent framework takes the model's final answer. No user's message asks for it,
//! so no ranking finds it.

use crate::conversation::Offer;

/// Whole names, in lower case and without separators.
const NAMES: [&str; 11] = [
    "answer",
    "attemptcompletion",
    "done",
    "finish",
    "json",
    "respond",
    "response",
    "setmodelresponse",
    "submit",
    "taskcomplete",
    "terminate",
];
/// What a name or a description says of such a tool, spelled in the same way.
const PHRASES: [&str; 6] =
    ["finalanswer", "finaloutput", "finalresponse", "finalresult", "structuredoutput", "structuredresponse"];

/// The tools that take the answer. A framework that has one mostly demands a call in every reply: `must_call`.
pub(super) fn recognised<'a>(offers: &[Offer<'a>], must_call: bool) -> Vec<&'a str> {
    let mut names = if must_call { named_like_classes(offers) } else { Vec::new() };
    names.extend(offers.iter().filter(|offer| is_declared(offer)).map(|offer| offer.name));
    names
}

/// Frameworks put their output tool after the user's tools.
pub(super) fn likeliest<'a>(offers: &[Offer<'a>]) -> Option<&'a str> {
    offers.iter().rfind(|offer| offer.is_function()).map(|offer| offer.name)
}

/// Whether its name or its description says that it takes the answer.
fn is_declared(offer: &Offer) -> bool {
    let name = squeezed(offer.name);
    let descriptions = offer.functions.iter().filter_map(|function| function.description()).map(squeezed);
    NAMES.contains(&name.as_str())
        || descriptions.chain([name]).any(|text| PHRASES.iter().any(|phrase| text.contains(phrase)))
}

/// The tools named like a class among tools named like functions. LangChain names the output tool after the answer's class.
fn named_like_classes<'a>(offers: &[Offer<'a>]) -> Vec<&'a str> {
    let names = offers.iter().filter(|offer| offer.is_function()).map(|offer| offer.name);
    let (classes, functions): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with(char::is_uppercase));
    if functions.is_empty() { Vec::new() } else { classes }
}

fn squeezed(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
