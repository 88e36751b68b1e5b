//! Back ends: a request goes in; a reply, tool calls or "pending" comes out.

pub mod call;
