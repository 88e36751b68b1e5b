//! Text as people save it: any common encoding and line ending in, and the same style back out.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

const BOM: char = '\u{feff}';

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    /// With LF line endings and no byte-order mark.
    pub text: String,
    pub style: TextStyle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not a text file")]
pub struct NotText;

/// How a file was saved. The default is UTF-8 with LF.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TextStyle {
    encoding: Encoding,
    bom: bool,
    line_ending: LineEnding,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum LineEnding {
    #[default]
    Lf,
    CrLf,
    Cr,
}

impl TextStyle {
    /// Falls back to UTF-8 when Windows-1252 cannot hold the text.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut text = match self.line_ending {
            LineEnding::Lf => text.to_owned(),
            LineEnding::CrLf => text.replace('\n', "\r\n"),
            LineEnding::Cr => text.replace('\n', "\r"),
        };
        if self.bom {
            text.insert(0, BOM);
        }
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Encoding::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(&text);
                // Some Windows-1252 bytes also spell UTF-8, and would read back as other text.
                if lossy || decode_eight_bit(&bytes).0 != text { text.into_bytes() } else { bytes.into_owned() }
            }
        }
    }
}

pub fn decode(bytes: &[u8]) -> Result<Decoded, NotText> {
    let (text, encoding) = match bytes {
        [0xff, 0xfe, ..] => decode_utf16(bytes, Encoding::Utf16Le)?,
        [0xfe, 0xff, ..] => decode_utf16(bytes, Encoding::Utf16Be)?,
        [b'%', b'P', b'D', b'F', b'-', ..] => return Err(NotText),
        _ if bytes.contains(&0) => decode_utf16(bytes, likely_byte_order(bytes)?)?,
        _ => decode_eight_bit(bytes),
    };
    if looks_binary(&text) {
        return Err(NotText);
    }
    let style = TextStyle { encoding, bom: text.starts_with(BOM), line_ending: commonest_line_ending(&text) };
    Ok(Decoded { text: with_lf(text.trim_start_matches(BOM)), style })
}

/// The text with every line ending as LF.
pub fn with_lf(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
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

fn decode_eight_bit(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return (text.into(), Encoding::Utf8);
    }
    let stray = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    let sound = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii()).count();
    if sound < stray {
        return (WINDOWS_1252.decode_without_bom_handling(bytes).0, Encoding::Windows1252);
    }
    // UTF-8 into which an older editor put a few bytes of its own.
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    (text.into(), Encoding::Utf8)
}

fn decode_utf16(bytes: &[u8], order: Encoding) -> Result<(Cow<'_, str>, Encoding), NotText> {
    let decoder = if order == Encoding::Utf16Le { UTF_16LE } else { UTF_16BE };
    let text = decoder.decode_without_bom_handling_and_without_replacement(bytes).ok_or(NotText)?;
    Ok((text, order))
}

/// Text in any script has some ASCII (spaces, line ends, markup), whose zero bytes show the order.
fn likely_byte_order(bytes: &[u8]) -> Result<Encoding, NotText> {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let little = bytes.chunks_exact(2).filter(|unit| is_text(unit[0]) && unit[1] == 0).count();
    let big = bytes.chunks_exact(2).filter(|unit| unit[0] == 0 && is_text(unit[1])).count();
    if little.max(big) < 2.max(bytes.len() / 40) {
        return Err(NotText);
    }
    Ok(if little >= big { Encoding::Utf16Le } else { Encoding::Utf16Be })
}

/// A few control bytes occur in real documents, and escapes in logs.
fn looks_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| matches!(byte, 1..=8 | 14..=26 | 28..=31)).count();
    text.contains('\0') || controls > 8.max(text.len() / 32)
}

fn commonest_line_ending(text: &str) -> LineEnding {
    if !text.contains('\r') {
        return LineEnding::Lf;
    }
    let crlf = text.matches("\r\n").count();
    let lf = text.matches('\n').count() - crlf;
    let cr = text.matches('\r').count() - crlf;
    if lf >= crlf.max(cr) {
        LineEnding::Lf
    } else if crlf >= cr {
        LineEnding::CrLf
    } else {
        LineEnding::Cr
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_style_reads_back_as_the_same_text_and_style() {
        let text = "# Café\n\nIt’s “cheap” – €5.\n";
        for encoding in [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be, Encoding::Windows1252] {
            for line_ending in [LineEnding::Lf, LineEnding::CrLf, LineEnding::Cr] {
                for bom in [false, encoding != Encoding::Windows1252] {
                    let style = TextStyle { encoding, bom, line_ending };
                    assert_eq!(decode(&style.encode(text)), Ok(Decoded { text: text.into(), style }));
                }
            }
        }
    }

    #[test]
    fn windows_1252_gives_way_to_utf8_when_it_must() {
        let style = decode(b"caf\xe9\r\n").unwrap().style;
        assert_eq!(style.encode("né\n"), b"n\xe9\r\n");
        assert_eq!(style.encode("né → 東\n"), "né → 東\r\n".as_bytes());
        assert_eq!(decode(&style.encode("Ã©")).unwrap().text, "Ã©");
    }

    #[test]
    fn a_stray_byte_does_not_garble_the_rest() {
        assert_eq!(decode(&["東京 ".as_bytes(), b"caf\xe9"].concat()).unwrap().text, "東京 café");
    }

    #[test]
    fn utf16_without_a_mark_is_found_in_any_script() {
        let text = "# 一つの提案\n\n通知を分離する。\n";
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(decode(&bytes).unwrap().text, text);
    }

    #[test]
    fn binary_files_are_not_text() {
        let files: [&[u8]; 5] =
            [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.7\n", b"one\0two three!", b"\xff\xfe\0\0a\0\0\0", &[1; 64]];
        for bytes in files {
            assert_eq!(decode(bytes), Err(NotText), "{bytes:?}");
        }
    }
}
