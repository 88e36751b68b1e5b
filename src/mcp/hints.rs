//! An error's next step, in terms of the tools and their arguments.

use crate::error::{Error, Remedy};

pub fn next_step(error: &Error) -> &str {
    let Some(remedy) = error.remedy else { return &error.hint };
    match remedy {
        Remedy::Resume => "Finished turns are kept. Repeat the call.",
        Remedy::ListPending => "Call debate_round: it lists what is waiting.",
        Remedy::StartNewDebate => "Call debate_open with `new`: true.",
        Remedy::ContinueOrStartNew => {
            "Ask the user. Then call debate_open with `continue`: true to debate the new text in that file, \
             or with `new`: true for another file."
        }
        Remedy::DropContinue => "Check `output` and `format`, or leave out `continue` to start a debate.",
        Remedy::ChooseOtherOutput => "Give another `output`, or leave out `new` to add to that file.",
        Remedy::DropFormat => "Leave out `format`, or give another `output`.",
        Remedy::DropSides => "Set `new`: true, or leave out `sides`.",
        Remedy::FixSides => "Give two `sides` for versus, or three to eight for panel, each with its own name.",
        Remedy::DropSequential => "Set `format` to versus, or leave out `sequential`.",
        Remedy::NameThread => "Ask the user which one, and give it as `thread`.",
        Remedy::ConfirmClearly => {
            "Give as `text` just yes, just no, or `replace:` and then the user's whole new summary."
        }
    }
}
