//! Past runs, from lines that state them and from logged calls.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::options::Run;
use crate::conversation::{Block, Digest, LogEntry, Role};

/// Collects runs. In a log, a run is a user's message and the calls that follow it before the next one.
#[derive(Default)]
pub(crate) struct History {
    runs: Vec<Run>,
    /// Every call repeats its conversation, so a logged run is known by all that the user had said until then.
    logged: FxHashMap<Digest, usize>,
    logged_calls: FxHashSet<(usize, String)>,
}

impl History {
    /// Takes a `{"query", "tools"}` line or an entry of a log.
    pub fn add(&mut self, line: &Value) -> Result<(), &'static str> {
        if line.get("query").is_some() {
            self.runs.push(Run::of_line(line)?);
        } else {
            let entry = LogEntry::of(line).map_err(|_| r#"neither {"query", "tools"} nor a logged request"#)?;
            self.add_logged(&entry);
        }
        Ok(())
    }

    /// The runs that called a tool, oldest first.
    pub fn into_runs(mut self) -> Vec<Run> {
        self.runs.retain(|run| !run.tools.is_empty());
        self.runs
    }

    fn add_logged(&mut self, entry: &LogEntry) {
        let Some(request) = &entry.request else { return };
        let mut said = Digest::default();
        let mut current = None;
        for message in request.blocks.chunk_by(|a, b| a.message == b.message) {
            let texts: Vec<_> =
                message.iter().filter(|block| block.role == Role::User).filter_map(Block::text).collect();
            if texts.iter().any(|text| !text.trim().is_empty()) {
                said = said.then(Digest::of(&texts));
                current = Some(self.logged_run(said, &texts));
            }
            self.add_calls(current, message.iter().filter_map(|block| Some(block.call()?.name)));
        }
        self.add_calls(current, entry.called_in_response());
    }

    fn logged_run(&mut self, said: Digest, texts: &[&str]) -> usize {
        *self.logged.entry(said).or_insert_with(|| {
            self.runs.push(Run { query: texts.join("\n"), tools: Vec::new() });
            self.runs.len() - 1
        })
    }

    fn add_calls<'a>(&mut self, run: Option<usize>, names: impl IntoIterator<Item = &'a str>) {
        let Some(run) = run else { return };
        let new = names.into_iter().filter(|&name| self.logged_calls.insert((run, name.to_owned())));
        self.runs[run].tools.extend(new.map(str::to_owned));
    }
}

impl Run {
    /// Reads a `{"query", "tools"}` line. Other keys are ignored.
    pub(crate) fn of_line(line: &Value) -> Result<Self, &'static str> {
        let query = query_of(line)?;
        let tools = match &line["tools"] {
            Value::String(name) => Some(vec![name.as_str()]),
            names => names.as_array().and_then(|names| names.iter().map(Value::as_str).collect()),
        };
        Ok(Self::new(query, tools.ok_or(r#"expected "tools" with a list of names"#)?))
    }
}

/// Reads a `{"query"}` line. Other keys are ignored.
pub(crate) fn query_of(line: &Value) -> Result<&str, &'static str> {
    line["query"].as_str().ok_or(r#"expected an object with a string "query""#)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_log_gives_each_run_once() {
        let user = |text| json!({"role": "user", "content": text});
        let call = |name| {
            json!({"role": "assistant",
                "tool_calls": [{"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}}]})
        };
        let result = |name| json!({"role": "tool", "tool_call_id": name, "content": "done"});
        let messages = [
            user("Hello"),
            user("Cancel my order"),
            call("find_order"),
            result("find_order"),
            call("cancel_order"),
            result("cancel_order"),
            user("Email me"),
            call("send_mail"),
        ];
        let mut history = History::default();
        for sent in [2, 4, 7] {
            let response = json!({"choices": [{"message": messages[sent]}]});
            history.add(&json!({"request": {"messages": messages[..sent]}, "response": response})).unwrap();
        }
        history.add(&json!({"query": "Email me", "tools": "send_mail", "usage": {"input_tokens": 9}})).unwrap();
        let mail = Run::new("Email me", ["send_mail"]);
        assert_eq!(
            history.into_runs(),
            [Run::new("Cancel my order", ["find_order", "cancel_order"]), mail.clone(), mail]
        );
    }
}
