use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::choice::Reason;
use super::error::Error;
use super::options::{Options, Run};
use super::selector::Selector;

fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

fn with(mut tool: Value, key: &str, value: Value) -> Value {
    tool[key] = value;
    tool
}

fn options(toml: &str) -> Options {
    toml::from_str(toml).unwrap()
}

fn reasons<'a>(selector: &'a Selector, query: &str, k: usize) -> Vec<(&'a str, Reason<'a>)> {
    selector.select(query, k).unwrap().iter().map(|choice| (choice.name, choice.reason)).collect()
}

fn first(tools: &Value, query: &str) -> String {
    Selector::new(tools).unwrap().select(query, 1).unwrap()[0].name.to_owned()
}

#[test]
fn a_tool_is_found_by_any_of_its_words() {
    let schema = json!({"type": "object", "properties": {
        "dueDate": {"type": "string", "description": "The deadline."},
        "level": {"$ref": "#/$defs/Level"}}, "$defs": {"Level": {"enum": ["urgent", "routine"]}}});
    let tools = json!([
        tool("decoy", "Can do what you would like."),
        tool("listOpenInvoices", ""),
        tool("b", "Analysis of a repository."),
        with(tool("c", ""), "inputSchema", schema),
        tool("d", "查询城市的天气预报"),
        with(tool("e", ""), "annotations", json!({"title": "Calendar"})),
        tool("f", "Search YouTube."),
    ]);
    for (query, name) in [
        ("Can you show what invoice I opened?", "listOpenInvoices"),
        ("analyse this", "b"),
        ("my repo", "b"),
        ("when is it due", "c"),
        ("deadlines", "c"),
        ("this is urgent", "c"),
        ("明天天气怎么样", "d"),
        ("calendars", "e"),
        ("youtube", "f"),
    ] {
        assert_eq!(first(&tools, query), name, "{query}");
    }
}

#[test]
fn small_words_tell_names_apart() {
    let tools = json!([tool("turn_off", "Switch a lamp."), tool("turn_on", "Switch a lamp.")]);
    assert_eq!([first(&tools, "turn it on"), first(&tools, "turn it off")], ["turn_on", "turn_off"]);
}

#[test]
fn a_query_that_names_a_tool_finds_that_one() {
    let tools = json!([tool("get_user_list", "Get a user, or get each user."), tool("get_user", "Look one up.")]);
    assert_eq!(first(&tools, "Use get_user"), "get_user");
}

#[test]
fn ties_go_by_registry_order() {
    let tools = json!([tool("z", "Other."), tool("y", "Send mail."), tool("b", "Other."), tool("x", "Send mail.")]);
    let selector = Selector::new(&tools).unwrap();
    let names = |query, k| reasons(&selector, query, k).into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    assert_eq!(names("mail", 3), ["y", "x", "z"]);
    assert_eq!(names("", 9), ["z", "y", "b", "x"]);
    assert_eq!(names("mail", 0), [""; 0]);
}

#[test]
fn enrichment_is_indexed_and_stripped_wherever_it_stands() {
    for key in ["tags", "category", "useCases", "use_cases", "phrasings"] {
        for value in [json!("billing"), json!(["billing"])] {
            let function = json!({"name": "charge", "parameters": {"type": "object", "properties": {key: {}}}});
            let plain = json!({"type": "function", "function": function});
            let inside = with(plain.clone(), "function", with(function, key, value.clone()));
            for enriched in [inside, with(plain.clone(), key, value)] {
                let selector = Selector::new(&json!([tool("decoy", ""), enriched])).unwrap();
                assert_eq!(selector.select("billing", 1).unwrap()[0].definition, &plain, "{enriched}");
            }
        }
    }
}

#[test]
fn configured_enrichment_adds_to_the_tools_own() {
    let tools = json!([tool("decoy", ""), with(tool("charge", ""), "tags", json!(["card"])), tool("log", "")]);
    let options = options("tools.charge = { phrasings = ['take a payment'], requires = ['log'] }\ntools.gone = {}");
    let selector = Selector::builder(&tools).options(&options).build().unwrap();
    for query in ["card", "payment"] {
        assert_eq!(reasons(&selector, query, 1), [("charge", Reason::Ranked), ("log", Reason::Required("charge"))]);
    }
}

#[test]
fn requirements_close_breadth_first_through_cycles() {
    let needs = |name, others: &[&str]| with(tool(name, ""), "requires", json!(others));
    let tools = json!([
        needs("deep", &["start"]),
        needs("right", &[]),
        needs("left", &["deep", "left"]),
        needs("start", &["left", "right"]),
        needs("apart", &["start"])
    ]);
    assert_eq!(
        reasons(&Selector::new(&tools).unwrap(), "start", 1),
        [
            ("start", Reason::Ranked),
            ("left", Reason::Required("start")),
            ("right", Reason::Required("start")),
            ("deep", Reason::Required("left"))
        ]
    );
}

