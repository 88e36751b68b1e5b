//! An editor that did not reload saves an older artifact, with a person's edits but without the latest turns.

use std::collections::HashSet;

use crate::artifact::Document;
use crate::artifact::format::section::Section;
use crate::engine::concern::{Concern, ConcernId, Entry};
use crate::engine::debate::{Debate, FramingState};

impl Document {
    /// This document's debate, with the turns that `latest` has and that it lacks.
    pub(in crate::artifact) fn caught_up_with(&self, latest: &Document) -> Debate {
        let mut debate = self.debate.clone();
        let ours = &latest.debate;
        let same_debate = debate.date == ours.date && debate.plan.format == ours.plan.format;
        if !same_debate || debate.log.spent.calls >= ours.log.spent.calls {
            return debate;
        }
        let spoken: HashSet<_> = self.debate.speeches.iter().map(|speech| (speech.round, &speech.speaker)).collect();
        let later = ours.speeches.iter().filter(|speech| speech.round > self.debate.progress.rounds);
        debate.speeches.extend(later.filter(|speech| !spoken.contains(&(speech.round, &speech.speaker))).cloned());
        for question in &ours.questions {
            match debate.questions.iter_mut().find(|known| known.number == question.number) {
                Some(known) if known.waits() => known.answer = question.answer.clone(),
                Some(_) => {}
                None => debate.questions.push(question.clone()),
            }
        }
        merge_concerns(&mut debate.ledger.concerns, &ours.ledger.concerns);
        let rewritten = |section: Section| self.hashes.get(section.id()) != latest.hashes.get(section.id());
        if Section::all().any(|section| section.is_conclusion() && rewritten(section)) {
            debate.conclusion = ours.conclusion.clone();
            debate.implementation = ours.implementation.clone();
        }
        if rewritten(Section::FactCheck) {
            debate.claims = ours.claims.clone();
        }
        if debate.progress.framing != FramingState::Confirmed
            || (ours.revision.is_some() && rewritten(Section::Proposal))
        {
            debate.title = ours.title.clone();
            debate.proposal = ours.proposal.clone();
            debate.revision = ours.revision.clone();
        }
        debate.inputs.extend(ours.inputs.iter().skip(self.debate.inputs.len()).cloned());
        debate.ledger.priority = ours.ledger.priority.clone();
        let Debate { subject, plan, progress, verdict, log, .. } = ours.clone();
        Debate { subject, plan, progress, verdict, log, ..debate }
    }
}

fn merge_concerns(theirs: &mut Vec<Concern>, ours: &[Concern]) {
    renumber(theirs, ours);
    for latest in ours {
        let Some(concern) = theirs.iter_mut().find(|concern| concern.id == latest.id) else {
            theirs.push(latest.clone());
            continue;
        };
        let shared = concern.history.iter().zip(&latest.history).take_while(|(a, b)| a == b).count();
        let is_known = |edit: &Entry| {
            let mut since = latest.history[shared..].iter();
            since.any(|entry| entry.by_person() && (entry.act, &entry.reason) == (edit.act, &edit.reason))
        };
        // The person's edits come last, so that they stand.
        let edits = concern.history[shared..].iter().filter(|edit| !is_known(edit));
        concern.history = latest.history.iter().chain(edits).cloned().collect();
    }
}

/// A concern that a person added to the older text got an id that may have been given out since.
fn renumber(theirs: &mut [Concern], ours: &[Concern]) {
    let by_person = |concern: &Concern| concern.history.first().is_some_and(Entry::by_person);
    let mut unmatched: Vec<&Concern> = ours.iter().filter(|concern| by_person(concern)).collect();
    let mut highest = theirs.iter().chain(ours).map(|concern| concern.id.0).max().unwrap_or(0);
    let mut added: Vec<&mut Concern> = theirs.iter_mut().filter(|concern| by_person(concern)).collect();
    let likenesses: [fn(&Concern, &Concern) -> bool; 2] = [|a, b| a.title == b.title, |a, b| a.id == b.id];
    for alike in likenesses {
        added.retain_mut(|concern| {
            let Some(at) = unmatched.iter().position(|known| alike(known, concern)) else { return true };
            concern.id = unmatched.remove(at).id;
            false
        });
    }
    for concern in added {
        highest += 1;
        concern.id = ConcernId(highest);
    }
}
