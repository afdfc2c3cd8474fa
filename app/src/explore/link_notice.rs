//! A banner for a bug opened from a shared link. It says that the link's settings apply, and offers the user's own.

use fixpick_core::session::NamedBug;
use leptos::prelude::*;

use crate::state::State;

#[component]
pub fn LinkNotice() -> impl IntoView {
    let store = State::get().store;
    let text = Memo::new(move |_| {
        let senders = store.bug.read().link.as_ref()?.used_own_history;
        let difference = match (senders, store.settings.read().uses(&store.history.get())) {
            (true, true) => {
                " The sender’s own history is not in the link, and yours counts here, so they may see another ranking."
            }
            (true, false) => " The sender’s own history is not in the link, so they may see another ranking.",
            (false, true) => " Your own history counts here too, so the sender may see another ranking.",
            (false, false) => "",
        };
        Some(format!("This bug came from a shared link, and uses the settings of the link.{difference}"))
    });
    let detach = move |_| {
        let detach = |bug: &mut NamedBug| {
            bug.link = None;
            Ok(())
        };
        store.act(|session| session.change_bug("This bug now has your own settings.", detach));
    };
    move || {
        text.get().map(|text| {
            view! {
                <p class="banner link">
                    <span class="grow">{text}</span>
                    <button on:click=detach>"Use my settings"</button>
                </p>
            }
        })
    }
}
