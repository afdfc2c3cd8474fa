//! The binding to app/js/file-store.ts. Where the browser refuses, the files last only as long as the tab.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::files::Picked;

#[wasm_bindgen(js_namespace = ["fixpick", "fileStore"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = load)]
    async fn load_pairs(id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = save)]
    async fn save_pairs(id: &str, pairs: Array) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = removeAllBut)]
    async fn remove_others(ids: Vec<String>) -> Result<(), JsValue>;
}

/// Empty if there are none.
pub async fn load(id: &str) -> Vec<Picked> {
    load_pairs(id).await.map(|pairs| Array::from(&pairs).iter().map(Picked::from_pair).collect()).unwrap_or_default()
}

/// Returns whether it worked.
pub async fn save(id: &str, files: &[Picked]) -> bool {
    save_pairs(id, files.iter().map(Picked::to_pair).collect()).await.is_ok()
}

pub async fn remove_all_but(ids: Vec<String>) {
    _ = remove_others(ids).await;
}
