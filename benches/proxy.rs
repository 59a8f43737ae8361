//! The time that `schemacomp proxy` adds to a tool call.
//!
//! `cargo bench --bench proxy`. The server is this program run again, and answers at once. Calls with and without the
//! proxy take turns, so that both meet the same load. The status is 1 if the median grows by a millisecond.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

const CALLS: usize = 5000;
const TARGET: Duration = Duration::from_millis(1);
const SERVE: &str = "--serve";

fn serve(result_bytes: usize) -> io::Result<()> {
    let text = "A line of a tool's \"result\".\n".chars().cycle().take(result_bytes).collect::<String>();
    let result = json!({"content": [{"type": "text", "text": text}]}).to_string();
    for (id, request) in io::stdin().lock().lines().enumerate() {
        request?;
        io::stdout().write_all(format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{result}}}\n").as_bytes())?;
    }
    Ok(())
}

struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
    times: Vec<Duration>,
}

impl Client {
    fn start(command: &mut Command, result_bytes: usize) -> io::Result<Self> {
        command.args([SERVE, &result_bytes.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn()?;
        let answers = BufReader::new(server.stdout.take().expect("stdout is piped"));
        Ok(Self { server, answers, times: Vec::new() })
    }

    /// Times one call, and gives the answer.
    fn call(&mut self) -> io::Result<String> {
        let params = json!({"name": "read", "arguments": {"path": "notes.txt"}});
        let request = json!({"jsonrpc": "2.0", "id": self.times.len(), "method": "tools/call", "params": params});
        let (request, mut answer) = (format!("{request}\n"), String::new());
        let start = Instant::now();
        self.server.stdin.as_ref().expect("stdin is piped").write_all(request.as_bytes())?;
        self.answers.read_line(&mut answer)?;
        self.times.push(start.elapsed());
        Ok(answer)
    }

    /// The median and the 95th percentile.
    fn finish(mut self) -> io::Result<[Duration; 2]> {
        self.server.wait()?;
        self.times.sort();
        Ok([50, 95].map(|percentile| self.times[self.times.len() * percentile / 100]))
    }
}

/// Prints the times, and tells whether the target was met.
fn measure(result_bytes: usize, truncates: bool) -> io::Result<bool> {
    let mut proxy = Command::new(env!("CARGO_BIN_EXE_schemacomp"));
    proxy.args(["proxy", "--isolated", "--quiet"]).args(truncates.then_some("--truncate"));
    let mut proxied = Client::start(proxy.arg("--").arg(env::current_exe()?), result_bytes)?;
    let mut direct = Client::start(&mut Command::new(env::current_exe()?), result_bytes)?;
    for _ in 0..CALLS {
        let (whole, relayed) = (direct.call()?, proxied.call()?);
        assert!(if truncates { relayed.contains("characters omitted") } else { relayed == whole });
    }
    let ([direct, direct_slow], [proxied, proxied_slow]) = (direct.finish()?, proxied.finish()?);
    let added = proxied.saturating_sub(direct);
    println!(
        "{result_bytes} bytes{}: adds {added:.0?} (median {direct:.0?} → {proxied:.0?}, \
         95th percentile {direct_slow:.0?} → {proxied_slow:.0?})",
        if truncates { ", truncated" } else { "" }
    );
    Ok(added < TARGET)
}

fn main() -> io::Result<ExitCode> {
    if let Some(bytes) = env::args().skip_while(|arg| arg != SERVE).nth(1) {
        return serve(bytes.parse().map_err(io::Error::other)?).map(|()| ExitCode::SUCCESS);
    }
    println!("{CALLS} calls for each size of result; the target is under {TARGET:?} added");
    let mut is_met = true;
    for (result_bytes, truncates) in [(100, false), (10_000, false), (100_000, false), (30_000, true), (100_000, true)]
    {
        is_met &= measure(result_bytes, truncates)?;
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
