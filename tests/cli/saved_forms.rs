//! The same tools, as people save them, give the same result and keep their form.

use serde_json::Value;

use crate::sandbox::{CALENDAR, HELPDESK, Sandbox};

fn fixed(name: &str, content: &[u8]) -> Vec<u8> {
    let sandbox = Sandbox::with(&[]);
    sandbox.write(name, content);
    let ran = sandbox.run("--fix");
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    std::fs::read(sandbox.path(name)).unwrap()
}

#[test]
fn fixing_and_saving_commute() {
    type Form = fn(&str) -> Vec<u8>;
    let any_syntax: &[(&str, Form)] = &[
        ("BOM", |text| format!("\u{feff}{text}").into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("no final newline", |text| text.trim_end().into()),
        ("UTF-16 LE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    let json_only: &[(&str, Form)] = &[
        ("tabs", |text| text.replace("  ", "\t").into()),
        ("one line", |text| serde_json::from_str::<Value>(text).unwrap().to_string().into()),
        ("comments", |text| text.replace("\"close_ticket\",", "/* ours */ \"close_ticket\", // since May").into()),
        ("trailing comma", |text| text.replace("\"abandoned\"]", "\"abandoned\",]").into()),
        ("escapes", |text| text.replace("inputSchema", "\\u0069nputSchema").replace("solved", "solv\\u0065d").into()),
    ];
    for (name, clean, forms) in
        [("a.json", HELPDESK, [any_syntax, json_only].concat()), ("a.yaml", CALENDAR, any_syntax.to_vec())]
    {
        let expected = String::from_utf8(fixed(name, clean.as_bytes())).unwrap();
        assert_ne!(expected, clean);
        for (form, save) in forms {
            let result = fixed(name, &save(clean));
            assert!(result == save(&expected), "{name} with {form}: {}", String::from_utf8_lossy(&result));
        }
    }
}

#[test]
fn what_a_yaml_anchor_shares_is_reported_and_left() {
    let tools = |title| {
        format!(
            "- name: a\n  description: A.\n  inputSchema:\n{title}    type: object\n    properties:\n      page: &page\n        title: Page\n\
             - name: b\n  description: B.\n  inputSchema:\n    type: object\n    properties:\n      page: *page\n"
        )
    };
    let sandbox = Sandbox::with(&[("a.yaml", &tools("    title: Arguments\n"))]);
    let ran = sandbox.run("--fix --format concise");
    assert_eq!((ran.status, sandbox.read("a.yaml")), (1, tools("")));
    assert_eq!(ran.stdout.matches("there is no fix because it").count(), 2, "{}", ran.stdout);
}

#[test]
fn a_default_that_cannot_be_restated_exactly_stays() {
    let tool = r#"{"name": "a", "description": "A.", "inputSchema": {"type": "object", "properties": {"n": {"default": 0.12345678901234567890123}}}}"#;
    assert_eq!(fixed("a.json", tool.as_bytes()), tool.as_bytes());
}

#[test]
fn a_map_of_parameters_is_not_read_as_keywords() {
    let tool = r#"{"name": "a", "description": "A.", "inputSchema": {"title": "string", "body": "string"}}"#;
    let sandbox = Sandbox::with(&[("a.json", tool)]);
    assert_eq!((sandbox.run("--fix").status, sandbox.read("a.json").as_str()), (1, tool));
}

#[test]
fn strict_spelled_as_in_yaml_1_1_keeps_objects_closed() {
    let tool = "name: a\ndescription: A.\nstrict: yes\ninput_schema:\n  type: object\n  additionalProperties: false\n";
    assert_eq!(fixed("a.yaml", tool.as_bytes()), tool.as_bytes());
}
