//! The real binary against each provider's wire format, and against the quirks of real servers.

#[cfg(unix)]
mod agents;
mod context;
mod llama_cpp;
mod options;
mod servers;
mod signed;
mod strict;
mod vendor;
