//! The model table, a user's overrides of it, and looking a name up in both.

mod name;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use toml::Table;

use super::counter::{Basis, Counter};
use super::facts::ModelFacts;
use crate::tool::Provider;
use name::{Fit, Name};

/// Parsed on first use, so that a run without a model pays nothing.
static BUILT_IN: LazyLock<Vec<ModelEntry>> = LazyLock::new(|| {
    let table: BTreeMap<String, Table> = toml::from_str(include_str!("table.toml")).expect("the model table is valid");
    table.keys().map(|key| ModelEntry::inherit(key, &table)).collect()
});

struct ModelEntry {
    key: String,
    name: Name,
    /// The entry stands for many models, of any later version number, and is none of them.
    is_family: bool,
    /// The entry also stands for every higher version that has none of its own, as `gpt-5.6` does for `gpt-7`.
    covers_later: bool,
    facts: Table,
}

impl ModelEntry {
    fn inherit(key: &str, table: &BTreeMap<String, Table>) -> Self {
        let own = &table[key];
        let mut facts = like(own).map(|parent| Self::inherit(parent, table).facts).unwrap_or_default();
        facts.extend(own.clone());
        let is_family = facts.remove("family").is_some();
        let covers_later = facts.remove("and-later").is_some();
        Self { key: key.to_owned(), name: Name::new(key), is_family, covers_later, facts }
    }

    fn closest(name: &Name) -> Option<(Fit, &'static Self)> {
        let fits = BUILT_IN.iter().filter_map(|entry| Some((name.fit(&entry.name)?, entry)));
        let (fit, entry) =
            fits.filter(|(fit, entry)| entry.is_family || !fit.is_other_version).max_by_key(|(fit, _)| *fit)?;
        let earlier = BUILT_IN.iter().filter(|other| fit.is_other_version && other.covers_later);
        let earlier = earlier.filter_map(|other| Some((name.version_reached(&other.name)?, other)));
        Some((fit, earlier.max_by_key(|(version, _)| *version).map_or(entry, |(_, newest)| newest)))
    }
}

fn like(facts: &Table) -> Option<&str> {
    facts.get("like")?.as_str()
}

/// The `models` table of `schemacomp.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Overrides(BTreeMap<String, Override>);

/// Only the keys that the user wrote, checked.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Table")]
struct Override(Table);

impl TryFrom<Table> for Override {
    type Error = String;

    fn try_from(facts: Table) -> Result<Self, String> {
        const LARGEST: f64 = 1e9;
        if facts.values().any(toml::Value::is_table) {
            return Err("a model's name needs quotes if it has a dot, as in [models.\"gpt-4.1\"]".to_owned());
        }
        let model: ModelFacts =
            facts.clone().try_into().map_err(|error: toml::de::Error| error.to_string().replace('\n', " "))?;
        for (key, value) in &facts {
            let number = value.as_float().or(value.as_integer().map(|integer| integer as f64));
            if number.is_some_and(|number| !(0.0..=LARGEST).contains(&number)) {
                return Err(format!("`{key}` must be from 0 to {LARGEST}"));
            }
        }
        if model.token_factor == 0.0 || model.tool_factor == 0.0 {
            return Err("`token-factor` and `tool-factor` must be above 0".to_owned());
        }
        match model.like {
            Some(like) if ModelEntry::closest(&Name::new(&like)).is_none() => {
                Err(format!("`like` must name a built-in model or family, such as `claude` or `gpt-4o`, not {like:?}"))
            }
            _ => Ok(Self(facts)),
        }
    }
}

/// The built-in table under a user's overrides.
#[derive(Clone, Debug, Default)]
pub(crate) struct Models {
    overrides: Vec<(Name, Table)>,
}

impl Models {
    pub fn new(overrides: &Overrides) -> Self {
        Self { overrides: overrides.0.iter().map(|(key, facts)| (Name::new(key), facts.0.clone())).collect() }
    }

    /// The counter for a model. An unknown one is counted as its nearest relative, or else by the default count.
    pub fn counter(&self, name: &str) -> Counter {
        self.look_up(name, None)
    }

    /// As [`Self::counter`], but a name that is missing or says nothing takes the family of the provider's models.
    pub fn counter_for(&self, name: Option<&str>, provider: Provider) -> Counter {
        let family = match provider {
            Provider::OpenAi => Some("gpt"),
            Provider::Anthropic => Some("claude"),
            Provider::Gemini => Some("gemini"),
            Provider::Bedrock => Some("bedrock"),
            Provider::Mcp => None,
        };
        name.or(family).map(|name| self.look_up(name, family)).unwrap_or_default()
    }

    fn look_up(&self, written: &str, family: Option<&str>) -> Counter {
        let name = Name::new(written);
        let overrides = self.overrides_of(&name);
        let base = like(&overrides).map_or_else(|| name.clone(), Name::new);
        let closest = ModelEntry::closest(&base).or_else(|| ModelEntry::closest(&Name::new(family?)));
        let is_known = closest.is_some_and(|(fit, entry)| fit.is_exact && !entry.is_family);
        let is_described = overrides.contains_key("like") || overrides.contains_key("rendering");
        let basis = match closest {
            _ if is_known || is_described => Basis::Own,
            Some((_, entry)) => Basis::Relative(&entry.key),
            None => Basis::Default,
        };

        let mut facts = closest.map(|(_, entry)| entry.facts.clone()).unwrap_or_default();
        if !is_known {
            // Relatives count alike, but their prices differ many times over.
            facts.retain(|key, _| !key.ends_with("-price"));
        }
        facts.extend(overrides);
        let mut model: ModelFacts = facts.try_into().expect("every key was checked when its table was read");
        model.name = written.to_owned();
        model.is_regional = base.has_profile(&model.regional_profiles) && !self.prices_profile(&name, &model);
        Counter::new(model, basis)
    }

    /// Whether the user gave a price for this very profile, which then holds the regional premium.
    fn prices_profile(&self, name: &Name, model: &ModelFacts) -> bool {
        let mut priced = self.overrides.iter().filter(|(_, facts)| facts.contains_key("input-price"));
        priced
            .any(|(key, _)| key.has_profile(&model.regional_profiles) && name.fit(key).is_some_and(|fit| fit.is_exact))
    }

    /// The overrides for a model and then those for its snapshot, merged.
    fn overrides_of(&self, name: &Name) -> Table {
        let fits = self.overrides.iter().filter_map(|(key, facts)| Some((name.fit(key)?, facts)));
        let mut exact: Vec<_> = fits.filter(|(fit, _)| fit.is_exact).collect();
        exact.sort_by_key(|(fit, _)| *fit);
        exact.into_iter().flat_map(|(_, facts)| facts.clone()).collect()
    }
}
