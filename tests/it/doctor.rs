//! `debate doctor`.

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_lacks};
use crate::support::server::{Answer, Server};
use crate::support::speakers::{Speakers, streamed};

#[test]
fn each_model_gets_one_call_of_the_real_shape() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write("debate.toml", "rounds = 3\n");
    let ran = sandbox.run(&["doctor", "--model", "judge=compatible:other"]).exits(0);
    ran.says("rounds = 3 (").says("debate.toml").says("architect").says("web_search").says("compatible:other answered");
    assert_eq!(speakers.asked().len(), 2);
    assert!(speakers.asked().iter().all(|asked| asked.body["stream"] == true && asked.body["tools"].is_array()));
}

#[test]
fn what_is_wrong_comes_with_how_to_fix_it() {
    let refusing = Server::start(|_| Answer::json(401, &json!({"error": {"message": "Wrong key: open-sesame-123"}})));
    let sandbox = Sandbox::new().env("DEBATE_BASE_URL", &refusing.url()).env("OPENAI_API_KEY", "open-sesame-123");
    let ran = sandbox.run(&["doctor", "--model", "openai"]).exits(1).says("Wrong key").says("OPENAI_API_KEY");
    assert_lacks(&ran.stdout, "open-sesame");
    Sandbox::new().with(&Speakers::start(|_| streamed("Hello!"))).run(&["doctor"]).exits(1).says("could not be used");
    sandbox.write("debate.toml", "model = \"openai\"\n");
    assert_eq!(sandbox.run(&["doctor", "--json"]).exits(1).json()["findings"][0]["topic"], "Settings");
}

#[test]
fn a_config_file_is_named_only_if_there_is_one() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["doctor"]).exits(0).says("You have no config file");
    sandbox.write("../home/.config/debate/config.toml", "rounds = 3\n");
    sandbox.run(&["doctor"]).exits(0).says("Your config file is");
}
