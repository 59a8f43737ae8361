//! What a fix does.

use std::sync::Arc;

use super::ignores::Ignores;
use crate::rules::{Rule, RuleSet, RuleSettings, UnknownRule};
use crate::tool::{Level, Provider};

/// What a fix does. The default is the standard level, with caps of 150 and 80 characters and every rule on.
///
/// ```
/// use schemacomp::{Level, Options, Provider};
///
/// let options = Options::default().level(Level::Lossless).targets([Provider::Gemini]).without_rule("title")?;
/// assert!(options.without_rule("titel").is_err());
/// # Ok::<(), schemacomp::UnknownRule>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) level: Level,
    pub(crate) settings: RuleSettings,
    pub(crate) disabled: RuleSet,
    /// Rules that only report.
    pub(crate) unfixable: RuleSet,
    pub(crate) ignores: Arc<Ignores>,
    /// Whether a fix may only count what it found, for a report that lists just what is left and the lost guards.
    pub(crate) omits_fixed: bool,
}

impl Options {
    /// Sets how much a fix may change.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Sets the most characters for a tool's description and for a parameter's.
    #[must_use]
    pub fn caps(mut self, tool: usize, parameter: usize) -> Self {
        (self.settings.tool_cap, self.settings.parameter_cap) = (tool.max(1), parameter.max(1));
        self
    }

    /// Keeps tools within these providers' limits, as well as those of the provider that they were written for.
    #[must_use]
    pub fn targets(mut self, providers: impl IntoIterator<Item = Provider>) -> Self {
        self.settings.targets = providers.into_iter().collect();
        self
    }

    /// Turns one rule off.
    ///
    /// # Errors
    ///
    /// If no rule has that name.
    pub fn without_rule(self, name: &str) -> Result<Self, UnknownRule> {
        let unwanted: Rule = name.parse()?;
        Ok(self.without(|rule| rule == unwanted))
    }

    pub(crate) fn fixing_rules_only(self) -> Self {
        self.without(|rule| rule.fix_level().is_none())
    }

    fn without(self, is_unwanted: impl Fn(Rule) -> bool) -> Self {
        Self {
            disabled: Rule::all().filter(|rule| is_unwanted(*rule) || self.disabled.contains(*rule)).collect(),
            ..self
        }
    }

    pub(crate) fn reports(&self, rule: Rule) -> bool {
        !self.disabled.contains(rule) && rule.fix_level().is_none_or(|level| level <= self.level)
    }
}
