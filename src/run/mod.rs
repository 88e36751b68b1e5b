//! The driver: gets turns from the engine, runs them and saves the result.
