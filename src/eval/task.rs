//! A request with its right call, and the marking of an answer.

use serde::Serialize;
use serde_json::{Map, Value};

use super::toolset::Toolset;
use crate::model::chat::{Answer, Ending};

#[derive(Clone, Serialize)]
pub(crate) struct Task {
    /// In the tasks file.
    #[serde(skip)]
    pub(super) line: usize,
    pub(super) query: String,
    pub(super) tool: String,
    pub(super) arguments: Map<String, Value>,
}

/// Why a call is wrong.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Miss {
    NoCall(Ending),
    OtherTool(String),
    /// With the names of those that differ.
    Arguments(Vec<String>),
    Invalid,
}

impl Task {
    pub fn read(line: usize, value: &Value, tools: &Toolset<'_>) -> Result<Self, &'static str> {
        let text = |key: &str| value[key].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        let query =
            text("query").ok_or(r#"a task is {"query": "…", "tool": "…", "arguments": {…}}, and this has no query"#)?;
        let tool = text("tool").filter(|name| tools.tool(name).is_some()).ok_or("`tool` names none of the tools")?;
        let arguments = match &value["arguments"] {
            Value::Null if value.as_object().is_some_and(|keys| keys.values().any(Value::is_object)) => {
                return Err("it has an object under another key, and no `arguments`; write {} for none");
            }
            Value::Null => Map::new(),
            arguments => arguments.as_object().ok_or("`arguments` is not an object")?.clone(),
        };
        if !tools.takes_values(&tool, &arguments) {
            return Err("the tool's schema refuses one of the `arguments`, so no call could be right");
        }
        Ok(Self { line, query, tool, arguments })
    }

    /// The first call counts. It must suit the tools that were offered, and the original ones, which the server has.
    pub(super) fn miss(&self, answer: &Answer, original: &Toolset<'_>, offered: &Toolset<'_>) -> Option<Miss> {
        let Some(call) = answer.calls.first() else { return Some(Miss::NoCall(answer.ending)) };
        if call.tool != self.tool {
            return Some(Miss::OtherTool(call.tool.clone()));
        }
        let default = |name: &str| original.function(&self.tool)?.parameters["properties"][name].get("default");
        let differs = |(name, wanted): &(&String, &Value)| {
            !holds(call.arguments.get(name).or_else(|| default(name)).unwrap_or(&Value::Null), wanted)
        };
        let differing: Vec<_> = self.arguments.iter().filter(differs).map(|(name, _)| name.clone()).collect();
        let is_valid = |tools: &Toolset<'_>| tools.is_valid_call(&call.tool, &call.arguments);
        match differing.is_empty() {
            true => (!(is_valid(original) && is_valid(offered))).then_some(Miss::Invalid),
            false => Some(Miss::Arguments(differing)),
        }
    }
}

/// An object may have more members than are wanted, and 2.0 is 2.
fn holds(given: &Value, wanted: &Value) -> bool {
    match (given, wanted) {
        (Value::Object(_), Value::Object(members)) => members.iter().all(|(key, member)| holds(&given[key], member)),
        (Value::Array(given), Value::Array(wanted)) => {
            given.len() == wanted.len() && given.iter().zip(wanted).all(|(given, wanted)| holds(given, wanted))
        }
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        _ => given == wanted,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::chat::Call;

    #[test]
    fn a_call_is_right_if_it_names_the_tool_is_valid_and_has_the_arguments() {
        let properties = json!({"loaves": {"default": 2}, "oven": {"type": "object"}, "note": {"type": "string"}});
        let definition = json!({"name": "bake", "inputSchema": {"type": "object", "properties": properties}});
        let tools = Toolset::new(crate::tool::find(&definition)).unwrap();
        let task = json!({"query": "q", "tool": "bake", "arguments": {"loaves": 2, "oven": {"racks": [1]}}});
        let task = Task::read(1, &task, &tools).unwrap();
        let wrong = |name: &str| Some(Miss::Arguments(vec![name.to_owned()]));
        for (tool, arguments, expected) in [
            ("bake", json!({"loaves": 2.0, "oven": {"racks": [1], "fan": true}, "note": "x"}), None),
            ("bake", json!({"oven": {"racks": [1]}}), None),
            ("bake", json!({"loaves": "2", "oven": {"racks": [1]}}), wrong("loaves")),
            ("bake", json!({"oven": {"racks": [1, 2]}}), wrong("oven")),
            ("bake", json!("{not JSON"), wrong("oven")),
            ("bake", json!({"oven": {"racks": [1]}, "note": 5}), Some(Miss::Invalid)),
            ("boil", json!({}), Some(Miss::OtherTool("boil".to_owned()))),
        ] {
            let answer = Answer { calls: vec![Call { tool: tool.to_owned(), arguments }], ..Answer::default() };
            assert_eq!(task.miss(&answer, &tools, &tools), expected, "{:?}", answer.calls);
            assert!(task.miss(&answer, &tools, &Toolset::default()).is_some());
        }
    }

    #[test]
    fn a_task_that_checks_nothing_by_mistake_or_cannot_be_passed_is_refused() {
        let schema = json!({"properties": {"time": {"type": "integer"}}, "required": ["oven"]});
        let definition = json!({"name": "bake", "inputSchema": schema});
        let tools = Toolset::new(crate::tool::find(&definition)).unwrap();
        let is_read = |(key, time): (&str, Value)| {
            Task::read(1, &json!({"query": "q", "tool": "bake", key: {"time": time}}), &tools).is_ok()
        };
        let tasks =
            [("arguments", json!(5)), ("arguments", json!(null)), ("arguments", json!("5")), ("args", json!(5))];
        assert_eq!(tasks.map(is_read), [true, true, false, false]);
    }
}
