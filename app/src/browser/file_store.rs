//! The binding to app/js/file-store.ts, which stores files in IndexedDB. If the browser refuses to store them, they are
//! lost when the tab closes or reloads.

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

/// Loads the files stored under `id`. Empty if there are none, or they cannot be read.
pub async fn load(id: &str) -> Vec<Picked> {
    load_pairs(id).await.map(|pairs| Array::from(&pairs).iter().map(Picked::from_pair).collect()).unwrap_or_default()
}

/// Stores the files under `id`. Returns whether that worked.
pub async fn save(id: &str, files: &[Picked]) -> bool {
    save_pairs(id, files.iter().map(Picked::to_pair).collect()).await.is_ok()
}

pub async fn remove_all_but(ids: Vec<String>) {
    _ = remove_others(ids).await;
}
