//! Databases that cannot be used, and commands that meet or are killed.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::database::Client;
use crate::fleet::Fleet;
use crate::sandbox::{Ran, Sandbox, described};

const COMMANDS: [&str; 4] =
    ["select --query x", "registry remove x", "registry record runs.jsonl", "registry push tools.json --lexical"];

fn fleet_with_runs() -> Fleet {
    let fleet = Fleet::new();
    fleet.files.write("runs.jsonl", include_str!("../../fixtures/select/runs.jsonl"));
    fleet
}

fn start(fleet: &Fleet, arguments: &str) -> Child {
    fleet.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Returns once so many commands wait for a lock.
fn await_blocked(fleet: &Fleet, count: usize) {
    let mut client = fleet.client();
    let waiting = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    let is_reached = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        client.run(waiting).len() == count
    });
    assert!(is_reached, "{count} commands never waited");
}

/// Until it is dropped, a push does all its work but cannot write its last row.
fn hold_back_commits(fleet: &Fleet) -> Client {
    let mut client = fleet.client();
    client.run("BEGIN; SELECT version FROM schemacomp.registry FOR UPDATE");
    client
}

fn edition(fleet: &Fleet, name: &str) {
    let tools = (0..3).map(|number| described(&format!("{name}{number}"), "Roll dice."));
    fleet.write_tools(&format!("{name}.json"), &Vec::from_iter(tools));
}

