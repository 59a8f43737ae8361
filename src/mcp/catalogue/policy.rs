//! What the user has asked of the proxy.

use globset::{Glob, GlobMatcher};

use super::names::{SEPARATOR, prefixed};
use crate::mcp::proxy::{Event, Treatment};
use crate::select::{Run, SelectionSettings};

pub(crate) struct Policy {
    pub allow: Patterns,
    pub deny: Patterns,
    pub lazy: Option<Lazy>,
    pub treatment: Treatment,
}

pub(crate) struct Lazy {
    /// The tools that are listed too.
    pub always: Patterns,
    pub selection: SelectionSettings,
    pub runs: Vec<Run>,
}

impl Policy {
    pub(super) fn permits(&self, tool: ToolName<'_>) -> bool {
        let is_denied = self.deny.0.iter().any(|pattern| tool.fits(pattern) || tool.fits_with_prefix(pattern));
        !is_denied && (self.allow.0.is_empty() || self.allow.matches(tool))
    }

    pub(in crate::mcp) fn warn(&self, warning: &str) {
        (self.treatment.log)(Event::Warning(warning));
    }

    /// A mistyped `--deny` protects nothing, so the user must hear of it.
    pub(super) fn warn_of_idle_patterns(&self, tools: &[ToolName<'_>]) {
        let always = self.lazy.as_ref().map(|lazy| ("--always", &lazy.always));
        for (flag, patterns) in [("--allow", &self.allow), ("--deny", &self.deny)].into_iter().chain(always) {
            for pattern in patterns.0.iter().filter(|pattern| !tools.iter().any(|tool| tool.fits(pattern))) {
                self.warn(&format!("{flag} {} matches no tool", pattern.glob()));
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ToolName<'a> {
    pub server: &'a str,
    /// What its server calls it.
    pub own: &'a str,
    /// What the client calls it.
    pub shown: &'a str,
}

impl ToolName<'_> {
    /// Only a pattern that spells a prefix is tried on a prefix that is not shown: `search_*` must not let in every tool
    /// of a server named `search`.
    fn fits(self, pattern: &GlobMatcher) -> bool {
        pattern.is_match(self.own)
            || pattern.is_match(self.shown)
            || (pattern.glob().glob().contains(SEPARATOR) && self.fits_with_prefix(pattern))
    }

    /// With the server's name as a prefix shows it, or as the settings have it.
    fn fits_with_prefix(self, pattern: &GlobMatcher) -> bool {
        pattern.is_match(prefixed(self.server, self.own))
            || pattern.is_match([self.server, SEPARATOR, self.own].concat())
    }
}

/// Globs over tool names.
pub(crate) struct Patterns(Vec<GlobMatcher>);

impl Patterns {
    /// Each argument holds one glob, or several with commas between them.
    pub fn new(arguments: &[String]) -> Result<Self, globset::Error> {
        let mut depth = 0;
        let mut ends_glob = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        };
        let mut matchers = Vec::new();
        for argument in arguments {
            for glob in argument.split(&mut ends_glob) {
                matchers.push(Glob::new(glob.trim())?.compile_matcher());
            }
        }
        Ok(Self(matchers))
    }

    pub(super) fn matches(&self, tool: ToolName<'_>) -> bool {
        self.0.iter().any(|pattern| tool.fits(pattern))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_matches_as_configured_and_as_shown() {
        let tool = ToolName { server: "prod.db", own: "drop", shown: "drop" };
        let matches = |glob: &str| Patterns::new(&[glob.to_owned()]).unwrap().matches(tool);
        assert_eq!(["prod.db__*", "prod_db__*", "prod*"].map(matches), [true, true, false]);
    }
}
