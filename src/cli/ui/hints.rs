//! The command line's wording of an error's next step.

use crate::error::{Error, Remedy};

pub fn next_step(error: &Error) -> &str {
    let Some(remedy) = error.remedy else { return &error.hint };
    match remedy {
        Remedy::Resume => {
            "Finished turns are kept. Run the same command to resume. \
             `debate 0` concludes an unfinished debate where it stands."
        }
        Remedy::ListPending => "Run the debate's own command again: it lists what is waiting.",
        Remedy::StartNewDebate => "Start another debate with `debate --new`.",
        Remedy::ContinueOrStartNew => {
            "Use --continue to debate the new text there, or --new for another file. \
             `debate recheck` rules on it in one call."
        }
        Remedy::DropContinue => "Check the path and --format, or leave out --continue to start one.",
        Remedy::ChooseOtherOutput => "Give another --output, or leave out --new to add to it.",
        Remedy::DropFormat => "Leave out --format, or write to another file.",
        Remedy::DropSides => "Start another with --new, or leave out --side.",
        Remedy::FixSides => {
            "Give --side twice for `versus`, or three to eight times for `panel`, each with its own name."
        }
        Remedy::DropSequential => "Add --format versus, or leave out --sequential.",
        Remedy::NameThread => "Name one with --thread NAME.",
        Remedy::ConfirmClearly => "Give just `yes`, just `no`, or `replace:` and then the whole new summary.",
    }
}
