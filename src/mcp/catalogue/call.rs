//! What a `tools/call` asks for.

use crate::mcp::object::{Json, Object};

pub(super) const FIND: &str = "find_tools";
pub(super) const CALL_READ: &str = "call_read_tool";
pub(super) const CALL_ANY: &str = "call_tool";

pub(in crate::mcp) enum Request {
    Find(String),
    Call(Call),
}

pub(in crate::mcp) struct Call {
    pub name: String,
    pub arguments: Option<Json>,
    pub(super) route: Route,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// By the tool's own name.
    Direct,
    Read,
    Any,
}

impl Request {
    /// The error is for the model.
    pub fn read(params: &Object, is_lazy: bool) -> Result<Self, String> {
        let (name, arguments) = (params.text("name").unwrap_or_default(), params.object("arguments"));
        let route = match name.as_str() {
            FIND if is_lazy => {
                let query = arguments.text("query").filter(|query| !query.trim().is_empty());
                return query.map(Self::Find).ok_or_else(|| format!("{FIND} needs `query`: a task, or a tool's name."));
            }
            CALL_READ if is_lazy => Route::Read,
            CALL_ANY if is_lazy => Route::Any,
            _ => return Ok(Self::Call(Call { name, arguments: params.get("arguments"), route: Route::Direct })),
        };
        // Arguments that stand beside `name` would be lost, and the tool might run without them.
        let has_strays = arguments.keys().any(|key| key != "name" && key != "arguments");
        match arguments.text("name").filter(|_| !has_strays) {
            Some(inner) => Ok(Self::Call(Call { name: inner, arguments: arguments.get("arguments"), route })),
            None => Err(format!(
                r#"{name} takes only {{"name": "TOOL", "arguments": {{...}}}}. The tool's own arguments go inside `arguments`."#
            )),
        }
    }
}
