use super::super::fixture::Fixture;
use super::*;

fn lookup<'a>(variables: &'a [(&str, &str)]) -> impl Fn(&str) -> Option<OsString> + 'a {
    |name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into())
}

fn load(flags: Layer, variables: &[(&str, &str)], shared: &str, own: &str) -> Result<Settings> {
    let fixture = Fixture::with(&[("debate.toml", shared), ("../home/config.toml", own)]);
    Settings::load_with(flags, &fixture.workspace(), &fixture.user_dirs(), lookup(variables))
}

fn origins(settings: Result<Settings>) -> Vec<String> {
    settings.unwrap().origins().iter().map(|(key, value, origin)| format!("{key}: {value} ({origin})")).collect()
}

#[test]
fn each_setting_comes_from_the_strongest_layer_that_has_it() {
    let settings = load(
        Layer { rounds: Some(Rounds::Auto), ..Layer::default() },
        &[("DEBATE_ROUNDS", "5"), ("DEBATE_FORMAT", "Red_Team"), ("DEBATE_WEB", "")],
        "\u{feff}rounds = 4\r\nformat = 'panel'\r\nspecialists = []\r\n",
        "specialists = ['architect']\nweb = false\nbase_url = 'http://me:pw@localhost:1/v1?key=k'",
    );
    let expected = [
        "rounds: auto (command line)",
        "format: red-team (DEBATE_FORMAT)",
        "specialists: none (debate.toml)",
        "base_url: http://localhost:1/v1 (~/config.toml)",
        "web: false (~/config.toml)",
    ];
    assert_eq!(origins(settings), expected);
}

#[test]
fn a_workspace_can_only_lower_limits() {
    let settings =
        load(Layer::default(), &[], "max_cost = 9\nmax_tokens = 10", "max_cost = 1.5\nmax_tokens = 20").unwrap();
    assert_eq!((settings.max_cost, settings.max_tokens), (Some(1.5), Some(10)));
    for key in KEYS.iter().filter(|key| !WORKSPACE_KEYS.contains(key)) {
        let error = load(Layer::default(), &[], &format!("\n{key} = 'x'"), "").unwrap_err();
        assert_eq!(error.message, format!("debate.toml:2: a workspace cannot set {key}"));
    }
}

#[test]
fn mistakes_are_named_with_file_and_line() {
    let message = |own: &str| load(Layer::default(), &[], "", &format!("# mine\n{own}\n")).unwrap_err().message;
    assert_eq!(message("round = 2"), "~/config.toml:2: unknown setting \"round\"");
    let mistakes = [
        "rounds = 0",
        "max_cost = nan",
        "max_tokens = -1",
        "format = versus",
        "web = []",
        "base_url = 'x'",
        "[debate]",
        "role_models.critic = 'x'",
        "effort = 'max'",
        "headers = 'x: y'",
        "headers.'two words' = 'x'",
        "headers.openai.x-team = \"a\\nb\"",
    ];
    for mistake in mistakes {
        assert!(message(mistake).starts_with("~/config.toml:2: "), "{mistake}");
    }
    let error = load(Layer::default(), &[("DEBATE_FAIL_ON", "all")], "", "").unwrap_err();
    assert_eq!(error.hint, "Use one of blocker, major, never.");
}

#[test]
fn a_model_for_all_roles_overrides_weaker_role_models() {
    let own = "model = 'anthropic'\n[role_models]\nskeptic = 'openai'\njudge = 'gemini'";
    let settings = load(Layer::default(), &[("DEBATE_MODEL", "judge=codex")], "", own);
    let expected = [
        "model: anthropic (~/config.toml)",
        "role_models: judge=codex (DEBATE_MODEL)",
        "role_models: skeptic=openai (~/config.toml)",
    ];
    assert_eq!(origins(settings), expected);

    let mut flags = Layer::default();
    flags.add_model("ollama:a=b:8b, Verifier=local").unwrap();
    assert!(flags.add_model("skeptic=").is_err());
    let expected = ["model: ollama:a=b:8b (command line)", "role_models: verifier=local (command line)"];
    assert_eq!(origins(load(flags, &[], "", own)), expected);
}

#[test]
fn effort_is_set_for_all_roles_or_for_one() {
    let own = "effort = 'low'\n[role_efforts]\nskeptic = 'High'";
    let settings = load(Layer::default(), &[("DEBATE_EFFORT", "judge=medium")], "", own);
    let expected = [
        "effort: low (~/config.toml)",
        "role_efforts: judge=medium (DEBATE_EFFORT)",
        "role_efforts: skeptic=high (~/config.toml)",
    ];
    assert_eq!(origins(settings), expected);
    assert_eq!(origins(load(Layer::default(), &[], "effort = 'medium'", own)), ["effort: medium (debate.toml)"]);
}

#[test]
fn headers_go_to_their_provider_and_their_values_are_never_shown() {
    let own = "[headers]\nx-team = 'search'\n[headers.openai]\nX-Gateway-Key = 'secret-value'";
    let settings = load(Layer::default(), &[], "", own).unwrap();
    let headers = settings.headers.clone().unwrap();
    assert_eq!((headers.for_provider("openai").len(), headers.for_provider("gemini").len()), (2, 1));
    assert!(!format!("{settings:?}").contains("secret-value"));
    assert_eq!(origins(Ok(settings)), ["headers: x-team, x-gateway-key for openai (~/config.toml)"]);
}

#[test]
fn folders_follow_the_platform_then_xdg_then_our_variables() {
    let on = |system, variables| UserDirs::on(system, "/h".into(), lookup(variables));
    assert_eq!(on("linux", &[("XDG_STATE_HOME", "relative")]).state, Path::new("/h/.local/state/debate"));
    assert_eq!(on("macos", &[]).data, Path::new("/h/Library/Application Support/debate"));
    assert_eq!(on("windows", &[("APPDATA", "/r")]).config_file, Path::new("/r/debate/config.toml"));
    assert_eq!(on("macos", &[("XDG_DATA_HOME", "/x")]).data, Path::new("/x/debate"));
    assert!(on("linux", &[("XDG_DATA_HOME", "/x"), ("DEBATE_DATA_DIR", "/mine")]).data.ends_with("mine"));
}
