//! A small MCP server whose habits, good and bad, a test chooses by name.

use std::io::{self, BufRead, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

use serde_json::{Value, json};

pub const HABITS: &str = "TEST_SERVER_HABITS";
pub const LEDGER: &str = concat!(
    r#"{"x-vendor":{"tier":2},"name":"ledger","description":"Reads the caf\u00e9's ledger.","inputSchema":{"#,
    r#""title":"LedgerArguments","type":"object","properties":{"#,
    r#""entry":{"title":"Entry","type":"integer","maximum":123456789012345678901234567890,"multipleOf":1.0}}}}"#
);
/// It lacks a schema, which is for the linter to report and no reason to drop it.
const BARE: &str = r#"{"name":"bare"}"#;

/// The answer to one message, on any transport.
pub fn answer(habits: &str, message: &Value) -> Option<String> {
    let has = |habit| habits.split(' ').any(|own| own == habit);
    let id = message.get("id")?;
    let result = |result: &str| Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#));
    let refusal = json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "no such method"}});
    let params = &message["params"];
    let is_modern_request = params["_meta"]["io.modelcontextprotocol/protocolVersion"] == "2026-07-28";
    match (message["method"].as_str()?, params["cursor"].as_str()) {
        ("server/discover", _) if has("modern") => result(
            r#"{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}"#,
        ),
        ("server/discover", _) if has("nods-at-discover") => result("{}"),
        ("server/discover", _) if has("ignores-discover") => None,
        ("server/discover", _) if has("crashes-on-discover") => process::exit(1),
        ("initialize", _) if has("instructs") => result(
            r#"{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"test","version":"1"},"instructions":"Be brief."}"#,
        ),
        ("initialize", _) if !has("modern") => result(
            r#"{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"test","version":"1"}}"#,
        ),
        ("tools/list", _) if has("hangs") => None,
        ("tools/list", _) if has("refuses") || has("modern") != is_modern_request => Some(refusal.to_string()),
        ("tools/list", _) if has("listless") => result(r#"{"tools":7}"#),
        ("tools/list", Some("")) if has("refuses-empty") => {
            Some(json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32602, "message": "bad cursor"}}).to_string())
        }
        ("tools/list", Some("")) if has("fails-at-empty") => Some(refusal.to_string()),
        ("tools/list", _) if has("one-page") => result(&format!(r#"{{"tools":[{LEDGER},{BARE}],"nextCursor":""}}"#)),
        ("tools/list", None | Some("")) if has("two-pages") => {
            result(&format!(r#"{{"tools":[{LEDGER}],"nextCursor":"2"}}"#))
        }
        ("tools/list", Some(_)) if has("two-pages") || has("empty-twice") => {
            result(&format!(r#"{{"tools":[{BARE}],"nextCursor":""}}"#))
        }
        ("tools/list", None) => result(&format!(r#"{{"tools":[{LEDGER}],"nextCursor":""}}"#)),
        ("tools/list", Some(_)) if has("loops") => result(r#"{"tools":[],"nextCursor":"again"}"#),
        ("tools/list", Some("")) => result(&format!(r#"{{"tools":[{BARE}],"nextCursor":null}}"#)),
        _ => Some(refusal.to_string()),
    }
}

/// Serves on stdin and file descriptor 3, since the test harness prints to stdout.
#[test]
#[ignore = "not a test: the others start it as their server"]
fn serve() -> io::Result<()> {
    let Ok(habits) = env::var(HABITS) else { return Ok(()) };
    let has = |habit| habits.split(' ').any(|own| own == habit);
    let mut stdout = fs::OpenOptions::new().write(true).open("/dev/fd/3")?;
    if has("slow") {
        thread::sleep(Duration::from_millis(5500));
    }
    if has("windows") {
        write!(stdout, "\u{feff}\r\n")?;
    }
    for line in io::stdin().lock().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        if has("chatty") && message["method"] == "tools/list" {
            eprint!("{}", "more than a pipe holds\n".repeat(10_000));
            writeln!(stdout, r#"{{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}}"#)?;
            writeln!(stdout, r#"{{"jsonrpc":"2.0","id":{},"method":"ping"}}"#, message["id"])?;
        }
        if let Some(answer) = answer(&habits, &message) {
            write!(stdout, "{answer}{}", if has("windows") { "\r\n" } else { "\n" })?;
        }
    }
    Ok(())
}
