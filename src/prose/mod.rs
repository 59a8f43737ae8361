//! Sentences, guards and shortening: strings in, strings out.
//!
//! A description is split into tokens (`token`), which get their cues from the word lists (`lexicon`) and are
//! grouped into sentences and lists (`outline`). `guard` says what must stay, `hint` what should and `cut` what may
//! go; `plan` chooses, and `force` takes over when the cap outranks the guards.

mod cut;
mod default;
mod echo;
mod extract;
mod force;
mod guard;
mod hint;
mod identifier;
mod index;
mod lexicon;
mod name_echo;
mod opening;
mod outline;
mod plan;
mod purpose;
mod recent;
mod shorten;
#[cfg(test)]
mod tests;
mod token;
mod value_list;
mod whitespace;

pub(crate) use default::{states_default, with_default, with_sentence};
pub(crate) use echo::without_echoes;
pub(crate) use identifier::words;
pub(crate) use lexicon::warm_up;
pub(crate) use shorten::{Shortened, lost_guards, shorten, shorten_apart};
pub(crate) use whitespace::tidy;

/// What a description describes, and what the schema already says of it.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Subject<'a> {
    /// The tool's or the parameter's name; may be empty.
    pub name: &'a str,
    pub is_tool: bool,
    /// The name of the tool or the object that a parameter belongs to; may be empty.
    pub owner: &'a str,
    /// Whether a parameter called `owner` stands beside it.
    pub has_owner_beside: bool,
    /// The declared `type`, if it is a single one.
    pub type_name: Option<&'a str>,
    /// The `enum` and `const` values: strings unquoted, others as JSON.
    pub values: &'a [String],
    /// The numbers of `minimum`, `maximum`, and the bounds on length and on items.
    pub bounds: &'a [String],
    pub format: Option<&'a str>,
    pub has_pattern: bool,
    /// `None` for what is not a property.
    pub required: Option<bool>,
    /// The value of a `default` keyword, as [`with_default`] would show it.
    pub default: Option<&'a str>,
    /// Of a tool, the parameters that state their own default.
    pub defaulted: &'a [&'a str],
}

impl Subject<'_> {
    fn may_be_string(&self) -> bool {
        matches!(self.type_name, None | Some("string"))
    }

    /// Whether the schema leaves no doubt about how a value is written.
    fn states_form(&self) -> bool {
        self.format.is_some() || self.has_pattern || !self.values.is_empty() || !self.may_be_string()
    }
}

/// Removing text can bring more to light, so a rewrite is repeated; one that has not settled by now is not made.
const MAX_ROUNDS: usize = 5;
