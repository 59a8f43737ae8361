//! Every rule, in the order in which they run.

use std::fmt;
use std::str::FromStr;

use super::pass::Pass;
use super::settings::RuleSettings;
use super::{
    abbreviated_name, additional_properties, ambiguous_tools, conflicting_default, cut_description, dangling_ref,
    default, description_whitespace, duplicate_name, echo_description, examples, generated_constraint, invalid_name,
    invalid_schema, long_description, malformed_tool, missing_description, no_op_keyword, provider_limits,
    redundant_union, schema_uri, single_use_definition, title, undeclared_required, unused_definition,
};
use crate::tool::Level::{self, Lossless, Standard};

macro_rules! registry {
    ($($rule:ident $name:literal: $($pass:expr),*;)*) => {
        /// A check of the linter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`", $name, "`")] $rule),*
        }

        impl Rule {
            /// Every rule, in the order in which they run.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$rule),*].iter().copied()
            }

            /// The name by which reports and settings know the rule.
            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name),* }
            }

            /// The rule's documentation, in Markdown.
            pub fn page(self) -> &'static str {
                match self { $(Self::$rule => include_str!(concat!("../../rules/", $name, ".md"))),* }
            }

            pub(crate) fn passes(self) -> &'static [Pass] {
                match self { $(Self::$rule => &[$($pass),*]),* }
            }
        }
    };
}

registry! {
    PendingRewrite "pending-rewrite": Pass::Reword;
    // Examples and defaults come after shortening, so that they see what a description still says and has room for.
    UnusedDefinition "unused-definition": Pass::Fix(Lossless, unused_definition::check);
    SchemaUri "schema-uri": Pass::Fix(Lossless, schema_uri::check);
    DescriptionWhitespace "description-whitespace": Pass::Fix(Lossless, description_whitespace::check);
    EchoDescription "echo-description": Pass::Fix(Lossless, echo_description::check);
    Title "title": Pass::Fix(Lossless, title::check);
    AdditionalProperties "additional-properties": Pass::Fix(Lossless, additional_properties::check);
    NoOpKeyword "no-op-keyword": Pass::Fix(Lossless, no_op_keyword::check);
    GeneratedConstraint "generated-constraint": Pass::Fix(Standard, generated_constraint::check);
    LongToolDescription "long-tool-description": Pass::Fix(Standard, long_description::check_tool);
    LongParameterDescription "long-parameter-description": Pass::Fix(Standard, long_description::check_parameters);
    Examples "examples": Pass::Fix(Standard, examples::check);
    Default "default": Pass::Fix(Lossless, default::check);
    SingleUseDefinition "single-use-definition": Pass::Fix(Lossless, single_use_definition::check);
    RedundantUnion "redundant-union": Pass::Fix(Lossless, redundant_union::check);

    MalformedTool "malformed-tool": Pass::Entries(malformed_tool::check), Pass::Tool(provider_limits::check_fields);
    InvalidSchema "invalid-schema": Pass::Tool(invalid_schema::check), Pass::Tool(provider_limits::check_validity);
    DanglingRef "dangling-ref": Pass::Tool(dangling_ref::check);
    UndeclaredRequired "undeclared-required": Pass::Tool(undeclared_required::check);
    ConflictingDefault "conflicting-default": Pass::Tool(conflicting_default::check);
    InvalidName "invalid-name": Pass::Tool(invalid_name::check), Pass::Tool(provider_limits::check_names);
    AbbreviatedName "abbreviated-name": Pass::Tool(abbreviated_name::check);
    MissingDescription "missing-description": Pass::Tool(missing_description::check);
    CutDescription "cut-description": Pass::Tool(cut_description::check);
    StrictMode "strict-mode":
        Pass::Tool(provider_limits::check_strict), Pass::List(provider_limits::check_strict_list);
    UnsupportedKeyword "unsupported-keyword":
        Pass::Tool(provider_limits::check_keywords), Pass::Entries(provider_limits::check_deferred);
    DuplicateName "duplicate-name": Pass::List(duplicate_name::check), Pass::Entries(duplicate_name::check_built_in);
    AmbiguousTools "ambiguous-tools": Pass::List(ambiguous_tools::check);
    TooManyTools "too-many-tools": Pass::List(provider_limits::check_list);

    // Reported from outside a tool's value: by the parser and by the verifier.
    BadRewrite "bad-rewrite": ;
    DuplicateKey "duplicate-key": ;
    UnverifiedFix "unverified-fix": ;
}

impl Rule {
    /// The line under the page's heading.
    pub fn summary(self) -> &'static str {
        self.page().lines().nth(2).unwrap_or_default()
    }

    /// The lowest level at which the rule has a fix.
    pub fn fix_level(self) -> Option<Level> {
        self.passes().iter().find_map(|pass| match pass {
            Pass::Reword => Some(Standard),
            Pass::Fix(level, _) => Some(*level),
            _ => None,
        })
    }

    /// The most characters that the rule allows a description, if length is what it checks.
    pub(crate) fn cap(self, settings: &RuleSettings) -> Option<usize> {
        match self {
            Self::LongToolDescription => Some(settings.tool_cap),
            Self::LongParameterDescription => Some(settings.parameter_cap),
            _ => None,
        }
    }

    pub(crate) fn is_about_length(self) -> bool {
        self.cap(&RuleSettings::default()).is_some()
    }
}

/// A name that no rule has. Its message suggests the nearest.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownRule(String);

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::all().find(|rule| rule.name() == name).ok_or_else(|| {
            let likeness = |rule: &Self| strsim::jaro_winkler(name, rule.name());
            let nearest =
                Self::all().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|rule| likeness(rule) > 0.8);
            UnknownRule(match nearest {
                _ if name.contains(['/', '.', '*']) => {
                    format!("`{name}` is not a rule; to leave out files, use `exclude`")
                }
                Some(rule) => format!("`{name}` is not a rule; did you mean `{rule}`?"),
                None => format!("`{name}` is not a rule; `schemacomp rule` lists them"),
            })
        })
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RuleSet(u64);

impl RuleSet {
    pub fn contains(self, rule: Rule) -> bool {
        self.0 & (1 << rule as u8) != 0
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().fold(0, |set, rule| set | (1 << rule as u8)))
    }
}
