pub mod sandbox;
pub mod server;
pub mod speakers;
pub mod wire;
