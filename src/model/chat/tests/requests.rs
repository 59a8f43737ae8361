use std::collections::HashMap;

use serde_json::{Value, json};

use crate::model::chat::endpoint::{Api, Endpoint};
use crate::model::chat::exchange::{Prompt, last_object};

fn api(choice: &str, url: Option<&str>) -> Api {
    match Endpoint::api(choice, url, |name| Some(format!("from {name}\n"))).unwrap() {
        Endpoint::Api(api) => api,
        Endpoint::Command(_) => unreachable!(),
    }
}

#[test]
fn a_providers_key_goes_only_to_that_provider() {
    for (choice, url, variable) in [
        ("anthropic:a", "https://api.anthropic.com/v1/messages", "ANTHROPIC_API_KEY"),
        ("openai:a", "https://api.openai.com/v1/chat/completions", "OPENAI_API_KEY"),
        (
            "gemini:a/b",
            "https://generativelanguage.googleapis.com/v1beta/models/a%2Fb:generateContent",
            "GEMINI_API_KEY",
        ),
    ] {
        let hosted = api(choice, None);
        assert_eq!((hosted.url.to_string(), hosted.key), (url.to_owned(), Some(format!("from {variable}"))));
        assert_eq!(api(choice, Some("http://localhost")).key.unwrap(), "from SCHEMACOMP_LLM_KEY");
    }
}

#[test]
fn an_address_may_be_a_host_a_root_or_whole() {
    for base in ["http://localhost:8/", "http://localhost:8/v1/", "http://localhost:8/v1/chat/completions"] {
        assert_eq!(api("openai:qwen3:4b", Some(base)).url, "http://localhost:8/v1/chat/completions");
    }
    let private = api("openai:a", Some("https://me:word@localhost/ai?key=secret"));
    assert_eq!(private.url, "https://me:word@localhost/ai/chat/completions?key=secret");
    assert_eq!(private.place(), "https://localhost/ai/chat/completions");
    assert!(Endpoint::api("openai:a", Some("localhost:8"), |_| None).is_err());
}

#[test]
fn only_openai_itself_gets_the_new_name_of_the_output_limit() {
    let request = |api: Api| api.wire.request(&api.model, api.is_hosted, &Prompt::default());
    let limits = |body: Value| ["max_completion_tokens", "max_tokens"].map(|key| body[key].is_number());
    assert_eq!(limits(request(api("openai:a", None))), [true, false]);
    assert_eq!(limits(request(api("openai:a", Some("http://localhost")))), [false, true]);
}

#[test]
fn an_object_is_found_among_remarks_and_drafts() {
    let read = |text| last_object::<HashMap<String, u8>>(text).map(|object| json!(object));
    assert_eq!(read("Use {n}: {\"n\": 1}? No.\n```json\n{\"n\": 2}\n```\n{\"n\": \"x\"}"), Some(json!({"n": 2})));
    assert_eq!(read("{\"n\": 1"), None);
}
