//! HTML to compact Markdown whose links can be followed.

use htmd::element_handler::{HandlerResult, Handlers};
use htmd::{Element, HtmlToMarkdown};
use url::Url;

use super::seen;
pub use crate::text::html::STACK_BYTES;
use crate::text::{html, one_line};

const MAX_LINK_BYTES: usize = 500;
const SKIPPED: [&str; 11] =
    ["head", "script", "style", "noscript", "template", "svg", "img", "iframe", "nav", "button", "select"];

/// `None` when the page nests too deeply.
pub fn to_markdown(html: &str, base: &Url) -> Option<String> {
    let base = base.clone();
    let converter = HtmlToMarkdown::builder()
        .skip_tags(SKIPPED.to_vec())
        .add_handler(vec!["a"], move |handlers: &dyn Handlers, element: &Element| link(handlers, element, &base))
        .add_handler(vec!["table", "thead", "tbody", "tfoot", "tr", "th", "td"], table_part)
        .build();
    html::convert(&converter, html)
}

fn link(handlers: &dyn Handlers, element: &Element, base: &Url) -> Option<HandlerResult> {
    let text = handlers.walk_children_content(element.node, element.context);
    let target = element.node.attr("href").filter(|href| !href.starts_with('#') && !element.context.literal);
    let target = target.and_then(|href| seen::parse(base.join(&href).ok()?.as_str()));
    Some(match target {
        Some(url) if !text.trim().is_empty() && url.as_str().len() <= MAX_LINK_BYTES => {
            let space = |present| if present { " " } else { "" };
            let (before, after) = (space(text.starts_with(' ')), space(text.ends_with(' ')));
            format!("{before}[{}]({url}){after}", one_line(&text)).into()
        }
        _ => text.into(),
    })
}

/// A row a line. The converter's own tables pad every cell to the widest, which costs tokens without bound.
fn table_part(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let content = handlers.walk_children_content(element.node, element.context);
    let content = content.trim();
    Some(match element.tag {
        "th" | "td" => format!(" | {content}").into(),
        "tr" => format!("{content} |\n").into(),
        "table" => format!("\n\n{content}\n\n").into(),
        _ => format!("{content}\n").into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(html: &str) -> Option<String> {
        to_markdown(html, &Url::parse("https://a.test/docs/page").unwrap())
    }

    #[test]
    fn keeps_the_content_and_resolves_links() {
        let html = "<title>T</title><nav>Menu</nav><script>x()</script><h1>Limits<a href='#top'></a></h1>\
            <p>See<a href='../faq?a=1&amp;b=2'> the FAQ </a>or <a href='javascript:x()'>this</a>.<img src='i.png'>";
        assert_eq!(convert(html).unwrap(), "# Limits\n\nSee [the FAQ](https://a.test/faq?a=1&b=2) or this.");
    }

    #[test]
    fn tables_are_not_padded() {
        let html = "<table><thead><tr><th>Plan</th> <th>Price</th></tr></thead>\n\
            <tr><td>A long name</td><td>5</td></tr>\n<tr><td>B</td><td>7</td></tr></table>";
        assert_eq!(convert(html).unwrap(), "| Plan | Price |\n| A long name | 5 |\n| B | 7 |");
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert_eq!(convert(&"<span>".repeat(20_000)), None);
    }
}
