//! Reads files that the user drops or picks, and offers downloads and copying to the clipboard.

use std::time::Duration;

use fixpick_core::InputFile;
use fixpick_core::limits::SizeLimit;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

#[wasm_bindgen(js_namespace = fixpick)]
extern "C" {
    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files(source: &JsValue) -> Promise;
}

/// A handle to a file that the user dropped or picked. Its content has not been read yet.
#[derive(Clone)]
pub struct Picked {
    /// The file's name, or its path starting with the folder that was dropped.
    pub path: String,
    pub file: File,
}

impl Picked {
    /// Converts a JavaScript `[path, File]` pair.
    pub fn from_pair(pair: JsValue) -> Self {
        let pair: Array = pair.unchecked_into();
        Self { path: pair.get(0).as_string().unwrap_or_default(), file: pair.get(1).unchecked_into() }
    }

    pub fn to_pair(&self) -> Array {
        Array::of2(&self.path.as_str().into(), &self.file)
    }

    pub fn size(&self) -> u64 {
        self.file.size() as u64
    }

    /// The start of the file, enough to recognize its format. Empty if the file cannot be read.
    pub async fn first_bytes(&self) -> Vec<u8> {
        const ENOUGH: i32 = 2_000;
        let Ok(start) = self.file.slice_with_i32_and_i32(0, ENOUGH) else { return Vec::new() };
        JsFuture::from(start.array_buffer()).await.map(|buffer| Uint8Array::new(&buffer).to_vec()).unwrap_or_default()
    }

    /// Creates an unnamed in-memory file by joining `parts`.
    pub fn from_parts<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Self {
        let parts: Array = parts.map(Uint8Array::from).collect();
        Self { path: String::new(), file: File::new_with_u8_array_sequence(&parts, "").unwrap_throw() }
    }
}

/// Reads all the files. If any is over `limit`, fails before reading anything.
pub async fn read_all(picked: &[Picked], limit: SizeLimit) -> Result<Vec<InputFile>, String> {
    const READ_AT_ONCE: usize = 200;
    for file in picked {
        limit.check(file.size()).map_err(|error| error.within(&file.path).to_string())?;
    }
    let mut files = Vec::new();
    for batch in picked.chunks(READ_AT_ONCE) {
        let reads: Vec<_> = batch.iter().map(|file| JsFuture::from(file.file.array_buffer())).collect();
        for (file, read) in batch.iter().zip(reads) {
            let buffer = read.await.map_err(|_| format!("{}: the file cannot be read. Choose it again.", file.path))?;
            files.push(InputFile { name: file.path.clone(), bytes: Uint8Array::new(&buffer).to_vec() });
        }
    }
    Ok(files)
}

/// Lists the files of a drop's data or a file input, and calls `take` with at least one file or an error. `source` is
/// accessed immediately, because browsers allow that only during the event.
pub fn receive(source: &JsValue, take: impl FnOnce(Result<Vec<Picked>, &'static str>) + 'static) {
    let pairs = JsFuture::from(dropped_files(source));
    leptos::task::spawn_local(async move {
        take(match pairs.await.map(|pairs| Array::from(&pairs).iter().map(Picked::from_pair).collect::<Vec<_>>()) {
            Ok(files) if files.is_empty() => Err("There is no file in that folder."),
            Ok(files) => Ok(files),
            Err(_) => Err("The browser would not let the page read that folder. Use “Choose a folder” instead."),
        });
    });
}

pub fn download(name: &str, bytes: &[u8]) {
    let offer = || {
        let url = Url::create_object_url_with_blob(&Blob::new_with_u8_array_sequence(&Array::of1(
            &Uint8Array::from(bytes),
        ))?)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        set_timeout(move || drop(Url::revoke_object_url(&url)), Duration::from_secs(60));
        Ok::<_, JsValue>(())
    };
    offer().unwrap_throw();
}

/// Copies `text` to the clipboard. Returns whether that worked.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
