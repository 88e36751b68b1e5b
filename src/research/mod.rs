//! Read-only research tools, and quote look-up.
