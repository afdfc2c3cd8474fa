//! Measures the width of an element, through app/js/widths.ts.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = fixpick)]
extern "C" {
    #[wasm_bindgen(js_name = observeWidth)]
    fn observe_width(element: &web_sys::HtmlElement, tell: JsValue) -> js_sys::Function;
}

/// The element's width in pixels. `None` until it is laid out. While it is hidden, the last width is kept.
pub fn width_of(element: NodeRef<Div>) -> Memo<Option<f64>> {
    let width = RwSignal::new(0.0);
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        let tell = Closure::<dyn Fn(f64)>::new(move |pixels| _ = width.try_set(pixels));
        let end = StoredValue::new_local(observe_width(&element, tell.into_js_value()));
        on_cleanup(move || _ = end.try_with_value(|end| end.call0(&JsValue::NULL)));
    });
    Memo::new(move |last| if width.get() > 0.0 { Some(width.get()) } else { last.copied().flatten() })
}
