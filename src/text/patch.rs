//! A change to a file as a patch that `git apply` accepts.

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 3;

/// Works on bytes, and ends lines only at LF as git does, so that any encoding and line ending survives.
/// `path` starts at the root of the repository.
pub fn unified(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let old_lines: Vec<&[u8]> = old.split_inclusive(|byte| *byte == b'\n').collect();
    let new_lines: Vec<&[u8]> = new.split_inclusive(|byte| *byte == b'\n').collect();
    let mut patch = header(path).into_bytes();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines), CONTEXT_LINES) {
        patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old_lines, &new_lines)) {
            patch.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            patch.extend(change.value());
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

fn header(path: &str) -> String {
    let name = |side: char| {
        if path.contains(['"', '\\', '\t', '\n']) {
            let escaped = path.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t").replace('\n', "\\n");
            format!("\"{side}/{escaped}\"")
        } else {
            format!("{side}/{path}")
        }
    };
    // The tab tells git where a name with a space in it ends.
    let end = if path.contains(' ') { "\t" } else { "" };
    format!("diff --git {0} {1}\n--- {0}{end}\n+++ {1}{end}\n", name('a'), name('b'))
}