#[test]
fn a_pinned_tool_comes_on_top_of_k_with_what_it_requires() {
    let tools = json!([tool("login", ""), with(tool("ask", ""), "requires", json!("login")), tool("search", "")]);
    let options = options("always = ['ask', 'search']");
    assert_eq!(
        reasons(&Selector::builder(&tools).options(&options).build().unwrap(), "search", 1),
        [("search", Reason::Ranked), ("ask", Reason::Pinned), ("login", Reason::Required("ask"))]
    );
}

#[test]
fn faulty_names_are_errors_unless_lenient() {
    for (requires, toml, message) in [
        (
            json!(["uplaod"]),
            "",
            "`requires` of `read` names `uplaod`, which is not among the tools; did you mean `upload`?",
        ),
        (json!([]), "always = ['zip']", "`always` names `zip`, which is not among the tools"),
        (json!({"auth": true}), "", "`requires` of `read` must be a tool's name or a list of names"),
    ] {
        let (tools, options) =
            (json!([tool("upload", ""), with(tool("read", ""), "requires", requires)]), options(toml));
        let builder = || Selector::builder(&tools).options(&options);
        assert_eq!(builder().build().err().unwrap().to_string(), message);
        assert_eq!(reasons(&builder().lenient().build().unwrap(), "read", 1), [("read", Reason::Ranked)]);
    }
    assert!(matches!(Selector::new(&json!([])), Err(Error::NoTools)));
}

#[test]
fn past_runs_teach_words_and_company() {
    let tools = json!([tool("move_pointer", "Move it."), tool("cd", ""), tool("mv", "Move a file."), tool("rm", "")]);
    let mut runs = vec![Run::new("", ["cd", "mv", "mv", "retired"]); 9];
    runs.push(Run::new("Get rid of the draft", ["rm"]));
    let selector = Selector::builder(&tools).runs(&runs).build().unwrap();
    assert_eq!(reasons(&selector, "get rid of it", 1), [("rm", Reason::Ranked)]);
    assert_eq!(reasons(&selector, "move the file", 2), [("mv", Reason::Ranked), ("cd", Reason::Lifted("mv"))]);
}

#[test]
fn only_the_start_of_a_long_past_query_is_learned() {
    let tools = json!([tool("decoy", ""), tool("read", "")]);
    let runs = [Run::new(format!("Digest:{} appendix", "é".repeat(1000)), ["read"])];
    let selector = Selector::builder(&tools).runs(&runs).build().unwrap();
    assert_eq!(["digest", "appendix"].map(|query| reasons(&selector, query, 1)[0].0), ["read", "decoy"]);
}

#[test]
fn expansion_adds_only_tools_that_were_called_together() {
    let tools = Value::from_iter(["alone", "rare", "seldom", "often", "book"].map(|name| tool(name, "")));
    let runs = [Run::new("", ["book", "seldom", "often"]), Run::new("", ["book", "often", "rare"])];
    for (expand, expected) in [(0, &[][..]), (2, &["often", "rare"]), (9, &["often", "rare", "seldom"])] {
        let options = Options { expand, ..Options::default() };
        let selector = Selector::builder(&tools).options(&options).runs(&runs).build().unwrap();
        let companions: Vec<_> = expected.iter().map(|name| (*name, Reason::Companion("book"))).collect();
        assert_eq!(reasons(&selector, "book", 1)[1..], companions);
    }
}

#[test]
fn the_evidence_lists_shared_words_by_weight() {
    let selector = Selector::new(&json!([tool("send_mail", "Post a letter."), tool("post_note", "")])).unwrap();
    let query = "Post the letters by mail, by mail";
    let explained = selector.explained(query, &selector.score(query).unwrap(), 1);
    assert_eq!(explained[0].words, ["mail", "letters", "post"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn a_larger_k_only_adds_tools(
        descriptions in prop::collection::vec("[ab天é _]{0,12}|\\PC{0,12}", 1..12),
        called in prop::collection::vec(prop::collection::vec(0..12_usize, 0..4), 0..8),
        query in "[ab天é _]{0,12}",
    ) {
        let tools = Value::from_iter(descriptions.iter().enumerate().map(|(index, text)| tool(&index.to_string(), text)));
        let runs: Vec<_> = called.iter().map(|tools| Run::new("ab", tools.iter().map(usize::to_string))).collect();
        let selector = Selector::builder(&tools).runs(&runs).build().unwrap();
        let all = reasons(&selector, &query, usize::MAX);
        prop_assert_eq!(all.len(), descriptions.len());
        prop_assert!(selector.select(&query, 12).unwrap().iter().all(|choice| choice.score.is_finite()));
        for k in 0..all.len() {
            prop_assert_eq!(&reasons(&selector, &query, k), &all[..k]);
        }
    }
}
