//! Interprets the sentences around a code block by keyword. The result mainly decides which reading of an answer comes
//! first.

/// Each of these lists holds whole words or phrases in lower case, separated by `|`.
const REJECTING: &str = "alternative|alternatively|alternatives|tempted|tempting|option 2|option b|option 3|optional|optionally|\
    not recommended|wouldn't|would not|don't do|do not do|don't just|do not just|hack|hacky|naive|workaround|could also|\
    can also|could just|could simply|one could|you could|might think|if you prefer|if you'd rather|if you would rather|\
    if instead|another way|another option|avoid this|rejected|wrong fix|bad fix|considered";
const REJECTING_AFTERWARDS: &str = "but|however|that would|this would|don't|do not|that is wrong|that's wrong|wait|no";
const ENDORSING: &str =
    "fix|fixed|correct|corrected|better|final|actually|updated|complete|full|should|recommended|right";
const SHOWING_OLD_CODE: &str = "was|used to|previously|originally|original|currently|current|old|before the edit|buggy";
const ASKING_FOR_CHANGE: &str = "replace|change|update|use|becomes|modify|edit|instead|make|adjust|switch|wrap|move|remove|\
    pass|set|call|also|then|same|after|new|in|inside|like this|as follows";
const ADDING: &str = "add|adding|insert|inserting|put|prepend|append|guard|restore";
const REPLACING: &str = "replace|with|to|by|into|becomes|after|new|fixed|be|use|instead|read|→";

/// The words of a text, in lower case and with a space on both sides of each.
#[derive(Clone, Default)]
pub(super) struct Prose(String);

impl Prose {
    pub fn of(text: &str) -> Self {
        // Skip the code within backticks.
        let text: String = text.split('`').step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
        let text = text.replace('’', "'").replace("->", "→");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"'→".contains(c)).filter(|word| !word.is_empty());
        Self(words.fold(String::from(" "), |all, word| all + word + " "))
    }

    /// Whether the text contains one of `phrases`, which are separated by `|`.
    pub fn says(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }

    pub fn starts_with(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.starts_with(&format!(" {phrase} ")))
    }

    pub fn word_count(&self) -> usize {
        self.0.split_whitespace().count()
    }

    /// Whether the text is a sentence that only describes the code below it, as it does before an example.
    pub fn only_describes(&self) -> bool {
        self.word_count() > 3 && ![ASKING_FOR_CHANGE, ADDING, ENDORSING].iter().any(|words| self.says(words))
    }

    /// Whether the text introduces lines to insert.
    pub fn adds(&self) -> bool {
        self.says(ADDING) && !self.says("replace|change")
    }

    /// Whether the text links quoted code to its replacement, as "with" does in "replace A with B".
    pub fn replaces(&self) -> bool {
        self.says("replace") || (self.word_count() <= 6 && self.says(REPLACING) && !self.adds())
    }

    /// Rates the block that follows this text: -2 if the text or `sequel` (the text after the block) rejects it, 1 if
    /// the text calls it the fix, and otherwise 0.
    pub fn prose_rating(&self, sequel: &Self) -> i32 {
        if self.says(REJECTING) || sequel.starts_with(REJECTING_AFTERWARDS) {
            -2
        } else {
            i32::from(self.says(ENDORSING))
        }
    }

    pub fn shows_old_code(&self) -> bool {
        self.says(SHOWING_OLD_CODE)
            && ![ENDORSING, ADDING, "replace|change|revert"].iter().any(|words| self.says(words))
    }
}
