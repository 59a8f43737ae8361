//! The library's way in to the linter.

use serde_json::Value;

use super::compress;
use super::compressed::Tokens;
use super::diagnostic::Diagnostic;
use super::files::lint;
use super::job::{Job, LintFile};
use super::options::Options;
use super::outcome::Mode;
use crate::formats::{Document, ParseError, Syntax};
use crate::tokens::Counter;
use crate::tool;

/// Something compressed, with its `o200k_base` token counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compression<T> {
    /// The verified result. A tool whose rewrite failed verification is in it unchanged.
    pub output: T,
    /// How many tools there are.
    pub tools: usize,
    /// The tokens of the tools' names, descriptions and input schemas as they came.
    pub tokens_before: usize,
    /// The same in `output`.
    pub tokens_after: usize,
    /// What was found in the tools as they came. One without a fix, or with a partial one, is still in `output`.
    pub findings: Vec<Diagnostic>,
}

impl<T> Compression<T> {
    fn new(output: T, tools: usize, tokens: Tokens, findings: Vec<Diagnostic>) -> Self {
        Self { output, tools, tokens_before: tokens.before, tokens_after: tokens.after, findings }
    }
}

/// Compresses every tool in a JSON or YAML text as `schemacomp --fix` does, keeping all other bytes.
///
/// ```
/// use schemacomp::{Options, Rule, Syntax, compress_text};
///
/// let text = r#"{"name": "ping", "inputSchema": {"title": "PingArguments", "type": "object"}} // no arguments"#;
/// let compressed = compress_text(text, Syntax::Json, &Options::default())?;
/// assert_eq!(compressed.output, r#"{"name": "ping", "inputSchema": {"type": "object"}} // no arguments"#);
/// assert!(compressed.tokens_after < compressed.tokens_before);
/// let title = compressed.findings.iter().find(|finding| finding.rule == Rule::Title).unwrap();
/// assert_eq!((title.tool.as_str(), title.position()), ("ping", Some((1, 34))));
/// # Ok::<(), schemacomp::ParseError>(())
/// ```
///
/// # Errors
///
/// If the text is malformed or past a limit on nesting or aliases.
pub fn compress_text(text: &str, syntax: Syntax, options: &Options) -> Result<Compression<String>, ParseError> {
    Ok(compress_document(&Document::parse(text, syntax)?, options, &Counter::default()))
}

pub(crate) fn compress_document(document: &Document<'_>, options: &Options, counter: &Counter) -> Compression<String> {
    let file = LintFile { document, tools: &tool::find(document.value()), path: None };
    let outcome = lint(&[file], options, counter, Mode::Check).remove(0);
    let output = outcome.fixed.unwrap_or_else(|| document.text().to_owned());
    Compression::new(output, outcome.tools, outcome.tokens, outcome.found)
}

/// Compresses one tool definition in any known envelope. `None` unless the value holds exactly one.
///
/// ```
/// use schemacomp::{Options, compress_tool};
/// use serde_json::json;
///
/// let limit = json!({"title": "Limit", "type": "integer", "default": 30});
/// let tool = json!({"name": "list_jobs", "input_schema": {"type": "object", "properties": {"limit": limit}}});
/// let compressed = compress_tool(&tool, &Options::default()).unwrap();
/// assert!(compressed.findings.iter().any(|finding| finding.pointer == "/input_schema/properties/limit/title"));
/// assert_eq!(compressed.output["input_schema"]["properties"]["limit"], json!({"type": "integer", "description": "Default: 30."}));
/// ```
pub fn compress_tool(definition: &Value, options: &Options) -> Option<Compression<Value>> {
    let [tool] = &tool::find(definition)[..] else { return None };
    let compressed = compress::compress(tool, Job { counter: Some(&Counter::default()), ..Job::new(options) });
    let mut output = definition.clone();
    *output.pointer_mut(tool.pointer())? = compressed.draft.into_value();
    let findings = compressed.found.into_iter().map(|finding| finding.in_tool(tool)).collect();
    Some(Compression::new(output, 1, compressed.tokens, findings))
}
