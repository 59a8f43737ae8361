//! A running proxy whose client and servers the test plays, message by message.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Output};
use std::sync::mpsc;
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{PATIENCE, schemacomp, write};

/// One side of a conversation with the proxy.
pub struct Side {
    lines: mpsc::Receiver<String>,
    to_proxy: Box<dyn Write>,
}

impl Side {
    fn new(from_proxy: impl Read + Send + 'static, to_proxy: impl Write + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(from_proxy).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { lines, to_proxy: Box::new(to_proxy) }
    }

    pub fn client_of(proxy: &mut Child) -> Self {
        Self::new(proxy.stdout.take().unwrap(), proxy.stdin.take().unwrap())
    }

    pub fn send(&mut self, message: impl ToString) {
        self.to_proxy.write_all((message.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}));
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the proxy sent nothing")
    }

    #[track_caller]
    pub fn next(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// The next message, which must have this method.
    #[track_caller]
    pub fn expect(&self, method: &str) -> Value {
        let message = self.next();
        assert_eq!(message["method"], method, "{message}");
        message
    }

    /// Answers the next message, and returns its params.
    #[track_caller]
    pub fn answer(&mut self, method: &str, result: Value) -> Value {
        let mut request = self.expect(method);
        self.reply(&request, result);
        request["params"].take()
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        let mut message = self.next();
        assert!(message["result"].is_object(), "{message}");
        message["result"].take()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
    }

    /// The text of a call that must come back as a tool error.
    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments);
        let result = self.result();
        assert_eq!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// The definitions in the result of a search.
    #[track_caller]
    pub fn found(&self) -> Value {
        serde_json::from_str(self.result()["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    #[track_caller]
    pub fn find(&mut self, query: &str) -> Value {
        self.call("find_tools", json!({"query": query}));
        self.found()
    }

    /// As an older server.
    #[track_caller]
    pub fn shake_hands(&mut self, instructions: &str) -> Value {
        let capabilities = json!({"tools": {"listChanged": true}, "prompts": {}, "resources": {"subscribe": true}});
        let info = json!({"name": "test", "version": "1"});
        let greeting = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "serverInfo": info,
            "instructions": instructions});
        let hello = self.answer("initialize", greeting);
        self.expect("notifications/initialized");
        hello
    }

    /// As a server: proves that nothing has come since the last message that was read.
    #[track_caller]
    pub fn assert_undisturbed(&mut self) {
        self.ask("ping", json!({}));
        assert_eq!(self.next()["id"], "ping");
    }
}

pub struct Stage {
    pub client: Side,
    pub servers: Vec<Side>,
    proxy: Child,
    pub folder: TempDir,
}

impl Stage {
    /// Starts the proxy in front of `count` servers named a, b and so on.
    pub fn start(flags: &[&str], config: &str, count: usize) -> Self {
        let (folder, names) = (TempDir::new().unwrap(), &["a", "b", "c"][..count]);
        let script = |name| format!("exec 3<&0; cat <&3 >{name}.in & exec cat {name}.out");
        let tables = names.iter().map(|name| format!("\n[servers.{name}]\ncommand = ['sh', '-c', '{}']", script(name)));
        write(&folder, "schemacomp.toml", config.to_owned() + &tables.collect::<String>());
        let fifos = |name| ["in", "out"].map(|end| folder.path().join(format!("{name}.{end}")));
        assert!(Command::new("mkfifo").args(names.iter().flat_map(fifos)).status().unwrap().success());
        let mut command = schemacomp(&["proxy"]);
        command.args(flags).args(flags.contains(&"--lazy").then_some("--lexical")).current_dir(&folder);
        if count == 1 {
            command.args(["--", "sh", "-c", &script(&"a")])
        } else {
            command.arg("--servers")
        };
        let mut proxy = command.spawn().unwrap();
        let side = |[from, to]: [_; 2]| Side::new(File::open(from).unwrap(), File::create(to).unwrap());
        let servers = names.iter().map(fifos).map(side).collect();
        Self { client: Side::client_of(&mut proxy), servers, proxy, folder }
    }

    /// Also has an older client list the tools of older servers, and returns the list.
    pub fn listed(flags: &[&str], config: &str, lists: &[Value]) -> (Self, Value) {
        let mut stage = Self::start(flags, config, lists.len());
        stage.initialize();
        stage.client.ask("tools/list", json!({}));
        for (server, tools) in stage.servers.iter_mut().zip(lists) {
            server.answer("tools/list", json!({"tools": tools}));
        }
        let tools = stage.client.result()["tools"].take();
        (stage, tools)
    }

    pub fn initialize(&mut self) -> Value {
        self.client.ask("initialize", hello());
        for (index, server) in self.servers.iter_mut().enumerate() {
            assert_eq!(server.shake_hands(&format!("Mind rule {index}.")), hello());
        }
        self.client.result()
    }

    /// Ends the servers and the client.
    pub fn finish(self) -> Output {
        drop((self.client, self.servers));
        self.proxy.wait_with_output().unwrap()
    }
}

pub fn hello() -> Value {
    json!({"capabilities": {"elicitation": {}}, "clientInfo": {"name": "me", "version": "1"}, "protocolVersion": "2025-11-25"})
}

pub fn tool(name: &str, description: &str, is_read_only: impl Into<Value>) -> Value {
    let schema =
        json!({"title": "Arguments", "type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]});
    json!({"name": name, "description": description, "inputSchema": schema, "annotations": {"readOnlyHint": is_read_only.into()}})
}

pub fn names(tools: &Value) -> Vec<&str> {
    tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

/// The arguments of `call_tool` or `call_read_tool`.
pub fn call_of(name: &str) -> Value {
    json!({"name": name, "arguments": {"id": 7}})
}