#[test]
fn an_unreachable_database_names_the_remedy_and_not_the_password() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let place = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().for_each(drop));
    let mut select = Sandbox::with(&[]).command("select --query x --database");
    let ran = Ran::of(select.current_dir(".").arg(format!("postgres://me:s3cret@{place}/tools")));
    ran.says(2, &[&format!("cannot connect to {place}/tools"), "Check that the server is running"]);
    assert!(!ran.stderr.contains("s3cret"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_refused_connection_names_the_remedy() {
    let fleet = Fleet::new();
    let url = &fleet.database.url;
    for (url, remedy) in [
        (format!("{url}&password=s3cret"), "Check the user and the password"),
        (format!("{url}&dbname=absent"), "Create the database"),
        (url.replace("sslrootcert", "application_name"), "`sslrootcert`"),
    ] {
        let ran = Ran::of(fleet.command("select --query x --database").arg(url));
        ran.fails_with(remedy);
        assert!(!ran.stderr.contains("s3cret"));
    }
    for command in COMMANDS {
        assert_eq!(Ran::of(fleet.command(command).arg(url)).stderr, "error: a database's URL goes after --database\n");
    }
    let help = fleet.run("select --help").stdout + &fleet.run("registry push --help").stdout;
    assert!(help.contains("SCHEMACOMP_DATABASE_URL") && !help.contains(&fleet.database.name));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn missing_or_newer_tables_name_the_remedy() {
    let fleet = fleet_with_runs();
    COMMANDS[..3].iter().for_each(|command| fleet.run(command).fails_with("`schemacomp registry push` makes one"));
    fleet.run(COMMANDS[3]).says(0, &[]);
    fleet.client().run("UPDATE schemacomp.registry SET version = 2; ALTER TABLE schemacomp.registry DROP sums");
    COMMANDS.iter().for_each(|command| fleet.run(command).says(2, &["of version 2", "Upgrade schemacomp"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_a_shared_registry_settles_is_refused_and_a_bad_file_records_nothing() {
    let fleet = fleet_with_runs();
    fleet.run(COMMANDS[3]).says(0, &[]);
    fleet.run("select --query x --runs runs.jsonl").fails_with("`schemacomp registry record FILE`");
    fleet.run("select --query x --compress").fails_with("`schemacomp registry push --compress`");
    fleet.files.write("bad.jsonl", "{\"query\": 1}\n");
    fleet.run("registry record runs.jsonl bad.jsonl").fails_with("left as it is");
    assert_eq!(fleet.best("kettle", 1), json!(["upload_document"]));
    fleet.run("registry record runs.jsonl").says(0, &["3 runs recorded"]);
    assert_ne!(fleet.best("kettle", 1), json!(["upload_document"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_push_is_unseen_until_it_ends_and_leaves_nothing_if_it_is_killed() {
    let fleet = Fleet::new();
    ["old", "new"].into_iter().for_each(|name| edition(&fleet, name));
    fleet.run("registry push old.json --lexical").says(0, &[]);
    let answer = || fleet.run("select --query dice --explain --format json").json();
    let before = answer();

    let held = hold_back_commits(&fleet);
    let mut push = start(&fleet, "registry push new.json --prune");
    await_blocked(&fleet, 1);
    assert_eq!(answer(), before);
    push.kill().unwrap();
    push.wait().unwrap();
    drop(held);
    fleet.run("registry push old.json").says(0, &["3 tools unchanged", "holds 3 tools"]);
    assert_eq!(answer(), before);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_query_keeps_to_one_state_while_a_push_ends() {
    let fleet = Fleet::new();
    ["old", "new"].into_iter().for_each(|name| edition(&fleet, name));
    fleet.run("registry push old.json --lexical").says(0, &[]);
    // A query reads the pairs after the postings and before the definitions. A push that only changes tools needs none.
    let mut held = fleet.client();
    held.run("BEGIN; LOCK schemacomp.pairs");
    let query = start(&fleet, "select --query dice");
    await_blocked(&fleet, 1);
    fleet.write_tools("changed.json", &[described("old0", "Draw cards.")]);
    fleet.run("registry push changed.json").says(0, &["1 tool changed"]);
    drop(held);
    let ran = Ran::from(query.wait_with_output().unwrap());
    assert_eq!(ran.stdout.matches("Roll dice.").count(), 3, "{}{}", ran.stdout, ran.stderr);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn pushes_at_once_take_turns_even_on_an_empty_database() {
    let fleet = Fleet::new();
    let names = ["a", "b", "c", "d"];
    names.into_iter().for_each(|name| edition(&fleet, name));
    let all_at_once = |flag| names.map(|name| start(&fleet, &format!("registry push {name}.json --lexical {flag}")));
    let finish = |push: Child| Ran::from(push.wait_with_output().unwrap()).says(0, &[]);
    all_at_once("").into_iter().for_each(finish);
    assert_eq!(fleet.best("dice", 20).as_array().unwrap().len(), 12);

    let held = hold_back_commits(&fleet);
    let pushes = all_at_once("--prune");
    await_blocked(&fleet, names.len());
    drop(held);
    pushes.into_iter().for_each(finish);
    let left = fleet.best("dice", 20);
    assert!(names.iter().any(|name| left == json!([0, 1, 2].map(|number| format!("{name}{number}")))), "{left}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_running_select_sees_new_tools_and_outlives_its_connection() {
    let fleet = Fleet::new();
    ["old", "new"].into_iter().for_each(|name| edition(&fleet, name));
    fleet.run("registry push old.json --lexical").says(0, &[]);
    let mut select = start(&fleet, "select --queries - --format json -k 1");
    let (mut queries, mut answers) =
        (select.stdin.take().unwrap(), BufReader::new(select.stdout.take().unwrap()).lines());
    let mut best = move || {
        writeln!(queries, r#"{{"query": "dice"}}"#).unwrap();
        serde_json::from_str::<Value>(&answers.next().unwrap().unwrap()).unwrap()["tools"].take()
    };
    assert_eq!(best(), json!(["old0"]));
    let others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    assert!(!fleet.client().run(&format!("SELECT pg_terminate_backend(pid, 10000) FROM {others}")).is_empty());
    fleet.run("registry push new.json --prune").says(0, &[]);
    assert_eq!(best(), json!(["new0"]));
    drop(best);
    assert!(select.wait().unwrap().success());
}
