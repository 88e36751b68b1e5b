//! The user's files: confined access, threads, briefs, agent files and settings.
