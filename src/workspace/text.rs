//! Text as people save it: any common encoding and line ending in, and the same back out.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text::edits::with_lf;

const BOM: char = '\u{feff}';

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    /// With LF line endings and no byte-order mark.
    pub text: String,
    pub style: TextStyle,
}

/// A file's text with its byte-order mark and line endings as they are, for changing one part of the file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExactText {
    pub text: String,
    encoding: &'static Encoding,
    /// Whether `text` encodes to the bytes that were read. Shift-JIS, for one, spells some characters in two ways.
    is_reversible: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not a text file")]
pub struct NotText;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("its encoding, {0}, cannot hold the new text exactly")]
pub struct CannotEncode(&'static str);

/// How a file was saved. The default is UTF-8 with LF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextStyle {
    encoding: &'static Encoding,
    has_bom: bool,
    line_ending: &'static str,
}

impl Default for TextStyle {
    fn default() -> Self {
        TextStyle { encoding: UTF_8, has_bom: false, line_ending: "\n" }
    }
}

impl TextStyle {
    /// The bytes of `text`, which has LF line endings. They are UTF-8 if the file's own encoding would lose anything.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut text = text.replace('\n', self.line_ending);
        if self.has_bom {
            text.insert(0, BOM);
        }
        encode(&text, self.encoding).unwrap_or_else(|_| text.into_bytes())
    }
}

impl ExactText {
    pub fn decode(bytes: &[u8]) -> Result<ExactText, NotText> {
        let (text, encoding) = to_text(bytes)?;
        let is_reversible = to_bytes(&text, encoding) == bytes;
        Ok(ExactText { text, encoding, is_reversible })
    }

    /// The name of the file's encoding, if that cannot hold every character.
    pub fn legacy_encoding(&self) -> Option<&'static str> {
        (self.encoding.output_encoding() != UTF_8).then(|| self.encoding.name())
    }

    /// The bytes of `edited`, a changed copy of [`ExactText::text`]. What did not change keeps its bytes.
    pub fn encode(&self, edited: &str) -> Result<Vec<u8>, CannotEncode> {
        if !self.is_reversible {
            return Err(CannotEncode(self.encoding.name()));
        }
        encode(edited, self.encoding)
    }
}

pub fn decode(bytes: &[u8]) -> Result<Decoded, NotText> {
    let (text, encoding) = to_text(bytes)?;
    let first_break = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
    let line_ending = ["\r\n", "\r"].into_iter().find(|ending| first_break.starts_with(ending)).unwrap_or("\n");
    let style = TextStyle { encoding, has_bom: text.starts_with(BOM), line_ending };
    Ok(Decoded { text: with_lf(text.trim_start_matches(BOM)), style })
}

/// Without what pasting brings along: a web page's no-break spaces, which break markup, and a terminal's colours.
pub fn without_paste_marks(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m');
        plain.extend(after_code.map_or(["[", piece], |rest| ["", rest]));
    }
    plain.replace('\u{a0}', " ")
}

fn to_text(bytes: &[u8]) -> Result<(String, &'static Encoding), NotText> {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    if bytes.starts_with(b"%PDF-") || (marked.is_none() && bytes.contains(&0)) {
        return Err(NotText);
    }
    let encoding = marked.unwrap_or_else(|| detect(bytes));
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    Ok((text.filter(|text| !text.contains('\0')).ok_or(NotText)?.into_owned(), encoding))
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector says the same of valid UTF-8, but takes far longer to.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The hint that the text is from a Western country keeps a lone `£` from being read as `Ł`.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// Fails unless the bytes would be read back as the same text.
fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, CannotEncode> {
    let bytes = to_bytes(text, encoding);
    let reads_back = to_text(&bytes).is_ok_and(|(read, _)| read == text);
    if reads_back { Ok(bytes) } else { Err(CannotEncode(encoding.name())) }
}

fn to_bytes(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_style_reads_back_as_the_same_text_and_style() {
        let text = "# Café\n\nIt’s “cheap” – €5.\n";
        for (encoding, has_bom) in
            [(UTF_8, false), (UTF_8, true), (UTF_16LE, true), (UTF_16BE, true), (WINDOWS_1252, false)]
        {
            for line_ending in ["\n", "\r\n", "\r"] {
                let style = TextStyle { encoding, has_bom, line_ending };
                assert_eq!(decode(&style.encode(text)), Ok(Decoded { text: text.into(), style }));
            }
        }
    }

    #[test]
    fn legacy_encodings_are_read_correctly() {
        let western = [
            "The café is naïve.",
            "It costs £5 or €6.",
            "Größe über alles",
            "El niño, mañana",
            "Très à côté",
            "5 °C ± 2",
            "A naïve plan",
        ];
        let samples = western.map(|text| (WINDOWS_1252, text)).into_iter().chain([(SHIFT_JIS, "通知を分離する")]);
        for (encoding, text) in samples {
            assert_eq!(decode(&encoding.encode(text).0).unwrap().text, text);
        }
    }

    #[test]
    fn a_legacy_encoding_gives_way_to_utf8_when_it_must() {
        let style = decode(b"caf\xe9\r\n").unwrap().style;
        assert_eq!(style.encode("un café\n"), b"un caf\xe9\r\n");
        assert_eq!(style.encode("né → 東\n"), "né → 東\r\n".as_bytes());
        assert_eq!(decode(&style.encode("Ã©")).unwrap().text, "Ã©");
    }

    #[test]
    fn an_edit_to_the_exact_text_changes_no_other_byte() {
        for (encoding, mark) in [(UTF_8, "\u{feff}"), (UTF_16LE, "\u{feff}"), (WINDOWS_1252, "")] {
            let file = |word| to_bytes(&format!("{mark}The café\r\nis {word}\nand\rgood"), encoding);
            let exact = ExactText::decode(&file("old")).unwrap();
            assert_eq!(exact.encode(&exact.text.replace("old", "new")), Ok(file("new")));
        }
        assert_eq!(ExactText::decode(b"caf\xe9").unwrap().encode("café →"), Err(CannotEncode("windows-1252")));
    }

    #[test]
    fn binary_files_are_not_text() {
        let files: [&[u8]; 4] = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.7\n", b"one\0two", b"\xff\xfe\0\0a\0\0\0"];
        for bytes in files {
            assert_eq!(decode(bytes), Err(NotText), "{bytes:?}");
        }
    }
}
