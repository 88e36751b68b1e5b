//! A debate as Markdown, and back.
