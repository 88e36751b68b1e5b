//! Speed and memory, beside symposium-protocol and ripgrep. `benches/run` installs those and starts this.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout, reason = "a benchmark reports, or panics")]

mod beside_peer;
mod measure;
mod mock;
mod scaling;

#[allow(dead_code, reason = "the benchmark uses a part of the tests' support")]
#[path = "../../tests/it/support"]
mod support {
    pub mod sandbox;
    pub mod server;
    pub mod speakers;
}

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("debate", beside_peer::debate),
        ("start", beside_peer::start_up),
        ("grep", scaling::grep),
        ("check", scaling::check),
        ("agents", scaling::agents),
        ("rounds", scaling::rounds),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in
        parts.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        part();
    }
}
