//! The first page of `--help`.

use crate::sandbox::Sandbox;

#[test]
fn every_command_is_in_a_group_and_the_linter_comes_first() {
    let help = Sandbox::with(&[]).run("--help").stdout;
    assert!(!help.contains("\nCommands:"), "give each of these commands a group in src/cli/help.rs:\n{help}");
    let first_group = help.split("\n\n").nth(2).unwrap();
    assert!(first_group.starts_with("Lint and fix tool definitions:\n  check  "), "{help}");
    assert!(help.contains("\n  trim  "), "{help}");
}
