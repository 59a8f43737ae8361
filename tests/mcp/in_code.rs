//! Fixing source code, with a shell script for a server: it prints the string of `app.py` as a tool's description.

use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::servers::{project, run};
use crate::support::{failure, schemacomp, success, text, write};

const CODE: &str = "\u{feff}# keep  this\r\nABOUT = \"Lists the \\\"open\\\" orders.   \"\r\n";
const SERVE: &str = r#"tr -d '\r' < app.py | sed -n 's/^ABOUT = \(.*\)/{"name":"list_orders","description":\1,"inputSchema":{"type":"object","title":"A"}}/p'"#;

/// `once_fixed` runs first, when the server is started with the fixed code.
fn server(once_fixed: &str) -> TempDir {
    let folder = project("[servers.shop]\ndump = ['sh', 'serve']\nsources = ['.']\n");
    write(&folder, "serve", format!("grep -q '   ' app.py || {{ {once_fixed}; }}\n{SERVE}"));
    write(&folder, "app.py", CODE);
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn findings_point_at_the_literal_and_a_fix_changes_nothing_else() {
    let folder = server("true");
    write(&folder, "broken.py", "def f(:\n");
    let output = run(&folder, &["--servers", "--format=json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let place = |one: &Value| format!("{} {} {}", one["file"], one["severity"], one["rule"]);
    let findings: Vec<_> = report["findings"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(findings, [r#""server:shop" "note" "title""#, r#""app.py" "warning" "description-whitespace""#]);
    assert_eq!((&report["findings"][1]["line"], &report["findings"][1]["column"]), (&2.into(), &9.into()));
    assert!(report["notes"][0].as_str().unwrap().starts_with("broken.py:1:"));

    assert!(text(&run(&folder, &["--servers", "--diff"]).stdout).contains("+++ b/app.py"));
    assert_eq!(read(&folder, "app.py"), CODE);
    for verdict in ["fixed 1 finding", "nothing fixed"] {
        assert!(success(&run(&folder, &["--servers", "--fix"])).contains(verdict));
        assert_eq!(read(&folder, "app.py"), CODE.replace("   ", ""));
    }
    assert_eq!(read(&folder, "broken.py"), "def f(:\n");
}

#[test]
fn a_fix_is_taken_back_unless_the_server_serves_it() {
    let other =
        r#"echo '{"name":"list_orders","description":"Else.","inputSchema":{"type":"object","title":"A"}}'; exit"#;
    for (once_fixed, cause) in [("echo boom >&2; exit 1", "boom"), (other, "/description is not as intended")] {
        let folder = server(once_fixed);
        let output = run(&folder, &["--servers", "--fix"]);
        assert!(failure(&output).contains(cause), "{}", failure(&output));
        assert_eq!(read(&folder, "app.py"), CODE);
    }
}

#[test]
fn what_varies_from_start_to_start_does_not_stop_a_fix() {
    let folder = server("true");
    let serve = SERVE.replace(r#""A""#, r#""'$$'""#);
    write(&folder, "serve", format!("[ \"$PYTHONHASHSEED\" = 0 ] && {serve}"));
    assert!(success(&run(&folder, &["--servers", "--fix"])).contains("fixed 1 finding"));
    assert_eq!(read(&folder, "app.py"), CODE.replace("   ", ""));
}

#[test]
fn an_interrupt_takes_the_fix_back() {
    let folder = server("echo > fixed; sleep 60");
    let mut child = schemacomp(&["--servers", "--fix"]).current_dir(&folder).spawn().unwrap();
    while !folder.path().join("fixed").exists() {
        assert_eq!(child.try_wait().unwrap(), None, "the server was never started with a fix");
        thread::sleep(Duration::from_millis(10));
    }
    assert_ne!(read(&folder, "app.py"), CODE);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert!(failure(&child.wait_with_output().unwrap()).contains("interrupted"));
    assert_eq!(read(&folder, "app.py"), CODE);
}

#[test]
fn the_formatter_gets_the_changed_files_and_is_taken_back_too() {
    let format = "format = ['sh', '-c', 'echo \"# formatted\" >> \"$0\"']\n";
    for (once_fixed, code) in [("true", CODE.replace("   ", "") + "# formatted\n"), ("exit 1", CODE.to_owned())] {
        let folder = server(once_fixed);
        write(&folder, "schemacomp.toml", read(&folder, "schemacomp.toml") + format);
        run(&folder, &["--servers", "--fix"]);
        assert_eq!(read(&folder, "app.py"), code);
    }
}

#[test]
fn accepted_lengths_hold_until_the_text_grows_and_outlive_a_run_without_servers() {
    let folder = server("true");
    write(&folder, "schemacomp.toml", format!("tool-description-cap = 5\n{}", read(&folder, "schemacomp.toml")));
    success(&run(&folder, &["--servers", "--fix", "--add-ignores"]));
    let config = read(&folder, "schemacomp.toml");
    assert!(config.contains(r#""server:shop"."list_orders/description" = "#) && !config.contains("title"), "{config}");
    success(&run(&folder, &["--servers"]));
    success(&run(&folder, &["--add-ignores", "--allow-empty"]));
    assert_eq!(read(&folder, "schemacomp.toml"), config);

    write(&folder, "app.py", "ABOUT = \"Lists the open orders, but never the cancelled ones.\"\n");
    assert_eq!(run(&folder, &["--servers"]).status.code(), Some(1));
}
