//! `EXT_meshopt_compression`, and its successor `KHR_meshopt_compression`.

use anyhow::{Result, anyhow};
use meshoptimizer_rs::{Limits, Workspace, codec};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Extension {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The bytes of a buffer view, whose size must have passed our limits.
pub fn unpack(view: &Extension, source: &[u8]) -> Result<Vec<u8>> {
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decode = match view.mode {
        Mode::Attributes => codec::decode_vertex_buffer,
        Mode::Triangles => codec::decode_index_buffer,
        Mode::Indices => codec::decode_index_sequence,
    };
    let unfilter = match view.filter {
        Filter::None => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
        Filter::Octahedral => codec::decode_filter_oct,
        Filter::Quaternion => codec::decode_filter_quat,
        Filter::Exponential => codec::decode_filter_exp,
        Filter::Color => codec::decode_filter_color,
    };
    let damaged = |error| anyhow!("damaged data: {error}");
    let mut bytes = decode(view.count, view.byte_stride, source, workspace).map_err(damaged)?;
    unfilter(&mut bytes, view.count, view.byte_stride, workspace).map_err(damaged)?;
    Ok(bytes)
}
