//! glTF's JSON, and the versions and extensions that a file may require.

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::{Asset, Document, Preamble};
use crate::formats::text::{self, quote};

/// Those that a file may require.
const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "webp")]
    "EXT_texture_webp",
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

pub fn document(bytes: &[u8]) -> Result<Document> {
    let json = text::decode(bytes);
    let Preamble { asset: Asset { version, min_version }, mut extensions_required } = parse(&json)?;
    ensure!(version.split('.').next() == Some("2"), "it is glTF {}, not glTF 2", quote(&version));
    let least = min_version.as_deref().unwrap_or("2.0");
    ensure!(least == "2.0", "it needs glTF {}, and only 2.0 is supported", quote(least));
    extensions_required.retain(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()));
    ensure!(
        extensions_required.is_empty(),
        "it requires an unsupported extension: {}",
        quote(&extensions_required.join(", "))
    );
    parse(&json)
}

/// The specification lets an integer be written as `3.0` or `1e2`, and a key be given twice. Few
/// files do, so only those that fail are read again by the slow way that allows both.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    let json = json.trim_end_matches('\0');
    let leniently = || {
        let mut value = serde_json::from_str(json).ok()?;
        make_integers(&mut value);
        serde_json::from_value(value).ok()
    };
    let parsed = serde_json::from_str(json);
    parsed
        .or_else(|error| error.is_data().then(leniently).flatten().ok_or(error))
        .context("not valid glTF")
}

fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&it| f64::from(it as u32) == it) {
                *value = (whole as u32).into();
            }
        }
    }
}
