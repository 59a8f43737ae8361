//! The table of provider limits, read from `limits.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::definition::Tool;
use super::envelope::Envelope;
use super::provider::Provider;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limit {
    of: Vec<Provider>,
    #[serde(default)]
    pub when: When,
    pub known: Evidence,
    pub check: Check,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum When {
    #[default]
    Always,
    Strict,
    OpenApi,
    Declaration,
    Chat,
    Legacy,
    Responses,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evidence {
    Documented,
    Reported,
    Advised,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
pub(crate) enum Check {
    /// A name has only ASCII letters, digits and these.
    NamePunctuation(String),
    /// Or with an underscore.
    NameStartsWithLetter,
    NameLength(usize),
    PropertyNames {
        punctuation: String,
        length: usize,
        #[serde(default)]
        letter_first: bool,
    },
    DescriptionNotEmpty,
    /// The JSON type of each field that is there, by its pointer from the tool.
    FieldTypes(BTreeMap<String, serde_json::Value>),
    InputExamplesValid,
    /// `defer_loading` and `cache_control` exclude each other.
    DeferredNotCached,
    RootIsObject,
    RootHasProperties,
    NotAtRoot(Vec<String>),
    #[serde(rename = "valid-as-2020")]
    ValidAs2020,
    ArraysHaveItems,
    PropertiesNotEmpty,
    OnlyKeywords(Vec<String>),
    NoKeywords(Vec<String>),
    /// For strings.
    OnlyFormats(Vec<String>),
    NoTypeLists,
    EnumsOfStrings,
    EnumsOfScalars,
    NoEmptyEnumValue,
    /// Every schema for a value says what type that has.
    Typed,
    ObjectsClosed,
    AllPropertiesRequired,
    NoRefSiblings,
    /// In a branch of an `allOf` that has several.
    NotInAllOf(Vec<String>),
    NotBesideAnyOf(Vec<String>),
    NoRecursion,
    /// No back references, lookaround or word boundaries.
    SimplePatterns,
    /// No `\p{…}` or `\P{…}` in a pattern.
    NoUnicodeProperties,
    /// `x-mcp-header` holds a name of its own, and sits on a plain property that has one of these types.
    Headers(Vec<String>),
    MinItemsUpTo(u64),
    /// An enum of more than so many values has at most so many characters.
    LongEnums {
        values: usize,
        characters: usize,
    },
    /// In one schema.
    Most(Amount),
    /// Over the tools of one list to which the limit applies.
    MostInList(Amount),
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Amount {
    Tools(usize),
    Properties(usize),
    OptionalParameters(usize),
    UnionParameters(usize),
    NestingLevels(usize),
    EnumValues(usize),
    /// Of property names, definition names, and enum and const values.
    Characters(usize),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Table {
    description_cut_at: usize,
    limit: Vec<Limit>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("limits.toml")).expect("the bundled limits are well formed"));

pub(crate) fn all() -> &'static [Limit] {
    &TABLE.limit
}

/// How many characters of a tool's description every client passes on.
pub(crate) fn description_cut_at() -> usize {
    TABLE.description_cut_at
}

impl Limit {
    /// Whether the tool has to keep this limit when it is sent to one of `providers`.
    pub fn binds(&self, tool: &Tool<'_>, providers: &[Provider]) -> bool {
        let applies = match self.when {
            When::Always => true,
            When::Strict => tool.is_strict(),
            // A tool from elsewhere reaches Gemini through `parameters` unless its author chose otherwise.
            When::OpenApi => !matches!(tool.envelope(), Envelope::GeminiJsonSchema | Envelope::GeminiInteractions),
            When::Declaration => tool.envelope() != Envelope::GeminiInteractions,
            When::Chat => tool.envelope() != Envelope::OpenAiResponses,
            When::Legacy => tool.envelope() == Envelope::OpenAiLegacy,
            When::Responses => tool.envelope() == Envelope::OpenAiResponses,
        };
        applies && self.of.iter().any(|provider| providers.contains(provider))
    }

    /// "refused by OpenAI in strict mode", for those of `providers` that have the limit.
    pub fn verdict(&self, providers: &[Provider]) -> String {
        let names: Vec<_> =
            self.of.iter().filter(|provider| providers.contains(provider)).map(Provider::to_string).collect();
        let refused = match self.known {
            Evidence::Documented => "refused",
            Evidence::Reported => "reportedly refused",
            Evidence::Advised => "discouraged",
        };
        let scope = match self.when {
            When::Strict => " in strict mode",
            When::OpenApi => " in `parameters`",
            _ => "",
        };
        format!("{refused} by {}{scope}", names.join(" and "))
    }
}

/// One place where a tool breaks a limit.
pub(crate) struct Breach {
    pub limit: &'static Limit,
    /// Relative to the tool.
    pub pointer: String,
    /// What the provider refuses, as a phrase.
    pub what: String,
}
