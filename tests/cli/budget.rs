//! `schemacomp tokens` and `schemacomp budget`, run as a user would.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

struct Project(Sandbox);

impl Project {
    /// Two tools under `tools/`, of which the weather has waste to fix.
    fn new() -> Self {
        let project = Self(Sandbox::with(&[]));
        project.write("tools/weather.json", weather());
        project.write("tools/time.json", tool("get_time"));
        project
    }

    fn write(&self, path: &str, content: impl ToString) {
        self.0.write(path, content.to_string());
    }

    fn run(&self, arguments: &str) -> Ran {
        self.0.run(arguments)
    }

    fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }

    fn git(&self, commands: &[&str]) {
        let settings = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
        for command in commands {
            Ran::of(&mut self.0.program("git", &format!("{settings} {command}"))).says(0, &[]);
        }
    }
}

fn tool(name: &str) -> Value {
    json!({"name": name, "description": "Tell the time.", "inputSchema": {"type": "object"}})
}

fn weather() -> Value {
    let city = json!({"title": "City", "type": "string", "description": "A city's English name."});
    let schema = json!({"title": "Arguments", "type": "object", "properties": {"city": city}});
    json!({"name": "get_weather", "description": "Get the weather.", "inputSchema": schema})
}

fn tokens(tool: &Value) -> usize {
    schemacomp::count_tokens(&tool.to_string())
}

fn total() -> usize {
    tokens(&weather()) + tokens(&tool("get_time"))
}

#[test]
fn tokens_lists_tools_by_cost_and_foretells_the_fix() {
    let project = Project::new();
    let before = project.json("tokens tools");
    assert_eq!((&before["tool_tokens"], &before["tools"][0]["name"]), (&json!(total()), &json!("get_weather")));
    project.run("tokens tools").says(0, &["get_weather", "█", "tools/time.json:1", "--fix saves"]);

    project.run("--fix tools");
    assert_ne!(before["tool_tokens_after_fix"], before["tool_tokens"]);
    assert_eq!(before["tool_tokens_after_fix"], project.json("tokens tools")["tool_tokens"]);
}

#[test]
fn dollars_need_prices_which_the_configuration_can_give() {
    let project = Project::new();
    project.run("tokens --calls-per-day 10").says(2, &["needs --model"]);
    project.run("tokens --calls-per-day 10 --model local").says(2, &["[models.\"local\"]"]);
    project.write("schemacomp.toml", "[models.local]\ninput-price = 1000\noutput-price = 1");
    let dollars = format!("${}.00", 3 * total());
    project.run("tokens --calls-per-day 100 --model local").says(0, &[&dollars, "not in the model table"]);
}

#[test]
fn the_gate_fails_at_its_limit_and_passes_under_it() {
    let project = Project::new();
    project.run(&format!("budget --prompt-tokens {}", 4 * total() + 1)).says(0, &["19.9%", "2 tools in 2 files"]);
    project.run(&format!("budget --prompt-tokens {}", 4 * total())).says(1, &["1 token must go", "--fix is enough"]);
    let report = project.json(&format!("budget --max-share 50% --prompt-tokens {}", total()));
    assert_eq!(
        [&report["tool_tokens"], &report["share"], &report["passed"]],
        [&json!(total()), &json!(50.0), &json!(false)]
    );
}

#[test]
fn the_gate_does_not_pass_on_a_guess() {
    let fits = format!("prompt of {} tokens", 4 * total() + 1);
    Project::new().run("budget").says(2, &[&fits, "--prompt-tokens N"]);
}

#[test]
fn the_advice_on_a_failure_passes() {
    let project = Project::new();
    let limit = format!("--prompt-tokens {}", 4 * tokens(&weather()) + 1);
    let ceiling = format!("--max-tokens {}", total());
    project.run(&format!("budget {limit}")).says(1, &["--fix is not enough", "--per-call 1", &ceiling]);
    project.run(&format!("budget {limit} --per-call 1")).says(0, &["the largest tool"]);
    project.run(&format!("budget {ceiling}")).says(0, &[]);
}

