use super::{BUILT_IN, ModelEntry, Models, Override};
use crate::tokens::facts::{ModelFacts, Rendering};
use crate::tool::Provider;

fn configured(text: &str) -> Result<Models, toml::de::Error> {
    toml::from_str(text).map(|overrides| Models::new(&overrides))
}

fn facts(models: &Models, name: &str) -> ModelFacts {
    let mut model = models.counter(name).model().clone();
    model.name.clear();
    model
}

#[test]
fn every_built_in_entry_is_valid_and_found_by_its_own_key() {
    for entry in BUILT_IN.iter() {
        Override::try_from(entry.facts.clone()).unwrap();
        assert_eq!(ModelEntry::closest(&entry.name).unwrap().1.key, entry.key);
    }
}

#[test]
fn snapshots_and_hosted_names_are_the_same_model() {
    let models = Models::default();
    for (written, key) in [
        ("GPT-4o-2024-08-06", "gpt-4o"),
        ("openai/gpt-4.1-mini", "gpt-4.1-mini"),
        ("claude-sonnet-4-5-20250929", "claude-sonnet-4-5"),
        ("claude-sonnet-4-20250514", "claude-sonnet-4"),
        ("claude-sonnet-4-0", "claude-sonnet-4"),
        ("claude-3-5-haiku-latest", "claude-haiku-3-5"),
        ("anthropic/claude-4.6-sonnet-20260217", "claude-sonnet-4-6"),
        ("bedrock/global.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"),
        ("claude-opus-4-5@20251101", "claude-opus-4-5"),
        ("publishers/google/models/gemini-3.1-pro-preview", "gemini-3.1-pro"),
    ] {
        assert_eq!(facts(&models, written), facts(&models, key), "{written}");
        assert_eq!(models.counter(written).fallback_note(), None, "{written}");
    }
}

#[test]
fn an_unknown_model_counts_like_a_relative_without_its_prices() {
    for (written, relative) in [
        ("gpt-5.3", "gpt"),
        ("gpt-5.9", "gpt-5.6"),
        ("gpt-5.6-luna", "gpt-5.6"),
        ("gpt-5-codex", "gpt-5"),
        ("ft:gpt-4o-mini:acme::x1", "gpt-4o-mini"),
        ("claude-opus-5-9", "claude"),
        ("bedrock/anthropic.claude-lyric-7", "claude"),
        ("claude-3-opus-20240229", "claude-opus-3"),
        ("gemini-2.5-flash-lite", "gemini-2.5-flash"),
    ] {
        let counter = Models::default().counter(written);
        let note = counter.fallback_note().unwrap();
        assert!(note.contains(&format!("like the {relative} family")), "{note}");
        assert_eq!(counter.model().prices(0), None, "{written}");
    }
}

#[test]
fn a_model_newer_than_the_table_gets_the_careful_answer() {
    let models = Models::default();
    assert!(facts(&models, "claude-opus-5-9").binds_thinking);
    assert!(!facts(&models, "gpt-5.3").cache_markers);
    assert!(models.counter_for(None, Provider::Bedrock).model().binds_thinking);
}

#[test]
fn whole_families_take_cache_markers() {
    let models = Models::default();
    let taking = [
        "amazon.nova-pro-v1:0",
        "us.amazon.nova-2-lite-v1:0",
        "gpt-5.6-luna",
        "gpt-5.10",
        "gpt-6-astra",
        "openai/gpt-6-sol-2026-09-22",
        "gpt-6.1-terra",
        "gpt-7",
        "global.anthropic.claude-opus-6-v1",
    ];
    let refusing = [
        "gpt-5.5-pro",
        "gpt-5-08-07",
        "gpt-4.7",
        "gpt-35-turbo",
        "gpt-54-mini",
        "gpt-oss-20b",
        "anthropic.claude-3-haiku-20240307-v1:0",
        "anthropic.claude-3-sonnet-20240229-v1:0",
        "anthropic.claude-v2:1",
        "anthropic.claude-instant-v1",
    ];
    for name in taking.into_iter().chain(refusing) {
        assert_eq!(facts(&models, name).cache_markers, taking.contains(&name), "{name}");
    }
}

#[test]
fn a_stranger_takes_the_providers_family_or_the_default_count() {
    let models = Models::default();
    for name in ["llama-4", "", "--"] {
        assert!(models.counter(name).is_exact());
        assert!(models.counter(name).fallback_note().unwrap().contains("default"));
    }
    assert_eq!(models.counter_for(Some("llama-4"), Provider::OpenAi).model().rendering, Rendering::OpenAi);
}

#[test]
fn prices_follow_the_cache_factors_and_the_long_context_tier() {
    let model = facts(&Models::default(), "gpt-5.6-terra");
    let (short, long) = (model.prices(272_000).unwrap(), model.prices(272_001).unwrap());
    assert_eq!((short.input, short.cache_read, short.cache_write, short.output), (2.0, 0.2, 2.5, 12.0));
    assert_eq!((long.input, long.cache_read, long.output), (4.0, 0.4, 18.0));
}

#[test]
fn an_override_changes_its_keys_for_that_model_and_its_snapshots_alone() {
    let models =
        configured("[gpt-4o]\ninput-price = 9\ncache-minimum = 0\n[gpt-4o-2024-05-13]\ninput-price = 5").unwrap();
    let input_price = |name| facts(&models, name).prices(0).unwrap().input;
    assert_eq!([input_price("gpt-4o-2024-08-06"), input_price("gpt-4o-2024-05-13")], [9.0, 5.0]);
    assert_eq!(input_price("gpt-4o-mini"), 0.15);
    assert_eq!(facts(&models, "gpt-4o-2024-05-13").cache_minimum, Some(0));
}

#[test]
fn a_regional_profile_costs_more_unless_it_has_a_price_of_its_own() {
    let own = "['eu.anthropic.claude-opus-5']\ninput-price = 7\n[claude-sonnet-4]\ninput-price = 3\noutput-price = 15";
    let models = configured(own).unwrap();
    for (name, cents) in [
        ("global.anthropic.claude-opus-5", 500.0),
        ("us.anthropic.claude-opus-5", 550.0),
        ("bedrock/us-gov.anthropic.claude-opus-5", 550.0),
        ("arn:aws:bedrock:ap-northeast-1:1:inference-profile/jp.anthropic.claude-haiku-4-5-20251001-v1:0", 110.0),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", 300.0),
        ("eu.anthropic.claude-opus-5", 700.0),
    ] {
        assert_eq!((facts(&models, name).prices(0).unwrap().input * 100.0).round(), cents, "{name}");
    }
}

#[test]
fn a_deployment_can_be_like_a_known_model() {
    let models = configured("[prod]\nlike = 'claude-haiku-4-5'").unwrap();
    assert_eq!(models.counter("prod").fixed_overhead(), 496);
    assert_eq!(models.counter("prod").model().prices(0).unwrap().input, 1.0);
    assert_eq!(models.counter("prod").fallback_note(), None);
}

#[test]
fn a_faulty_override_is_refused_by_name() {
    for (line, complaint) in [
        ("input-cost = 1", "unknown field `input-cost`"),
        ("input-price = 'free'", "input-price"),
        ("input-price = -1", "`input-price` must be from 0"),
        ("cache-read-factor = nan", "`cache-read-factor` must be from 0"),
        ("token-factor = 0", "must be above 0"),
        ("[prod.5]", "needs quotes"),
        ("like = 'llama'", "`like` must name"),
    ] {
        let error = configured(&format!("[prod]\n{line}")).unwrap_err();
        assert!(error.message().contains(complaint), "{error}");
    }
}
