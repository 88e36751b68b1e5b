use comrak::nodes::NodeValue;
use comrak::{Arena, Options, parse_document};
use fastrand::Rng;

use super::line::Line;
use super::prose::Prose;

/// The characters that a reader sees on GitHub.
pub fn rendered(markdown: &str) -> String {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.autolink = true;
    options.extension.tasklist = true;
    options.extension.footnotes = true;
    options.extension.math_dollars = true;
    let arena = Arena::new();
    let mut text = String::new();
    for node in parse_document(&arena, markdown, &options).descendants() {
        match &node.data().value {
            NodeValue::Text(piece) => text.extend(piece.split('\u{200b}')),
            NodeValue::Code(code) => text.push_str(&format!("`{}`", code.literal)),
            NodeValue::Paragraph | NodeValue::TableCell => text.push(' '),
            _ => {}
        }
    }
    text.trim().to_owned()
}

#[rustfmt::skip]
const TECHNICAL_WORDS: &[&str] = &[
    "cp src/*.c lib/*.h", "a[i](x)", r"^\d+\.\d+$", "src/**/*.rs", "**/test/**", "*args, **kwargs", "2**8", "*ptr", "*test*",
    "_private_", "__init__.py", "![a](b)", "[0][1]", "[^a-z]", "[x]: y", r"C:\dir\*.txt", r"\\host\share", r"\n", "Vec<T>",
    "<b>", "<!--", "&amp;", "&#42;", "a&&b", "~/a", "~~b~~", "$HOME", "$1", "#1", "C#", "a|b", "x > y", "@Override",
    "https://e.test/_a_/__b__.html", "www.e.test/*a*", "<https://e.test>", "`a_*b*`", "naïve", "日本語",
];

/// One paragraph of technical words and random punctuation.
pub fn plain_prose(rng: &mut Rng) -> String {
    const CHARACTERS: &[u8] = br#"ab1*_[]()\<>&#~$|!.:;-+=@/^{}"'"#;
    let word = |rng: &mut Rng| {
        if rng.bool() {
            return TECHNICAL_WORDS[rng.usize(..TECHNICAL_WORDS.len())].to_owned();
        }
        let word: String =
            (0..rng.usize(1..7)).map(|_| char::from(CHARACTERS[rng.usize(..CHARACTERS.len())])).collect();
        // A word that ends in two stars can close a phrase in bold, which is markup and not plain prose.
        word.replace("**", "**x")
    };
    let words: Vec<String> = (0..rng.usize(1..10)).map(|_| word(rng)).collect();
    format!("Use {} here", words.join(" "))
}

#[test]
fn every_character_of_plain_prose_survives_rendering() {
    for seed in 0..3_000 {
        let text = plain_prose(&mut Rng::with_seed(seed));
        assert_eq!(rendered(Prose::new(&text).as_str()), text, "seed {seed}");
        assert_eq!(rendered(&Line::new(&text).markdown()), text, "seed {seed}");
    }
}

#[test]
fn technical_words_survive_at_the_start_of_a_paragraph_item_or_cell() {
    for word in TECHNICAL_WORDS.iter().chain(&["# of retries"]) {
        for text in [word.to_string(), format!("* {word}"), format!("1. {word}"), format!("> {word}")] {
            assert_eq!(rendered(Prose::new(&text).as_str()), *word, "{text}");
        }
        let table = Prose::new(&format!("| a |\n|---|\n| {word} |"));
        assert!(rendered(table.as_str()).contains(word), "{}", table.as_str());
    }
}

#[test]
fn a_pipe_in_a_table_cell_is_kept() {
    let table = "| a | b |\n| --- | --- |\n| `x \\| y` | z |";
    assert_eq!(Prose::new(table).as_str(), table);
}

#[test]
fn bold_and_headings_become_plain_words() {
    assert_eq!(
        Prose::new("## Risks\n\n**The `a_b` cache**: it is **full**.").as_str(),
        "Risks\n\nThe `a_b` cache: it is full."
    );
}