#[test]
fn the_gate_does_not_pass_on_an_undercount() {
    let project = Project::new();
    project.write("tools/more.ts", "export const tools = [];");
    project.write("tools/notes.json", "{}");
    project.run("budget --max-tokens 999").says(0, &["1 .ts (tools/more.ts)", "without tools: tools/notes.json"]);
    project.write(".gitignore", "generated/\n*.gen.json");
    project.write("generated/deep/a.json", tool("a"));
    project.write("tools/b.gen.json", tool("b"));
    project.run("budget --max-tokens 999").says(0, &["2 paths ignored", ": generated, tools/b.gen.json."]);
    project.write("tools/cut.json", r#"{"name": "a", "inputSchema": {"#);
    project.run("budget --max-tokens 999").says(2, &["No verdict", "tools/cut.json:1"]);
    assert_eq!(project.json("budget --max-tokens 999")["passed"], false);
    project.run("budget --max-tokens 999 tools/notes.json").says(2, &["no tools found"]);
}

#[test]
fn entries_that_the_linter_passes_over_count_as_their_json() {
    let (project, text) = (Project::new(), "Runs a query. ".repeat(50));
    let check = |list: Value, expected: usize| {
        project.write("list.json", json!({"tools": list}));
        assert_eq!(project.json("budget list.json --max-tokens 99")["tool_tokens"], expected, "{list}");
        project.run("budget list.json --max-tokens 99").says(1, &["as plain JSON"]);
    };
    let namespace = json!({"type": "namespace", "name": "crm", "description": text});
    let holding = |tools: Value| json!({"type": "namespace", "name": "crm", "description": text, "tools": tools});
    for entry in [
        json!({"type": "custom", "name": "sql", "format": {"type": "grammar", "definition": text}}),
        json!({"type": "custom", "custom": {"name": "sql", "description": text}}),
        json!({"name": "sql", "description": text}),
        json!({"name": "sql", "inputschema": {"type": "object", "description": text}}),
        json!({"inputSchema": {"type": "object", "description": text}}),
    ] {
        let both = tokens(&tool("a")) + tokens(&entry);
        check(json!([tool("a"), entry]), both);
        check(json!([holding(json!([tool("a")])), entry]), both + tokens(&namespace));
        check(json!([tool("a"), holding(json!([entry]))]), both + tokens(&namespace));
    }
}

#[test]
fn entries_that_cannot_be_counted_are_named() {
    let project = Project::new();
    let late = json!({"type": "custom", "name": "sql", "defer_loading": true});
    let search = json!({"type": "web_search_20250305", "name": "web_search"});
    project.write("tools/time.json", json!([tool("get_time"), search, {"cachePoint": {"type": "default"}}, late]));
    project.run(&format!("budget --max-tokens {}", total())).says(0, &["Skipped 2 tool list items", "1 deferred tool"]);
    project.write("gemini.json", json!([{"functionDeclarations": [{"name": "a"}]}, {"googleSearch": {}}]));
    assert_eq!(project.json("tokens gemini.json")["skipped"]["entries"], json!(["gemini.json:1"]));
}

#[test]
fn input_examples_count_for_claude_and_are_otherwise_warned_of() {
    let project = Project::new();
    let examples = json!([{"query": "word ".repeat(500)}]);
    project.write("find.json", json!({"name": "find", "input_schema": {"type": "object"}, "input_examples": examples}));
    project.run("budget find.json --max-tokens 500 --model claude-sonnet-4-5").says(1, &[]);
    project.run("budget find.json --max-tokens 50").says(0, &["input_examples of 1 tool are not counted"]);
}

#[test]
fn tokens_reports_the_largest_request_and_not_their_sum() {
    let project = Project::new();
    let request = |tools: Value| json!({"messages": [{"role": "user", "content": "Hello."}], "tools": tools});
    let (small, large) = (request(json!([weather()])), request(json!([weather(), tool("get_time")])));
    project.write("one.json", &large);
    project.write("all.jsonl", format!("{small}\n{large}\n{large}\n"));
    let [one, all] = ["one.json", "all.jsonl"]
        .map(|file| project.json(&format!("tokens {file} --model gpt-4o --calls-per-day 1000")));
    for member in ["tool_tokens", "tool_tokens_after_fix", "dollars_a_month"] {
        assert_eq!(all[member], one[member], "{member}");
    }
    project.run("tokens all.jsonl").says(0, &[&format!("{} tokens in 2 tools", total()), "the largest of 3 calls"]);
}

#[test]
fn the_rest_comes_from_a_prompt_a_log_or_the_request() {
    let (project, prompt) = (Project::new(), "You plan trips.\nBe brief:\n\n- ask first\n");
    let rest = |arguments| project.json(arguments)["sets"][0]["rest_tokens"].clone();
    project.write("prompt.md", prompt.replace('\n', "\r\n"));
    assert_eq!(rest("budget tools --prompt prompt.md"), schemacomp::count_tokens(prompt));

    project.write("calls.log", json!({"usage": {"prompt_tokens": 1000, "completion_tokens": 5}}));
    assert_eq!(rest("budget tools --usage calls.log"), 1000 - total());

    let request = json!({"messages": [{"role": "user", "content": prompt}], "tools": [weather()]});
    project.write("requests.jsonl", format!("{request}\n{request}\n"));
    assert_eq!(rest("budget requests.jsonl"), schemacomp::count_tokens(prompt));
    assert_eq!(project.json("budget requests.jsonl")["tool_tokens"], tokens(&weather()));
}

#[test]
fn the_fixed_overhead_counts_once_and_deferred_tools_not_at_all() {
    let project = Project::new();
    let before = project.json("budget --model claude-sonnet-4-6 --prompt-tokens 503");
    let tools = before["tool_tokens"].as_f64().unwrap();
    assert_eq!(before["share"], 100.0 * tools / (tools + 497.0 + 503.0));

    project
        .write("tools/late.json", json!({"name": "late", "defer_loading": true, "input_schema": {"type": "object"}}));
    assert_eq!(project.json("budget --model claude-sonnet-4-6 --prompt-tokens 503")["share"], before["share"]);
}

#[test]
fn each_named_set_has_its_own_budget() {
    let project = Project::new();
    let sets = "[budget.sets.time]\npaths = 'tools/time.json'\n[budget.sets.weather]\npaths = 'tools/weather.json'";
    project.write("schemacomp.toml", format!("[budget]\nmax-tokens = 999\n{sets}\nmax-tokens = 5"));
    project.run("budget").says(1, &["Within budget for time", "Over budget for weather"]);
    assert_eq!(project.json("budget")["tool_tokens"], tokens(&weather()));
    project.run("budget --set time").says(0, &[]);
    project.run("budget --max-tokens 500").says(0, &[]);
    project.run("budget --set tiem").says(2, &["time, weather"]);
    project.write("tools/time.json", "{}");
    project.run("budget --allow-empty").says(2, &["set time: no tools", "Over budget for weather"]);
}

#[test]
fn a_set_of_over_fifteen_tools_is_noted() {
    let project = Project::new();
    project.write("tools/many.json", Value::from_iter((0..14).map(|index| tool(&format!("clock_{index}")))));
    project.run("budget --max-tokens 9999").says(0, &["16 tools in a call is over 15"]);
    assert!(!project.run("budget --max-tokens 9999 --per-call 15").stdout.contains("is over 15"));
}

#[test]
fn a_hostile_name_stays_text_in_every_format() {
    let project = Project::new();
    project.write("tools/time.json", tool("a|<b>\u{1b}[2J\n::error::%"));
    for command in ["tokens", "budget --max-tokens 1"] {
        project.run(command).says(i32::from(command != "tokens"), &["a|<b>\\u{1b}[2J\\n::error::%"]);
        assert!(project.run(&format!("{command} --format markdown")).stdout.contains("| a\\|&lt;b&gt;\\\\u{1b}\\[2J"));
    }
    let annotations = project.run("budget --max-tokens 1 --format github").stdout;
    assert_eq!(annotations.lines().count(), 3, "{annotations}");
    assert!(
        annotations
            .contains("::warning file=tools/time.json,line=1,title=schemacomp budget::a|<b>\\u{1b}[2J\\n::error::%25")
    );
}

#[test]
#[ignore = "needs git"]
fn since_shows_what_the_branch_did_and_not_what_its_base_did() {
    let project = Project::new();
    project.write("other/date.json", tool("get_date"));
    project.git(&["init -b main", "add .", "commit -m first"]);
    project.write("tools/year.json", tool("get_year"));
    project.git(&["add .", "commit -m second", "switch -c topic HEAD~", "rm tools/time.json other/date.json"]);
    project.git(&["mv tools/weather.json tools/moved.json"]);
    project.write("tools/new.yaml", tool("get_time_zone"));

    let (added, removed) = (tokens(&tool("get_time_zone")), tokens(&tool("get_time")));
    let expected = json!([
        {"name": "get_time_zone", "before": null, "now": added, "change": added},
        {"name": "get_time", "before": removed, "now": null, "change": -(removed as i64)},
    ]);
    assert_eq!(project.json("tokens tools --since main")["since"]["tools"], expected);
    project.run("budget tools --max-tokens 999 --since main").says(0, &["Since main: +1 token in 2 tools", "removed"]);
    project.run("tokens tools --since=--help").says(2, &["git knows no commit"]);
}
