//! A model's server on this machine, which answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

#[derive(Clone)]
pub struct Reply {
    /// The status, and any headers on the lines after it.
    pub head: &'static str,
    pub body: String,
}

pub fn reply(head: &'static str, body: Value) -> Reply {
    Reply { head, body: body.to_string() }
}

/// A Chat Completions answer.
pub fn says(text: impl ToString) -> Reply {
    let choice = json!({"message": {"content": text.to_string()}, "finish_reason": "stop"});
    reply("200 OK", json!({"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 10}}))
}

pub struct MockModel {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockModel {
    /// `answer` is given each request, and the number of those before it.
    pub fn start(answer: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&mock.requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                let earlier = requests.lock().unwrap().len();
                requests.lock().unwrap().push(request.clone());
                let Reply { head, body } = answer(&request, earlier);
                let length = body.len();
                let _ =
                    write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}");
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(|line| line.unwrap().to_lowercase());
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    Request { head: head.join("\n"), body: serde_json::from_reader(reader.take(length)).unwrap() }
}
