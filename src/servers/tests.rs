use std::fs;
use std::sync::Arc;

use serde_json::{Value, json};

use super::compare::differences;
use super::{Review, by_file};
use crate::lint::Options;
use crate::project::{Input, Served};
use crate::text::lines::LineIndex;
use crate::tokens::Counter;

fn tool(name: &str, description: &str, parameters: &[(&str, &str)]) -> Value {
    let parameter = |(name, text): &(&str, &str)| ((*name).to_owned(), json!({"type": "string", "description": text}));
    let properties: serde_json::Map<_, _> = parameters.iter().map(parameter).collect();
    json!({"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}})
}

fn review(file: &str, code: &str, tools: &[Value]) -> Review {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    fs::write(&path, code).unwrap();
    let served = Served { name: "a".into(), json: json!(tools).to_string(), files: vec![path] };
    let input = Input { served: Some(Arc::new(served)), ..Input::default() };
    Review::of(&[input], &Options::default(), &Counter::default()).unwrap()
}

/// The line of each description in turn, or 0.
fn lines(file: &str, code: &str, tools: &[Value]) -> Vec<usize> {
    let (review, all) = (review(file, code, tools), json!(tools));
    let line = |pointer: String| {
        let site = review.servers[0].sites.get(&pointer);
        site.map_or(0, |site| LineIndex::new(code).position(review.code.span(site).start).line)
    };
    let tools = crate::tool::find(&all);
    let places = tools
        .iter()
        .flat_map(|tool| tool.descriptions().into_iter().map(|one| [tool.pointer(), &one.pointer].concat()));
    places.map(line).collect()
}

#[test]
fn equal_literals_go_to_the_tools_that_lead_to_them() {
    let code = "const shared = z.string().describe('The user')
        const Input = z.object({ owner: shared })
        const ABOUT = 'Does c'
        server.tool('a', 'Does a', Input.shape)
        server.tool('b', 'Does b', {
          owner: z.string().describe('The user'),
          other: z.string().describe('The user') })
        server.tool('c', ABOUT, { owner: z.string().describe('The user') })
        server.tool('d', 'Does d', imported)";
    let owner = ("owner", "The user");
    let tools = [
        tool("a", "Does a", &[owner]),
        tool("b", "Does b", &[owner, ("other", "The user")]),
        tool("c", "Does c", &[owner]),
        tool("d", "Does d", &[owner]),
    ];
    assert_eq!(lines("a.ts", code, &tools), [4, 1, 5, 6, 7, 3, 8, 9, 0]);
}

#[test]
fn a_docstring_entry_is_for_its_own_parameter_and_function() {
    let code = "def a(x, y):\n  '''Does a.\n\n  Args:\n    x: A city.\n    y: A city.\n  '''\n\
                def b(x, y='mode'):\n  '''Fetches the other thing.\n  Args:\n    x: A city.\n  '''";
    let framed = "<summary>Fetches the other thing.</summary>";
    let tools = [
        tool("a", "Does a.", &[("x", "A city."), ("y", "A city.")]),
        tool("b", framed, &[("x", "A city."), ("y", "mode")]),
    ];
    assert_eq!(lines("a.py", code, &tools), [2, 5, 6, 9, 11, 0]);
}

#[test]
fn a_tool_is_told_from_the_function_that_it_calls() {
    let code = "class Client:\n  def get(self):\n    \'\'\'Gets a page.\'\'\'\n    log('wiki.get')\n\
                def get(id=Field(description='Its number')):\n  \'\'\'Gets a page.\'\'\'";
    assert_eq!(lines("a.py", code, &[tool("wiki_get", "Gets a page.", &[("id", "Its number")])]), [6, 5]);
    assert_eq!(lines("a.py", code, &[tool("wiki_get", "Gets a page.", &[])]), [0]);
}

#[test]
fn a_variable_with_another_tools_name_is_not_that_tool() {
    let code = "def kind():\n  \'\'\'Tells the kind of key.\'\'\'\n  info = 1\ndef info():\n  \'\'\'Tells all.\'\'\'";
    let tools = [tool("kind", "<summary>Tells the kind of key.</summary>", &[]), tool("info", "Tells all.", &[])];
    assert_eq!(lines("a.py", code, &tools), [2, 5]);
}

#[test]
fn what_cannot_be_written_is_reported_with_its_text() {
    let code = "tool('a', f' Lists the cities of {region}')\ntool('b', 'Twice here.   ', 'Twice here.   ')\n\
                tool('d', ' Counts all the towns. ' + NOTE)\nNOTE = 'Is slow.'";
    let tools = [
        tool("a", " Lists the cities of Peru", &[]),
        tool("b", "Twice here.   ", &[]),
        tool("c", " From elsewhere", &[]),
        tool("d", " Counts all the towns. Is slow.", &[]),
    ];
    let review = review("a.py", code, &tools);
    let files = by_file(&review, None);
    let messages: Vec<_> = files.iter().flat_map(|(_, own)| &own.found).map(|finding| &finding.message).collect();
    for (cause, text) in
        [("computed", "Lists the cities of Peru"), ("several", "Twice here"), ("no literal", "From elsewhere")]
    {
        assert!(messages.iter().any(|one| one.contains(cause) && one.contains(text)), "{text}: {messages:#?}");
    }
    assert_eq!(review.fixed, [Some(code.replace("' Counts", "'Counts"))]);
}

#[test]
fn a_constant_that_a_template_uses_too_stays() {
    let code = "const NOTE = 'Is slow. '\ntool('a', NOTE)\ntool('b', `Lists every known city. ${NOTE}`)";
    let tools = [tool("a", "Is slow. ", &[]), tool("b", "Lists every known city. Is slow. ", &[])];
    assert_eq!(review("a.js", code, &tools).fixed, [None]);
}

#[test]
fn only_order_and_white_space_may_differ() {
    let intended = json!([tool("a", "One.\nTwo.", &[]), tool("b", "Three.", &[("x", "Four.")])]);
    let now = |text| json!([tool("b", "Three.", &[("x", text)]), tool("a", "One.\n    Two.\n", &[])]);
    assert!(differences(&intended, &now("Four.")).is_empty());
    assert_eq!(differences(&intended, &now("Three.")), ["/b/inputSchema/properties/x/description"]);
}
