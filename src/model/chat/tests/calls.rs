use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::mock_model::{MockModel, Reply, reply, says};
use crate::model::chat::{Answer, Call, Chat, ChatSettings, Ending, Endpoint, Function, Prompt};
use crate::tokens::Models;

const PATIENT: Duration = Duration::from_secs(60);

fn chat_with(endpoint: Endpoint, cache: Option<&Path>, timeout: Duration) -> Chat {
    let (jobs, cache) = (1.try_into().unwrap(), cache.map(Path::to_owned));
    Chat::new(endpoint, ChatSettings { jobs, timeout, cache, shows_progress: false }, &Models::default())
}

fn endpoint(choice: &str, mock: &MockModel) -> Endpoint {
    Endpoint::api(choice, Some(&mock.url), |_| Some("sesame".to_owned())).unwrap()
}

fn ask(chat: &Chat) -> Result<Answer, String> {
    let tools =
        [Function { name: "f", description: Some("d"), parameters: json!({"type": "object"}), is_strict: false }];
    let answer = chat.ask(&Prompt { system: "s", user: "u".to_owned(), tools: &tools }, |answer| Ok(answer.clone()));
    answer.map(Result::unwrap).map_err(|error| error.to_string())
}

/// Asks once. The last reply is repeated.
fn exchange(choice: &str, replies: Vec<Reply>) -> (Result<Answer, String>, MockModel) {
    let mock = MockModel::start(move |_, earlier| replies[earlier.min(replies.len() - 1)].clone());
    (ask(&chat_with(endpoint(choice, &mock), None, PATIENT)), mock)
}

#[test]
fn each_api_is_asked_and_read_in_its_own_words() {
    let anthropic = json!({
        "content": [{"type": "text", "text": "t"}, {"type": "tool_use", "name": "f", "input": {"n": 1}}],
        "stop_reason": "tool_use", "usage": {"input_tokens": 4, "cache_read_input_tokens": 5, "output_tokens": 2}});
    let openai = json!({
        "choices": [{"message": {"content": "t", "tool_calls": [{"function": {"name": "f", "arguments": "{\"n\":1}"}}]}}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 2}});
    let parts =
        json!([{"text": "hm", "thought": true}, {"text": "t"}, {"functionCall": {"name": "f", "args": {"n": 1}}}]);
    let gemini = json!({"candidates": [{"content": {"parts": parts}}], "usageMetadata": {"promptTokenCount": 9}});
    for (choice, body, path, key, schema) in [
        ("anthropic:m", anthropic, "/v1/messages", "x-api-key: sesame", "/tools/0/input_schema"),
        ("openai:m", openai, "/v1/chat/completions", "authorization: bearer sesame", "/tools/0/function/parameters"),
        (
            "gemini:m",
            gemini,
            "/v1beta/models/m:generatecontent",
            "x-goog-api-key: sesame",
            "/tools/0/functionDeclarations/0/parametersJsonSchema",
        ),
    ] {
        let (answer, mock) = exchange(choice, vec![reply("200 OK", body)]);
        let calls = vec![Call { tool: "f".to_owned(), arguments: json!({"n": 1}) }];
        assert_eq!(answer, Ok(Answer { text: "t".to_owned(), calls, ending: Ending::Complete, input_tokens: Some(9) }));
        let request = &mock.requests()[0];
        assert!(request.head.starts_with(&format!("post {path} ")) && request.head.contains(key), "{}", request.head);
        assert_eq!(request.body.pointer(schema), Some(&json!({"type": "object"})));
    }
}

