use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::limits::Limits;
use crate::trim::piece::GONE;

fn cut(limits: Limits, text: &str) -> String {
    limits.truncate(&[&text.into()]).map_or(text.to_owned(), |cut| cut[0].as_str().unwrap().to_owned())
}

/// The count that opens a note.
fn noted(text: &str) -> Option<usize> {
    let (count, rest) = text.strip_prefix("[... ")?.split_once(' ')?;
    Some(if rest.starts_with("characters") { 1 } else { count.parse().unwrap() })
}

fn log_with(line: &str) -> String {
    let lines = (0..3000).map(|number| if number == 1500 { line.into() } else { format!("step {number}: 0 errors") });
    lines.map(|line| line + "\n").collect()
}

#[test]
fn a_result_is_whole_up_to_20_000_characters() {
    assert_eq!(Limits::WIDE.truncate(&[&"é".repeat(20_000).into()]), None);
    assert!(cut(Limits::WIDE, &"é".repeat(20_001)).contains("é\n[... 65 characters omitted ...]\né"));
    assert_eq!(Limits { head: usize::MAX, tail: 1 }.truncate(&[&"x".repeat(500).into()]), None);
}

#[test]
fn lines_stay_whole_and_the_notes_count_the_rest() {
    let log = log_with("error: no linker");
    for limits in [Limits::WIDE, Limits::TIGHT] {
        let (cut, mut original) = (cut(limits, &log), log.lines());
        for line in cut.lines() {
            match noted(line) {
                Some(count) => {
                    let characters: usize = original.by_ref().take(count).map(|line| line.len() + 1).sum();
                    assert_eq!(line, format!("[... {count} lines, {characters} characters omitted ...]"));
                }
                None => assert_eq!(Some(line), original.next()),
            }
        }
        assert!(original.next().is_none() && cut.starts_with("step 0:") && cut.ends_with("step 2999: 0 errors\n"));
    }
}

#[test]
fn lines_that_report_errors_stay() {
    for line in [
        "error[E0308]: mismatched types\n  --> src/main.rs:4:5",
        "2026-03-01 10:00:00 [ERROR] disk full",
        "\u{1b}[31mERROR\u{1b}[0m disk full",
        r#"{"log": "\u001b[1;31merror\u001b[0m: no linker"}"#,
        "thread 'main' panicked at src/main.rs:4:5:\nattempt to divide by zero",
        "goroutine 1 [running]:\nmain.f()\n\t/app/main.go:12",
        "  ● cart adds\n    Expected: 3\n    Received: 4",
        "main.c:(.text+0x5): undefined reference to 'foo'",
        "CONFLICT (content): a.py",
        "E0102 12:00:00.1 1 a.go:3] db down",
        "level=error msg=\"lost the lease\"",
        "test cart::total ... FAILED",
        "  ✕ adds the tax (4 ms)",
        "E       assert 3 == 4",
        "java.lang.NullPointerException",
        "TypeError: null is not an object",
        "cp: x: No such file or directory",
        "Upload failed after three tries",
    ] {
        assert!(cut(Limits::TIGHT, &log_with(line)).contains(&format!("...]\n{line}\n[...")), "{line}");
    }
    for line in ["errors: 0", "no errors", r#"{"error": null, "failed": false}"#, "a terror of a day"] {
        assert!(!cut(Limits::TIGHT, &log_with(line)).contains(line), "{line}");
    }
}

#[test]
fn a_long_trace_keeps_both_ends() {
    let frames: String = (0..40).map(|frame| format!("  in f{frame}()\n")).collect();
    let cut = cut(Limits::WIDE, &log_with(&format!("Traceback (most recent call last):\n{frames}KeyError: 'k'")));
    assert_eq!(["f0()", "f20()", "f39()\nKeyError"].map(|line| cut.contains(line)), [true, false, true]);
}

#[test]
fn a_table_keeps_whole_records_where_a_field_has_two_lines() {
    let rows: String = (0..2000).map(|id| format!("{id},\"one of {id}\ntwo, of {id}\"\n")).collect();
    let cut = cut(Limits::WIDE, &format!("id,note\n{rows}"));
    let (before, after) = cut.split_once("[...").unwrap();
    assert!(before.ends_with("\"\n") && after.lines().nth(1).unwrap().contains(",\"one of"), "{after:.90}");
}

