//! `KHR_draco_mesh_compression`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use serde::Deserialize;

use super::accessor::{Accessor, Component};
use super::container::Container;
use super::primitive::Unpacked;
use super::schema::{self, Attributes};
use crate::formats::text::quote;

/// More than any vertex needs.
const MOST_BYTES_A_VERTEX: u64 = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Extension {
    buffer_view: usize,
    /// Draco's own ids, not accessors.
    attributes: Attributes,
}

/// Decodes a primitive whose accessors declare `corner_count` corners.
pub fn unpack<'a>(
    file: &Container,
    primitive: &schema::Primitive,
    extension: &'a Extension,
    corner_count: u32,
) -> Result<Unpacked<'a>> {
    // What was declared has passed our limits, so the stream is held to it; but loosely, since
    // encoders add and drop vertices and faces without saying so.
    let most = u64::from(corner_count);
    let limits = DecodeLimits::default()
        .with_max_faces(most)
        .with_max_points(3 * most)
        .with_max_decoded_bytes(most * MOST_BYTES_A_VERTEX);
    let mut stream = DecoderBuffer::new(file.view(extension.buffer_view)?.0).with_limits(limits);
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut stream, &mut mesh);
    decoded.map_err(|error| anyhow!("damaged data: {error}"))?;
    ensure!(mesh.num_points() as u64 <= 3 * most, "it has more vertices than its faces can use");

    let attribute = |(name, &id): (&'a String, &usize)| {
        let accessor =
            primitive.attributes.get(name).and_then(|&it| file.document.accessors.0.get(it));
        let normalized = accessor.is_some_and(|accessor| accessor.normalized);
        let found = id.try_into().ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let found = found.context("it is not in the data");
        let accessor = found.and_then(|found| by_vertex(found, mesh.num_points(), normalized));
        Ok((name.as_str(), accessor.with_context(|| quote(name))?))
    };
    let is_read = |(name, _): &(&String, _)| *name != "TANGENT" && !name.starts_with('_');
    let attributes = extension.attributes.iter().filter(is_read).map(attribute);
    Ok(Unpacked {
        corners: mesh.faces().as_flattened().iter().map(|point| point.0).collect(),
        attributes: attributes.collect::<Result<_>>()?,
    })
}

/// Draco keeps each value once, and a table of the one that each vertex takes.
fn by_vertex(
    attribute: &PointAttribute,
    count: usize,
    normalized: bool,
) -> Result<Accessor<'static>> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Uint32 | DataType::Int32 => Component::U32,
        DataType::Float32 => Component::F32,
        other => bail!("its numbers are of type {other:?}"),
    };
    let width = attribute.num_components().into();
    ensure!((1..=4).contains(&width), "it has {width} components");
    let (size, stride) = (width * component.size(), attribute.byte_stride() as usize);
    let mut bytes = Vec::with_capacity(count * size);
    for vertex in 0..count as u32 {
        let start = stride.saturating_mul(attribute.mapped_index(PointIndex(vertex)).0 as usize);
        let value = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..size));
        bytes.extend(value.context("a vertex has no value")?);
    }
    Ok(Accessor::packed(bytes, component, width, normalized))
}
