//! Short hashes, for names and fingerprints.

use sha2::{Digest, Sha256};

/// The first `digits` hex digits of the SHA-256.
pub fn short_hash(bytes: &[u8], digits: usize) -> String {
    Sha256::digest(bytes).iter().take(digits / 2).map(|byte| format!("{byte:02x}")).collect()
}
