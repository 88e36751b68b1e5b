//! HTML to Markdown.

use htmd::HtmlToMarkdown;
use htmd::node::Node;

use super::one_line;

/// The converter recurses once for each level of nesting.
const MAX_DEPTH: usize = 256;
/// Enough stack for [`MAX_DEPTH`] levels.
pub const STACK_BYTES: usize = 32 << 20;
/// Elements that hold nothing to read.
const SKIPPED: [&str; 7] = ["head", "script", "style", "noscript", "template", "svg", "nav"];

/// The content of an HTML file, under its `<title>` if it has no main heading. `None` if it is nested too deeply.
pub fn document_to_markdown(html: &str) -> Option<String> {
    let work = || convert(&HtmlToMarkdown::builder().skip_tags(SKIPPED.to_vec()).build(), html);
    let markdown = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()?.join().ok()?
    })?;
    let lowercase = html.to_ascii_lowercase();
    let head = lowercase.split("<body").next().unwrap_or_default();
    match (head.find("<title>"), head.find("</title>")) {
        (Some(start), Some(end)) if start < end && !lowercase.contains("<h1") => {
            let title =
                convert(&HtmlToMarkdown::builder().build(), &html[start + "<title>".len()..end].replace('<', "&lt;"))?;
            Some(format!("# {}\n\n{markdown}", one_line(&title)))
        }
        _ => Some(markdown),
    }
}

/// `None` if the HTML is nested too deeply. The calling thread needs a stack of [`STACK_BYTES`].
pub fn convert(converter: &HtmlToMarkdown, html: &str) -> Option<String> {
    let tree = converter.html_to_tree(html).ok()?;
    if is_too_deep(tree.root()) {
        return None;
    }
    converter.convert(&tree).ok()
}

fn is_too_deep(root: Node<'_>) -> bool {
    let mut pending = vec![(root, 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return true;
        }
        pending.extend(node.next_sibling().map(|sibling| (sibling, depth)));
        pending.extend(node.first_child().map(|child| (child, depth + 1)));
    }
    false
}
