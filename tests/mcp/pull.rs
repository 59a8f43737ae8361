//! `pull` on stdio.

use std::process::Output;

use crate::support::{PULLED, Watched, failure, schemacomp, server_script, success, with_script};

fn pull(script: &str) -> Output {
    with_script(&["pull"], script).output().unwrap()
}

#[test]
fn prints_every_page_as_the_server_spelled_it() {
    for habits in ["legacy", "modern", "chatty", "windows", "crashes-on-discover", "nods-at-discover"] {
        assert_eq!(success(&pull(&server_script(habits))), PULLED, "{habits}");
    }
}

#[test]
fn a_list_may_end_with_an_empty_cursor() {
    for habits in ["one-page", "two-pages", "empty-twice", "one-page refuses-empty"] {
        assert_eq!(success(&pull(&server_script(habits))), PULLED, "{habits}");
    }
}

#[test]
fn silence_after_the_probe_means_an_older_server() {
    let output = with_script(&["pull", "--timeout", "9"], &server_script("ignores-discover")).output().unwrap();
    assert_eq!(success(&output), PULLED);
}

#[test]
fn a_slow_start_is_not_taken_for_a_generation() {
    let start = |habits| with_script(&["pull"], &server_script(habits)).spawn().unwrap();
    for run in ["slow legacy", "slow modern"].map(start) {
        assert_eq!(success(&run.wait_with_output().unwrap()), PULLED);
    }
}

#[test]
fn a_faulty_list_is_an_error_that_names_the_fault() {
    for (habits, expected) in [
        ("loops", "the server gave the cursor \"again\" twice, so its list would never end"),
        ("refuses", "the server refused tools/list: no such method (code -32601)"),
        ("fails-at-empty", "the server refused tools/list: no such method (code -32601)"),
        ("listless", "the server's answer to tools/list holds no list of tools"),
    ] {
        assert_eq!(failure(&pull(&server_script(habits))), format!("error: {expected}\n"));
    }
}

#[test]
fn a_server_that_dies_is_quoted() {
    let output = pull(r"seq 500 >&2; printf '\033[31mNo token\033[0m\n' >&2; exit 3");
    let message = failure(&output);
    let start =
        "error: the server ended before it listed its tools (exit status: 3)\n  Its stderr ends with:\n    482\n";
    assert!(message.starts_with(start) && message.ends_with("    500\n    No token\n"), "{message}");
}

#[test]
fn junk_is_quoted_as_text() {
    for (junk, quoted) in [(r"Ready\033[2J", r"Ready\u{1b}[2J"), (r"\377", "\u{fffd}"), (r#"{"a":1}"#, r#"{"a":1}"#)] {
        let output = pull(&format!(r"printf '{junk}\n'; exec sleep 120"));
        assert!(failure(&output).ends_with(&format!("(logs belong on stderr): {quoted}\n")), "{output:?}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert_eq!(failure(&pull("exec cat /dev/zero 2>&-")), "error: the server sent more than the limit of 64 MiB\n");
}

#[test]
fn a_missing_program_is_named() {
    let output = schemacomp(&["pull", "--", "./no-such-server"]).output().unwrap();
    assert!(failure(&output).starts_with("error: cannot start `./no-such-server`: "));
}

#[test]
fn an_address_is_not_run_as_a_program() {
    let output = schemacomp(&["pull", "http://127.0.0.1/mcp"]).output().unwrap();
    assert_eq!(failure(&output), "error: an address goes after --url\n");
}

#[test]
fn nothing_outlives_a_success() {
    assert_eq!(success(&Watched::start(&["pull"], &server_script("modern")).finish()), PULLED);
}

#[test]
fn nothing_outlives_a_timeout() {
    let script = format!("echo Loading >&2; {}", server_script("hangs"));
    assert_eq!(
        failure(&Watched::start(&["pull", "--timeout", "2"], &script).finish()),
        "error: the server did not list its tools within 2s; --timeout, or `timeout` in its [servers] table, gives it longer\n  Its stderr ends with:\n    Loading\n"
    );
}

#[test]
fn nothing_outlives_a_server_that_dies() {
    assert!(failure(&Watched::start(&["pull"], "exit 4").finish()).contains("(exit status: 4)"));
}

#[test]
fn nothing_outlives_a_signal() {
    for signal in ["INT", "TERM", "HUP"] {
        let run = Watched::start(&["pull"], "wait");
        run.signal(signal);
        assert_eq!(failure(&run.finish()), "error: interrupted\n", "{signal}");
    }
}

#[test]
fn an_unquoted_header_is_not_echoed() {
    let output = schemacomp(&["pull", "--url", "nowhere", "--header", "X-Key:", "sesame"]).output().unwrap();
    assert!(!failure(&output).contains("sesame"));
}

#[cfg(not(feature = "http"))]
#[test]
fn without_the_feature_a_url_says_how_to_get_it() {
    let output = schemacomp(&["pull", "--url", "nowhere"]).output().unwrap();
    assert!(failure(&output).contains("--features http") && failure(&output).lines().count() == 1);
}
