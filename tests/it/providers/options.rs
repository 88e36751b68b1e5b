//! Effort, headers and addresses, as they reach each provider; and slips in naming a model.

use serde_json::{Value, json};

use super::strict::StrictVendor;
use super::vendor::{Say, Vendor};
use crate::support::sandbox::{Sandbox, assert_lacks};
use crate::support::server::{Answer, Server};
use crate::support::speakers::Speakers;

const CONFIG: &str = "../home/.config/debate/config.toml";

fn agreeable(vendor: Vendor) -> StrictVendor {
    StrictVendor::start(vendor, usize::MAX, |asked| Say::Text(asked.text(json!({}))))
}

/// The first request of a debate with these arguments.
fn first_request(vendor: Vendor, args: &[&str]) -> Value {
    let mock = agreeable(vendor);
    mock.sandbox().run(&[&["1", "--no-specialists"], args].concat()).exits(0);
    assert_eq!(mock.rejections(), [""; 0], "{args:?}");
    mock.received()[0].json()
}

#[test]
fn effort_reaches_each_provider_in_its_own_words() {
    for (vendor, place, level) in [
        (Vendor::Anthropic, "/output_config/effort", "low"),
        (Vendor::OpenAi, "/reasoning/effort", "low"),
        (Vendor::Gemini, "/generationConfig/thinkingConfig/thinkingLevel", "LOW"),
        (Vendor::DeepSeek, "/reasoning_effort", "low"),
        (Vendor::OpenRouter, "/reasoning/effort", "low"),
        (Vendor::GeminiChat, "/reasoning_effort", "low"),
    ] {
        assert_eq!(first_request(vendor, &["--effort", "low"]).pointer(place), Some(&json!(level)), "{vendor:?}");
        assert_eq!(first_request(vendor, &[]).pointer(place), None, "{vendor:?}");
    }
}

#[test]
fn a_role_can_have_its_own_effort() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write(CONFIG, "effort = 'low'\n");
    sandbox.run(&["1", "--effort", "skeptic=high"]).exits(0);
    for asked in speakers.asked() {
        assert_eq!(asked.body["reasoning_effort"], if asked.turn.starts_with("Skeptic") { "high" } else { "low" });
    }
    sandbox.run(&["1", "--effort", "extreme"]).exits(2).says("low, medium or high");
}

#[test]
fn a_model_that_takes_no_effort_still_debates_and_that_is_said() {
    let speakers = Speakers::start(|asked| match asked.body.get("reasoning_effort") {
        Some(_) => Answer::json(400, &json!({"error": {"message": "Unsupported parameter: reasoning_effort"}})),
        None => asked.plain(),
    });
    Sandbox::new().with(&speakers).run(&["1", "--effort", "high"]).exits(0).on_stderr("takes no effort setting");
}

#[test]
fn an_effort_in_a_models_name_keeps_working_and_keeps_the_price() {
    let sent =
        |name: &str| first_request(Vendor::Anthropic, &["--model", &format!("anthropic:{name}"), "--max-cost", "5"]);
    for name in ["claude-sonnet-5-5-low", "claude-sonnet-5-5-none"] {
        let body = sent(name);
        assert_eq!((&body["model"], &body["output_config"]["effort"]), (&json!("claude-sonnet-5-5"), &json!("low")));
    }
    assert_eq!(sent("claude-haiku-4-5-high")["thinking"], json!({"type": "enabled", "budget_tokens": 24_000}));
}

#[test]
fn headers_come_from_the_users_config_and_never_from_a_workspace() {
    let mock = agreeable(Vendor::Anthropic);
    let sandbox = mock.sandbox().env("ANTHROPIC_WORKSPACE_ID", "wrkspc_1");
    sandbox.write(CONFIG, "[headers.anthropic]\nx-gateway-key = 'open-sesame'\n[headers.openai]\nx-other = 'b'\n");
    assert_lacks(&sandbox.run(&["doctor"]).exits(0).says("x-gateway-key").stdout, "open-sesame");
    let headers = &mock.received()[0].headers;
    assert_eq!((&*headers["x-gateway-key"], &*headers["anthropic-workspace-id"]), ("open-sesame", "wrkspc_1"));
    assert!(!headers.contains_key("x-other"));

    sandbox.write(CONFIG, "[headers.antropic]\nx-team = 'a'\n");
    sandbox.run(&["1"]).exits(2).says("[headers.antropic]");
    sandbox.write("debate.toml", "[headers]\nx-team = 'a'\n");
    sandbox.run(&["1"]).exits(2).says("a workspace cannot set headers");
}

#[test]
fn a_headers_value_is_not_shown_when_a_server_repeats_it() {
    let server =
        Server::start(|request| Answer::json(403, &json!({"error": format!("bad {}", request.headers["x-auth"])})));
    let sandbox = Sandbox::new().env("DEBATE_BASE_URL", &server.url());
    sandbox.write(CONFIG, "[headers]\nx-auth = 'open-sesame'\n");
    sandbox.run(&["1"]).exits(4).says("bad [key]");
}

#[test]
fn a_model_named_without_its_provider_gets_a_suggestion() {
    Sandbox::new().run(&["--model", "sonnet"]).exits(2).says("Did you mean `anthropic:sonnet` or `claude:sonnet`?");
    assert_eq!(first_request(Vendor::Anthropic, &["--model", "anthropic:sonnet"])["model"], "claude-sonnet-5-6");
}

#[test]
fn with_no_model_the_ways_to_get_one_are_listed_in_order() {
    let no_ollama = Server::start(|_| Answer::json(404, &json!({})));
    let said = Sandbox::new().env("OLLAMA_HOST", &no_ollama.url()).run(&["1"]).exits(2).stderr;
    let said = said.split_once("there is no model").unwrap().1;
    let places =
        ["ANTHROPIC_API_KEY", "`claude` or `codex`", "debate install", "Ollama"].map(|way| said.find(way).unwrap());
    assert!(places.is_sorted(), "{said}");
    assert_lacks(said, "scripts/");
}