#[test]
fn pythons_json_with_nan_keeps_whole_rows() {
    let rows = [r#"{"a": NaN, "b": -Infinity}"#; 2000].join(", ");
    let cut = cut(Limits::WIDE, &format!("[{rows}]"));
    let rows: Vec<Value> = serde_json::from_str(&cut.replace("NaN", "1").replace("Infinity", "2")).unwrap();
    assert_eq!(rows[0], json!({"a": 1, "b": -2}));
}

#[test]
fn an_error_too_long_for_its_room_keeps_its_ends() {
    let cut = cut(Limits::TIGHT, &log_with(&format!("error: expected {}found nothing", "this or ".repeat(50))));
    assert!(cut.contains("\nerror: expected this") && cut.contains("found nothing\n"), "{cut}");
}

#[test]
fn an_error_among_the_lines_of_a_progress_bar_stays() {
    let progress = log_with("error: no linker").replace('\n', "\r");
    for text in [format!("Started\n{progress}\nDone\n"), progress] {
        let cut = cut(Limits::WIDE, &text);
        assert!(cut.contains("error: no linker\r") && cut.len() <= 20_000, "{cut}");
    }
}

#[test]
fn a_text_that_is_one_json_string_stays_one() {
    let cut = cut(Limits::WIDE, &json!(log_with("error: no linker")).to_string());
    assert!(serde_json::from_str::<String>(&cut).unwrap().contains("\nerror: no linker\n"));
}

#[test]
fn a_flood_of_one_error_does_not_crowd_out_another() {
    let log = log_with("ERROR the disk is full").replace("0 errors", "ERROR retrying");
    assert!(cut(Limits::WIDE, &log).contains("the disk is full"));
}

#[test]
fn json_keeps_whole_rows_failed_rows_and_the_members_around_them() {
    let row = |id| json!({"id": id, "status": if id == 1500 { "failed" } else { "done" }, "error": null});
    let page = json!({"total": 3000, "rows": (0..3000).map(row).collect::<Value>(), "next": "abc"});
    let as_text = |text: String| serde_json::from_str::<Value>(&cut(Limits::WIDE, &text)).unwrap();
    let nested = as_text(json!({"body": page.to_string()}).to_string());
    for cut in [
        as_text(page.to_string()),
        as_text(format!("\u{feff}{page:#}\r\n")),
        serde_json::from_str(nested["body"].as_str().unwrap()).unwrap(),
        serde_json::from_str(cut(Limits::WIDE, &format!("HTTP 200\n{page}")).lines().nth(1).unwrap()).unwrap(),
        Limits::TIGHT.truncate(&[&page]).unwrap().remove(0),
    ] {
        assert_eq!((&cut["total"], &cut["next"]), (&page["total"], &page["next"]));
        let mut next = 0;
        for kept in cut["rows"].as_array().unwrap() {
            next += kept.as_str().and_then(noted).unwrap_or(1);
            assert!(kept.is_string() || *kept == row(next - 1), "{kept}");
        }
        assert!(next == 3000 && cut["rows"].as_array().unwrap().contains(&row(1500)));
    }
}

#[test]
fn numbers_in_a_text_keep_their_digits() {
    let rows = format!("[{}]", ["1.50", "123456789012345678901234567890"].repeat(2000).join(", "));
    assert!(cut(Limits::WIDE, &rows).starts_with(&rows[..1000]));
}

#[test]
fn a_few_parts_share_the_room_and_many_are_rows() {
    let (stdout, stderr) = (json!(log_with("")), json!("Out of memory."));
    let cut = Limits::TIGHT.truncate(&[&stdout, &stderr, &stdout]).unwrap();
    assert!(cut[0].as_str().unwrap().starts_with("step 0") && cut[1] == stderr && cut[2] == cut[0]);

    let row = json!("x".repeat(200));
    let cut = Limits::TIGHT.truncate(&[&row; 20]).unwrap();
    assert_eq!(cut[2..5], [row.clone(), json!("[... 16 parts, 3200 characters omitted ...]"), json!(GONE)]);
    assert_eq!(cut[19], row);
}

#[test]
fn nesting_past_any_limit_is_still_cut_to_json() {
    let cut = cut(Limits::WIDE, &("[".repeat(50_000) + &"]".repeat(50_000)));
    assert!(cut.len() <= 20_000 && serde_json::from_str::<Value>(&cut).is_ok());
}

fn any_value() -> impl Strategy<Value = Value> {
    let text = ("(error: |[a \n\"\\\\é\u{1}]){0,12}", 0..60_usize).prop_map(|(text, times)| text.repeat(times));
    let leaf = prop_oneof![text.prop_map(Value::from), any::<i64>().prop_map(Value::from)];
    leaf.prop_recursive(4, 120, 14, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..14).prop_map(Value::from),
            prop::collection::vec(("[a-z]{1,4}|k{90}", inner.clone()), 0..14).prop_map(Value::from_iter),
            inner.prop_map(|value| format!("{value:#}").into()),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cut_fits_and_json_stays_json(
        pieces in prop::collection::vec(any_value(), 1..4),
        head in prop_oneof![0..9_usize, 0..2000_usize],
        tail in prop_oneof![0..9_usize, 0..500_usize],
    ) {
        let limits = Limits { head, tail };
        if let Some(once) = limits.truncate(&pieces.iter().collect::<Vec<_>>()) {
            prop_assert_eq!(limits.truncate(&once.iter().collect::<Vec<_>>()), None);
        }
        let text = format!("{:#}", Value::from(pieces));
        prop_assert!(serde_json::from_str::<Value>(&cut(limits, &text)).unwrap().is_array());
    }
}
