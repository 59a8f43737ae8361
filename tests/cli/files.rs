//! Which files are read, and what happens to those that cannot be.

use std::fs;

use crate::sandbox::{Sandbox, titled};

fn listed(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.run(&format!("--show-files {arguments}")).stdout.lines().map(str::to_owned).collect()
}

#[test]
fn a_walk_honours_extensions_gitignore_and_exclusions() {
    let names = ["a.JSON", "b.snap", "built/c.json", "old/d.yml", "node_modules/e.json", ".vscode/f.jsonc"];
    let sandbox = Sandbox::with(&names.map(|name| (name, "{}")));
    sandbox.write(".gitignore", "built/\n");
    assert_eq!(listed(&sandbox, ""), [".vscode/f.jsonc", "a.JSON", "old/d.yml"]);
    assert_eq!(listed(&sandbox, "--exclude old,*.jsonc"), ["a.JSON"]);
    assert_eq!(listed(&sandbox, "--exclude old b.snap old/d.yml ./b.snap"), ["b.snap", "old/d.yml"]);
    assert_eq!(listed(&sandbox, "--exclude old --force-exclude b.snap old/d.yml"), ["b.snap"]);
    sandbox.write("schemacomp.toml", "include = [\"*.snap\"]\nexclude = [\"old/*\", \".vscode\"]\n");
    assert_eq!(listed(&sandbox, ""), ["a.JSON", "b.snap"]);
    sandbox.write("schemacomp.toml", "paths = [\"old\"]\n");
    assert_eq!(listed(&sandbox, ""), ["old/d.yml"]);
    assert_eq!(listed(&sandbox, "--force-exclude a.JSON old/d.yml"), ["old/d.yml"]);
}

#[test]
fn one_bad_file_stops_no_other() {
    let ((old, new), broken) = (titled("a"), "{\"name\": \"b\",\n \"inputSchema\": {oops}}");
    let sandbox = Sandbox::with(&[("a.json", &old), ("b.json", broken)]);
    sandbox.run("--fix --exit-zero . missing.json").fails_with("b.json:2:18: ");
    assert_eq!([sandbox.read("a.json"), sandbox.read("b.json")], [new, broken.to_owned()]);
    sandbox.run("missing.json").fails_with("missing.json: No such file");
    assert_eq!(sandbox.run("--format json").json()["errors"][0]["line"], 2);
}

#[test]
fn finding_no_tool_fails_unless_it_is_allowed() {
    let sandbox = Sandbox::with(&[
        ("chart.yaml", "name: {{ .Name }\nparameters: [\n  application.properties: x"),
        ("package.json", "{\"name\": \"x\"}"),
    ]);
    sandbox.run("").fails_with("no tools found in 2 files");
    sandbox.run("chart.yaml").fails_with("chart.yaml:");
    let ran = sandbox.run("--fix --allow-empty --force-exclude chart.yaml package.json");
    assert_eq!((ran.status, ran.stdout + &ran.stderr), (0, String::new()));
}

#[test]
fn input_past_a_limit_is_refused() {
    let sandbox = Sandbox::with(&[("deep.json", &"[".repeat(100_000))]);
    sandbox.run("deep.json").fails_with("128");
    fs::File::create(sandbox.path("huge.json")).unwrap().set_len((64 << 20) + 1).unwrap();
    sandbox.run("huge.json").fails_with("larger than the limit of 64 MiB");
    sandbox.write("latin.json", b"{\"name\": \"caf\xe9\", \"inputSchema\": {}}");
    sandbox.run("latin.json").fails_with("UTF-8");
}

#[test]
fn a_read_only_file_is_reported_and_its_savings_are_not_claimed() {
    let (old, _) = titled("a");
    let sandbox = Sandbox::with(&[("a.json", &old)]);
    let mut permissions = fs::metadata(sandbox.path("a.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("a.json"), permissions).unwrap();
    let ran = sandbox.run("--fix --format json");
    ran.fails_with("a.json: not written: the file is read-only");
    let report = ran.json();
    assert_eq!(report["summary"]["tokens_after"], report["summary"]["tokens_before"]);
    assert!(report["findings"][0]["rule"] == "title" && sandbox.read("a.json") == old);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_symlinks_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (old, new) = titled("a");
    let sandbox = Sandbox::with(&[("real/a.json", &old), ("tools/keep.txt", "")]);
    fs::set_permissions(sandbox.path("real/a.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../real/a.json", sandbox.path("tools/link.json")).unwrap();
    symlink("..", sandbox.path("tools/up")).unwrap();
    assert!(sandbox.run("--diff tools").stdout.starts_with("--- a/real/a.json\n"));
    assert_eq!(sandbox.run("--fix tools").status, 0);
    assert!(sandbox.path("tools/link.json").is_symlink() && sandbox.read("real/a.json") == new);
    assert_eq!(fs::metadata(sandbox.path("real/a.json")).unwrap().permissions().mode() & 0o777, 0o640);
    symlink("loop.json", sandbox.path("tools/loop.json")).unwrap();
    sandbox.run("tools").fails_with("tools/loop.json: Too many levels of symbolic links");
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_runs_status() {
    let sandbox = Sandbox::with(&[("a.json", &titled("a").0)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_schemacomp"));
    let output = command.arg(sandbox.path("a.json")).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn single_tool_files_in_one_folder_are_a_list() {
    let (_, tool) = titled("a");
    let sandbox = Sandbox::with(&[("x/1.json", &tool), ("x/2.json", &tool), ("y/3.json", &tool)]);
    assert_eq!(sandbox.rules(""), ["duplicate-name"]);
    assert_eq!(sandbox.rules("x/1.json y/../x/2.json"), ["duplicate-name"]);
}

#[test]
fn empty_stdin_fails_every_command_that_reads_tools() {
    let sandbox = Sandbox::with(&[("a.json", &titled("a").1)]);
    for command in ["check", "--fix", "--diff", "tokens", "budget --max-tokens 900", "select --lexical --query a"] {
        for (paths, stdin) in [("-", ""), ("--allow-empty -", "\u{feff} \n"), ("a.json -", "")] {
            sandbox.pipe(&format!("{command} {paths}"), stdin).fails_with("the input is empty");
        }
    }
}

#[test]
fn a_mistyped_command_is_not_taken_for_a_path() {
    let sandbox = Sandbox::with(&[("a.json", &titled("a").1)]);
    sandbox.run("fix a.json").fails_with("did you mean `schemacomp --fix`?");
    sandbox.run("-q tokns").fails_with("did you mean `schemacomp tokens`?");
    sandbox.run("bugdet --max-tokens 5").fails_with("did you mean `schemacomp budget`?");
    sandbox.run("lint").fails_with("`lint` is not a command, a file or a folder");
    sandbox.write("fix/a.json", titled("a").1);
    sandbox.run("fix").says(0, &["1 tool"]);
}
