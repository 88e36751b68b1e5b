//! Seeded tests on generated code, with quotes that are cut from it and then often altered.

use fastrand::Rng;

use super::find;
use crate::research::quote::{Lookup, Syntax};

const TOKENS: [&str; 44] = [
    "order", "Order", "_ms", "count", "__init__", "é", "丢失", "8080", "3", "*", "**", "_", "#", "//", "-", "--", "+",
    "!", "=", "<", ">", "(", ")", "[", "]", ":", ";", ".", ",", "'", "\"", "’", "—", "\\", "`", "|", " ", " ", " ",
    "  ", "\t", "\n", "\n", "\n    ",
];

fn random_text(rng: &mut Rng, tokens: usize) -> String {
    (0..tokens).map(|_| TOKENS[rng.usize(..TOKENS.len())]).collect()
}

/// A part of `code`, with up to two tokens added or characters removed.
fn random_quote(rng: &mut Rng, code: &str) -> String {
    let characters: Vec<char> = code.chars().collect();
    let start = rng.usize(..characters.len() - 20);
    let mut quote = characters[start..rng.usize(start + 12..=characters.len())].to_vec();
    for _ in 0..rng.usize(..3) {
        let at = rng.usize(..quote.len());
        if rng.bool() {
            quote.remove(at);
        } else {
            quote.splice(at..at, random_text(rng, 1).chars());
        }
    }
    quote.into_iter().collect()
}

fn without_white_space(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn a_quote_that_is_found_in_code_is_in_its_file_white_space_aside() {
    let mut found_count = 0;
    for seed in 0..4_000 {
        let mut rng = Rng::with_seed(seed);
        let code = random_text(&mut rng, 40);
        let quote = random_quote(&mut rng, &code);
        let fenced = format!("~~~~\n{code}\n~~~~\n");
        for (source, syntax) in [(&code, Syntax::Code), (&fenced, Syntax::Prose)] {
            let Lookup::Found { line, text } = find(source, syntax, &quote) else { continue };
            found_count += 1;
            let from_line: String = source.split_inclusive('\n').skip(line as usize - 1).collect();
            let before_text = from_line.split_once(&text).map(|(before, _)| before);
            assert!(before_text.is_some_and(|before| !before.contains('\n')), "seed {seed}: {text:?} is not at {line}");
            // A speaker may put a quote in backticks.
            let quote = without_white_space(quote.trim().trim_matches('`'));
            assert!(without_white_space(&text).contains(&quote), "seed {seed}: {quote:?} was found as {text:?}");
        }
    }
    assert!(found_count > 500, "only {found_count} quotes were found, too few to show anything");
}

#[test]
fn whole_lines_are_found_however_they_are_indented() {
    for seed in 0..2_000 {
        let mut rng = Rng::with_seed(seed);
        let lines = format!("first_line {} last_line", random_text(&mut rng, 20));
        let source = format!("{}\n\n{lines}\n{}", random_text(&mut rng, 10), random_text(&mut rng, 10));
        for syntax in [Syntax::Code, Syntax::Prose] {
            let lookup = find(&source, syntax, &lines.replace('\n', "\n  "));
            assert!(matches!(&lookup, Lookup::Found { text, .. } if *text == lines), "seed {seed}: {lookup:?}");
        }
    }
}
