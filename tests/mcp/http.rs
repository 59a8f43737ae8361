//! `pull --url` and `proxy --url` against servers on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Output;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

use crate::server::answer;
use crate::stage::{Side, hello};
use crate::support::{PULLED, failure, schemacomp, success};

const SECRET: &str = "open-sesame";
const JSON: &str = "200 OK\r\nContent-Type: application/json";

struct Request {
    /// Such as `POST /mcp`.
    target: String,
    headers: HashMap<String, String>,
    body: Value,
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let fields = head.iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let body = serde_json::from_reader(reader.take(length)).unwrap_or_default();
        Some(Self { target: head.first()?.rsplit_once(' ')?.0.to_owned(), headers, body })
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

/// Starts a server that gives a status with its headers and a body for each request, and returns its address.
fn serve(respond: impl Fn(&Request) -> (String, String) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some(request) = Request::read(&stream) else { continue };
            let (head, body) = respond(&request);
            let _ =
                write!(stream, "HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len());
        }
    });
    url
}

fn empty(head: &str) -> (String, String) {
    (head.to_owned(), String::new())
}

fn modern(request: &Request) -> (String, String) {
    let has_headers = request.header("authorization").ends_with(SECRET)
        && request.header("mcp-protocol-version") == "2026-07-28"
        && request.body["method"] == request.header("mcp-method");
    match answer("modern", &request.body) {
        Some(body) if has_headers => (JSON.to_owned(), body),
        _ => empty("400 Bad Request"),
    }
}

fn legacy_with_events(request: &Request) -> (String, String) {
    if request.body["method"] != "initialize" && request.header("mcp-session-id") != "s1" {
        return empty("400 Bad Request");
    }
    let head = "200 OK\r\nContent-Type: text/event-stream\r\nMcp-Session-Id: s1";
    match answer("legacy", &request.body) {
        Some(data) => {
            (head.to_owned(), format!(": alive\r\n\r\nid: 1\ndata:\n\nevent: message\r\ndata: {data}\r\n\r\n"))
        }
        None if request.target.starts_with("POST") => empty("202 Accepted"),
        None => empty("405 Method Not Allowed"),
    }
}

fn pull(url: &str, args: &[&str]) -> Output {
    let header = format!("Authorization: Bearer {SECRET}");
    schemacomp(&["pull", "--url", url, "--header", &header]).args(args).env("NO_PROXY", "127.0.0.1").output().unwrap()
}

#[test]
fn both_generations_give_what_stdio_does() {
    assert_eq!(success(&pull(&serve(modern), &[])), PULLED);
    assert_eq!(success(&pull(&serve(legacy_with_events), &[])), PULLED);
}

#[test]
fn an_older_server_may_fail_on_the_probe() {
    let url = serve(|request| match request.body["method"].as_str() {
        Some("server/discover") => empty("500 Internal Server Error"),
        _ => legacy_with_events(request),
    });
    assert_eq!(success(&pull(&url, &[])), PULLED);
}

#[test]
fn an_expired_session_is_started_again() {
    let has_expired = AtomicBool::new(false);
    let url = serve(move |request| {
        let expires = request.body["method"] == "tools/list" && !has_expired.swap(true, Ordering::Relaxed);
        if expires { empty("404 Not Found") } else { legacy_with_events(request) }
    });
    assert_eq!(success(&pull(&url, &[])), PULLED);
}

#[test]
fn redirects_are_followed_only_within_the_origin() {
    let with_slash = serve(|request| match request.target.as_str() {
        "POST /mcp/" => modern(request),
        _ => empty("307 Temporary Redirect\r\nLocation: /mcp/"),
    });
    assert_eq!(success(&pull(&with_slash, &[])), PULLED);
    let elsewhere = serve(move |_| empty(&format!("307 Temporary Redirect\r\nLocation: {with_slash}")));
    assert_eq!(failure(&pull(&elsewhere, &[])), "error: the server answered with HTTP 307 Temporary Redirect\n");
}

#[test]
fn a_header_that_the_server_echoes_is_hidden() {
    for method in ["server/discover", "tools/list"] {
        let url = serve(move |request| {
            let echo =
                ("403 Forbidden".to_owned(), format!("{} and {SECRET} expired", request.header("authorization")));
            if request.body["method"] == method { echo } else { modern(request) }
        });
        assert_eq!(
            failure(&pull(&url, &[])),
            "error: the server answered with HTTP 403 Forbidden: *** and *** expired\n"
        );
    }
}

#[test]
fn a_malformed_header_is_counted_and_not_shown() {
    let output = pull(&serve(modern), &["--header", SECRET]);
    assert_eq!(failure(&output), "error: --header number 2 is not of the form `Name: value`\n");
}

#[test]
fn a_web_page_is_no_server() {
    let url = serve(|_| ("200 OK\r\nContent-Type: text/html".to_owned(), "<p>Welcome".to_owned()));
    assert_eq!(failure(&pull(&url, &[])), "error: the server answered with text/html, not with MCP\n");
}

#[test]
fn a_server_that_never_answers_times_out() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let output = pull(&format!("http://{}/mcp", listener.local_addr().unwrap()), &["--timeout", "0.5"]);
    assert!(failure(&output).contains("within 500ms"));
}

/// The client of a proxy that has shaken hands with the server at `url`.
fn proxy(url: &str, talk: impl FnOnce(&mut Side)) {
    let header = format!("Authorization: Bearer {SECRET}");
    let mut command = schemacomp(&["proxy", "--lazy", "--lexical", "--url", url, "--header", &header]);
    let mut proxy = command.env("NO_PROXY", "127.0.0.1").spawn().unwrap();
    let mut client = Side::client_of(&mut proxy);
    client.ask("initialize", hello());
    client.result();
    talk(&mut client);
    drop(client);
    assert!(proxy.wait().unwrap().success());
}

#[test]
fn the_proxy_reaches_both_generations_and_outlasts_a_session() {
    let has_expired = AtomicBool::new(false);
    let expiring = move |request: &Request| {
        let expires = request.body["method"] == "tools/list" && !has_expired.swap(true, Ordering::Relaxed);
        if expires { empty("404 Not Found") } else { legacy_with_events(request) }
    };
    for url in [serve(modern), serve(legacy_with_events), serve(expiring)] {
        proxy(&url, |client| {
            client.call("find_tools", json!({"query": "bare ledger"}));
            let found = client.line();
            assert!(found.contains("bare") && found.contains("123456789012345678901234567890"), "{found}");
        });
    }
}

#[test]
fn the_proxy_repeats_arguments_in_headers_and_hides_an_echoed_credential() {
    let url = serve(|request| match request.body["method"].as_str() {
        Some("tools/list") => {
            let schema = json!({"properties": {"city": {"type": "string", "x-mcp-header": "City"}}});
            let result = json!({"tools": [{"name": "map", "inputSchema": schema}]});
            (JSON.to_owned(), json!({"id": request.body["id"], "result": result}).to_string())
        }
        Some("tools/call") => {
            let echo = ["mcp-name", "mcp-param-city", "authorization"].map(|name| request.header(name));
            ("403 Forbidden".to_owned(), echo.join(" "))
        }
        _ => modern(request),
    });
    proxy(&url, |client| {
        let refusal = client.refusal("call_tool", json!({"name": "map", "arguments": {"city": "Köln"}}));
        assert!(refusal.contains("HTTP 403 Forbidden map =?base64?S8O2bG4=?= ***"), "{refusal}");
    });
}
