//! One request to an API, tried again while its failure may pass.

use std::io::ErrorKind;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;
use ureq::Agent;
use ureq::http::HeaderMap;

use super::endpoint::Api;
use super::exchange::{Answer, ChatError, Prompt};
use crate::conversation::Usage;
use crate::term::escape;

const MOST_TRIES: u32 = 6;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more has run into a daily limit, and the run had better end and resume later.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// These come with status 429 too, and no wait mends them.
const OUT_OF_CREDIT: [&str; 3] = ["insufficient_quota", "credit_balance_exhausted", "enforced_spend_limit_reached"];

struct Setback {
    cause: String,
    may_pass: bool,
    /// What the server asked for.
    wait: Option<Duration>,
}

pub(super) fn post(
    agent: &Agent,
    api: &Api,
    prompt: &Prompt<'_>,
    timeout: Duration,
) -> Result<(Answer, Option<Usage>), ChatError> {
    let body = api.wire.request(&api.model, api.is_hosted, prompt).to_string();
    let mut tries = 1;
    loop {
        let Setback { cause, may_pass, wait } = match once(agent, api, &body, timeout) {
            Ok(answered) => return Ok(answered),
            Err(setback) => setback,
        };
        let wait = wait.unwrap_or(FIRST_WAIT * (1 << (tries - 1)));
        let sequel = match tries {
            _ if !may_pass => String::new(),
            _ if wait > LONGEST_WAIT => format!("\nIt asks to wait for {} seconds.", wait.as_secs()),
            MOST_TRIES => format!("\nThat was the last of {MOST_TRIES} tries."),
            _ => {
                std::thread::sleep(wait);
                tries += 1;
                continue;
            }
        };
        return Err(ChatError(format!("{} {cause}{sequel}", api.place())));
    }
}

fn once(agent: &Agent, api: &Api, body: &str, timeout: Duration) -> Result<(Answer, Option<Usage>), Setback> {
    let request = agent.post(&api.url).content_type("application/json");
    let request = api.wire.headers(api.key.as_deref()).fold(request, |all, (name, value)| all.header(name, value));
    // A redirect would take the key to another host.
    let config = request.config().max_redirects(0).http_status_as_error(false).timeout_global(Some(timeout));
    // To a proxy, `localhost` is another machine.
    let request = if api.is_on_this_machine() { config.proxy(None) } else { config }.build();
    let mut response = request.send(body).map_err(|error| unreached(&error, timeout))?;
    let text = response.body_mut().read_to_vec().map_err(|error| unreached(&error, timeout))?;
    let body: Value = serde_json::from_slice(&text).unwrap_or_default();
    if let Some(answer) = api.wire.answer(&body).filter(|_| response.status().is_success()) {
        return Ok((answer, Usage::of(&body)));
    }

    // OpenRouter reports a failure behind it with status 200, and the real status in the body.
    let error = body.get("error").unwrap_or(&body["choices"][0]["error"]);
    let inner = error["code"].as_u64().filter(|_| response.status().is_success());
    let status = inner.unwrap_or(response.status().as_u16().into());
    let said = error["message"].as_str().or(error.as_str()).map_or_else(|| String::from_utf8_lossy(&text), Into::into);
    let said = escape::clipped(api.without_key(&said).trim(), 400);
    let cause = match status {
        200..300 => format!("sent something that is not a model's answer: {said}"),
        401 | 403 => format!("answered {status}: {said}\nCheck the key in {}.", api.key_variable()),
        _ => format!("answered {status}: {said}"),
    };
    let codes = [&error["type"], &error["code"], &error["details"]["error_code"]];
    let is_out_of_credit = codes.iter().any(|code| OUT_OF_CREDIT.iter().any(|known| *code == known));
    let may_pass = matches!(status, 408 | 409 | 429 | 500 | 502..600) && !is_out_of_credit;
    Err(Setback { cause, may_pass, wait: asked_wait(response.headers(), error) })
}

/// A request that timed out is not sent again, since it may have been billed.
fn unreached(error: &ureq::Error, timeout: Duration) -> Setback {
    let broke_off = [ErrorKind::ConnectionReset, ErrorKind::ConnectionAborted, ErrorKind::UnexpectedEof];
    let may_pass = matches!(error, ureq::Error::Io(error) if broke_off.contains(&error.kind()));
    let cause = match error {
        ureq::Error::Timeout(_) => too_slow(timeout),
        ureq::Error::Io(error) => format!("cannot be reached: {error}"),
        _ => format!("cannot be reached: {error}"),
    };
    Setback { cause, may_pass, wait: None }
}

pub(super) fn too_slow(timeout: Duration) -> String {
    format!("gave no answer within {timeout:?}; --llm-timeout allows more")
}

/// OpenAI also gives milliseconds, and Gemini puts the wait in the body.
fn asked_wait(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let until = |date: &str| {
        let wait = DateTimeParser::new().parse_timestamp(date).ok()?.duration_since(Timestamp::now());
        Some(Duration::try_from(wait).unwrap_or_default())
    };
    let in_body = || error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str());
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
        .or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| until(text))))
        .or_else(|| seconds(in_body()?.strip_suffix('s')?))
}