#[test]
fn a_refusal_and_a_cut_off_answer_are_told_from_an_answer() {
    for (choice, body, ending) in [
        ("anthropic:m", json!({"content": [], "stop_reason": "refusal"}), Ending::Refused),
        ("anthropic:m", json!({"content": [{"text": "{}"}], "stop_reason": "max_tokens"}), Ending::CutOff),
        ("openai:m", json!({"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}), Ending::Refused),
        ("openai:m", json!({"choices": [{"message": {}, "finish_reason": "content_filter"}]}), Ending::Refused),
        ("openai:m", json!({"choices": [{"message": {"content": "{}"}, "finish_reason": "length"}]}), Ending::CutOff),
        ("gemini:m", json!({"promptFeedback": {"blockReason": "SAFETY"}}), Ending::Refused),
        ("gemini:m", json!({"candidates": [{"finishReason": "RECITATION"}]}), Ending::Refused),
        ("gemini:m", json!({"candidates": [{"finishReason": "MAX_TOKENS"}]}), Ending::CutOff),
    ] {
        let answer = exchange(choice, vec![reply("200 OK", body)]).0.unwrap();
        assert_eq!((answer.ending, answer.object::<Value>().is_ok()), (ending, false));
    }
}

#[test]
fn a_passing_failure_is_tried_again_after_the_wait_that_was_asked_for() {
    let replies = vec![
        reply("429 Too Many\r\nretry-after: 1", json!({"error": {"type": "rate_limit_error"}})),
        reply("529 Overloaded\r\nretry-after: Wed, 21 Oct 2015 07:28:00 GMT", json!({})),
        reply("429 Too Many", json!({"error": {"details": [{"retryDelay": "0.01s"}]}})),
        reply("200 OK\r\nretry-after-ms: 1", json!({"error": {"code": 502, "message": "upstream"}})),
        says("at last"),
    ];
    let start = Instant::now();
    assert_eq!(exchange("openai:m", replies).0.unwrap().text, "at last");
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn a_lasting_failure_names_its_cause_and_never_the_key() {
    let error = |message: &str| json!({"error": {"message": message}});
    for (failure, tries, expected) in [
        (reply("401 No", error("Bad key sesame.")), 1, "401: Bad key [key].\nCheck the key in SCHEMACOMP_LLM_KEY."),
        (reply("400 No", error("Too long.")), 1, "answered 400: Too long."),
        (reply("429 No", json!({"error": {"code": "insufficient_quota", "message": "Pay."}})), 1, "429: Pay."),
        (reply("429 No\r\nretry-after: 3600", error("Daily.")), 1, "It asks to wait for 3600 seconds."),
        (reply("503 No\r\nretry-after: 0", error("Busy.")), 6, "That was the last of 6 tries."),
        (reply("307 Moved\r\nlocation: /elsewhere", error("Moved.")), 1, "answered 307: Moved."),
        (Reply { head: "200 OK", body: "<html>".to_owned() }, 1, "not a model's answer: <html>"),
    ] {
        let (answer, mock) = exchange("openai:m", vec![failure]);
        let message = answer.unwrap_err();
        assert!(message.starts_with(&mock.url) && message.ends_with(expected), "{message}");
        assert_eq!(mock.requests().len(), tries, "{message}");
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let mock = MockModel::start(|_, _| {
        std::thread::sleep(PATIENT);
        says("late")
    });
    let message = ask(&chat_with(endpoint("openai:m", &mock), None, Duration::from_millis(50))).unwrap_err();
    assert!(message.contains("--llm-timeout"), "{message}");
}

fn ask_many(chat: &Chat, count: usize) -> (usize, Result<(), String>) {
    let (numbers, mut usable): (Vec<_>, _) = ((0..count).collect(), 0);
    let job = |number: &usize| chat.ask_for::<Value>(&Prompt { user: number.to_string(), ..Prompt::default() });
    let outcome = chat.each("", &numbers, job, |_, answer| usable += usize::from(answer.is_ok()));
    (usable, outcome.map_err(|error| error.to_string()))
}

#[test]
fn a_run_that_broke_off_resumes_and_pays_for_nothing_twice() {
    let cache = tempfile::tempdir().unwrap();
    let mock = MockModel::start(|_, earlier| if earlier == 3 { reply("400 No", json!({})) } else { says("{}") });
    let run = || chat_with(endpoint("openai:gpt-4o", &mock), Some(cache.path()), PATIENT);
    assert!(matches!(ask_many(&run(), 8), (3, Err(_))));
    let again = run();
    assert_eq!((ask_many(&again, 8), mock.requests().len()), ((8, Ok(())), 9));
    assert_eq!(again.spending().to_string(), "5 calls, 5,000 tokens in and 50 out, $0.01; 3 earlier answers reused");
}

#[test]
fn a_babbling_model_is_not_asked_to_the_end() {
    let mock = MockModel::start(|_, _| says("la la"));
    let (usable, outcome) = ask_many(&chat_with(endpoint("openai:m", &mock), None, PATIENT), 100);
    assert!(outcome.unwrap_err().starts_with("m gives no usable answer"));
    assert_eq!((usable, mock.requests().len()), (0, 12));
}

#[cfg(unix)]
#[test]
fn a_command_reads_the_prompt_and_prints_the_answer() {
    let run = |command: &str, timeout| ask(&chat_with(Endpoint::Command(command.to_owned()), None, timeout));
    let calls = run(r#"grep -q '"name":"f"' && echo 'So: {"tool": "f"}'"#, PATIENT).unwrap().calls;
    assert_eq!(calls, [Call { tool: "f".to_owned(), arguments: json!({}) }]);
    assert!(run("echo 'Log in first.' >&2; exit 3", PATIENT).unwrap_err().ends_with("3: Log in first."));
    assert!(run("exec sleep 60", Duration::from_millis(50)).unwrap_err().contains("--llm-timeout"));
    assert_eq!(run("yes", PATIENT).unwrap().ending, Ending::CutOff);
}
