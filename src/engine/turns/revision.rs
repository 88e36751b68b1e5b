//! `debate apply`: the proponent designs a revision of the proposal, as edits to its own files.

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::{Purpose, TurnRules};
use crate::engine::concern::ConcernId;
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply, Reply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::edits::{self, Replacement};
use crate::text::line::{joined, printable};
use crate::text::prose::fenced;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionTurn {
    pub files: Vec<SourceFile>,
    /// The concerns to fix, the most pressing first.
    pub concerns: Vec<ConcernId>,
}

/// One of the files that make up the proposal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// From the workspace root.
    pub path: String,
    /// Exactly as the file holds it, but with LF line endings and no byte order mark.
    pub text: String,
    /// Set for an encoding that cannot hold every character, such as windows-1252.
    pub encoding: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub file: String,
    pub old: String,
    pub new: String,
    /// The concerns that it helps to fix.
    pub concerns: Vec<ConcernId>,
}

#[derive(Deserialize)]
struct Record {
    edits: Vec<Edit>,
}

impl RevisionTurn {
    /// The edits of a reply, once each is known to apply.
    pub fn edits(&self, reply: &Reply) -> Result<Vec<Edit>, BadReply> {
        let Record { edits } = reply.record()?;
        for file in &self.files {
            let (places, own): (Vec<usize>, Vec<Replacement<'_>>) = edits
                .iter()
                .enumerate()
                .filter(|(_, edit)| edit.file == file.path)
                .map(|(place, edit)| (place, edit.replacement()))
                .unzip();
            for (place, replacement) in places.iter().zip(&own) {
                if let Some(fault) = file.unwritable(replacement) {
                    return Err(BadReply(format!(
                        "`record.edits[{place}].new` cannot be written to {}: {fault}",
                        file.path
                    )));
                }
            }
            edits::apply(&file.text, &own).map_err(|misfit| {
                BadReply(format!(
                    "`record.edits[{}].old` {} in {}. {}",
                    places[misfit.index],
                    misfit.fault,
                    file.path,
                    misfit.fault.remedy()
                ))
            })?;
        }
        if edits.iter().all(|edit| edit.old == edit.new) {
            return Err(BadReply(
                "`record.edits` changes nothing. If no design saves the aim, make the document say so".into(),
            ));
        }
        Ok(edits)
    }
}

impl SourceFile {
    /// Why the new text cannot go into this file, if it cannot.
    fn unwritable(&self, Replacement { old, new }: &Replacement<'_>) -> Option<String> {
        let encoding = self.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
        new.chars().filter(|c| *c != '\r' && !old.contains(*c)).find_map(|c| {
            let character = c.to_string();
            // The author agrees to a diff, so it must show everything that would be written.
            if printable(&character).is_empty() {
                return Some(format!("it holds the invisible character {}", c.escape_unicode()));
            }
            let encoding = encoding.filter(|encoding| encoding.encode(&character).2)?;
            Some(format!("its encoding, {}, cannot hold `{c}`. Use plain ASCII in its place", encoding.name()))
        })
    }
}

impl Edit {
    pub fn replacement(&self) -> Replacement<'_> {
        Replacement { old: &self.old, new: &self.new }
    }
}

impl TurnRules for RevisionTurn {
    fn role(&self) -> Role {
        Role::Proponent
    }

    fn purpose(&self) -> Purpose {
        Purpose::OneOff
    }

    fn instructions(&self, debate: &Debate, _: &Turn) -> String {
        let mut text = format!("{}\n\nFix these concerns: {}.", template!("revision"), joined(&self.concerns));
        let left: Vec<_> =
            debate.ledger.standing().map(|concern| concern.id).filter(|id| !self.concerns.contains(id)).collect();
        if !left.is_empty() {
            text.push_str(&format!(" The author wants these left alone: {}.", joined(left)));
        }
        for file in &self.files {
            text.push_str(&format!("\n\n## The file {}\n\n{}", file.path, fenced(&file.text)));
        }
        text
    }

    fn fields(&self, _: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let edit = Field::object([
            ("file", Field::one_of(self.files.iter().map(|file| &file.path))),
            ("old", Field::VERBATIM),
            ("new", Field::VERBATIM),
            ("concerns", Field::list(Field::one_of(&self.concerns))),
        ]);
        vec![("edits", Field::filled_list(edit))]
    }

    fn apply(&self, _: &mut Debate, _: &Turn, _: &CheckedReply) -> Result<Effect, BadReply> {
        // The edits change the author's files, once the author agrees. The recheck that follows updates the ledger.
        Ok(Effect::default())
    }

    fn check(&self, reply: &Reply) -> Result<(), BadReply> {
        self.edits(reply).map(drop)
    }

    fn sees_conclusion(&self) -> bool {
        true
    }
}
