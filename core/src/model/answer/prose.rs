//! What the sentences around a block of code say about it. Words only decide which reading comes first.

/// Each of these lists holds whole words or phrases, in lower case.
const REJECTING: &str = "alternative|alternatively|alternatives|tempted|tempting|option 2|option b|option 3|optional|optionally|\
    not recommended|wouldn't|would not|don't do|do not do|don't just|do not just|hack|hacky|naive|workaround|could also|\
    can also|could just|could simply|one could|you could|might think|if you prefer|if you'd rather|if you would rather|\
    if instead|another way|another option|avoid this|rejected|wrong fix|bad fix|considered";
const REJECTING_AFTERWARDS: &str = "but|however|that would|this would|don't|do not|that is wrong|that's wrong|wait|no";
const ENDORSING: &str =
    "fix|fixed|correct|corrected|better|final|actually|updated|complete|full|should|recommended|right";
const SHOWING_OLD_CODE: &str = "was|used to|previously|originally|original|currently|current|old|before the edit|buggy";
const SHOWING_A_USE: &str = "you should now get|you should get|you'll get|you will get|usage";
const ADDING: &str = "add|adding|insert|inserting|put|prepend|append|guard|restore";
const REPLACING: &str = "replace|with|to|by|into|becomes|after|new|fixed|be|use|instead|read|→";

/// The words of a text, in lower case and with a space on both sides of each.
#[derive(Clone, Default)]
pub(super) struct Prose(String);

impl Prose {
    pub fn of(text: &str) -> Self {
        // Code within backticks is no prose.
        let text: String = text.split('`').step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
        let text = text.replace('’', "'").replace("->", "→");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"'→".contains(c)).filter(|word| !word.is_empty());
        Self(words.fold(String::from(" "), |all, word| all + word + " "))
    }

    /// `phrases` are separated by `|`.
    pub fn says(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }

    pub fn starts_with(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.starts_with(&format!(" {phrase} ")))
    }

    pub fn word_count(&self) -> usize {
        self.0.split_whitespace().count()
    }

    /// Whether it introduces lines that are new.
    pub fn adds(&self) -> bool {
        self.says(ADDING) && !self.says("replace|change")
    }

    /// Whether it links a quote to the code that takes its place, as "with" does.
    pub fn replaces(&self) -> bool {
        self.says("replace") || (self.word_count() <= 6 && self.says(REPLACING) && !self.adds())
    }

    /// For the text before a block: 1 if it calls the block the fix, and -2 if it or `sequel` rejects the block.
    pub fn standing(&self, sequel: &Self) -> i32 {
        if self.says(REJECTING) || sequel.starts_with(REJECTING_AFTERWARDS) {
            -2
        } else {
            i32::from(self.says(ENDORSING))
        }
    }

    /// Whether it introduces an example of how the fixed code is called.
    pub fn shows_a_use(&self) -> bool {
        self.says(SHOWING_A_USE)
    }

    pub fn shows_old_code(&self) -> bool {
        self.says(SHOWING_OLD_CODE)
            && ![ENDORSING, ADDING, "replace|change|revert"].iter().any(|words| self.says(words))
    }
}
