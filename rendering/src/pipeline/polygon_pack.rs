//! What SceneGraph2PolygonPack leaves for the later stages.
//!
//! A PolygonPack is what remains of one cluster after culling: its vertices on screen, and the
//! triangles that may hold a pixel centre. Triangles stay indexed, which halves the traffic to
//! main memory, and carry no attribute: DrawSpan fetches those from the mesh, if they are seen.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::Ea;

use super::{BAND_ROWS, pool::Slot};
use crate::{
    Mesh, PartId, Parts,
    draw_list::SurfaceAlpha,
    mesh::{Cluster, Clusters},
    simd::*,
};

/// Where a triangle's three vertex indices lie in its packed corners, and how many bits they take.
pub(crate) const CORNER_SHIFTS: [u32; 3] = [0, INDEX_BITS, 2 * INDEX_BITS];
pub(crate) const CORNER_BITS: u32 = 3 * INDEX_BITS;
const INDEX_BITS: u32 = Cluster::MAX_VERTICES.ilog2();

/// The header of a PolygonPack. Its lines are x, y and depth of the vertices, then the triangles'
/// packed corners, draw order and packed rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct PolygonPack {
    pub key: SortKey,
    pub first_line: u32,
    pub instance: InstanceId,
    /// Where the cluster's vertices start in its mesh.
    pub first_vertex: u32,
    /// For the pieces of a clipped triangle, that triangle's corners; otherwise zero.
    pub clipped_corners: u32,
    pub rows: Rows,
    pub vertex_lines: u8,
    pub triangle_count: u8,
    /// [`Self::SQUARES`], [`Self::TWO_SIDED`] and [`Self::MIRRORED`].
    pub flags: u16,
}

impl PolygonPack {
    /// Each triangle is the lower left half of a point's square, and stands for all of it.
    pub const SQUARES: u16 = 1;
    pub const TWO_SIDED: u16 = 2;
    pub const MIRRORED: u16 = 4;
    pub const MAX_LINES: usize = 3 * (Cluster::MAX_VERTICES + Cluster::MAX_TRIANGLES) / LANES;

    #[inline]
    pub fn triangle_lines(&self) -> usize {
        usize::from(self.triangle_count).div_ceil(LANES)
    }

    #[inline]
    pub fn lines<'a>(&self, batches: Batches<'a>) -> Ea<'a, [Words]> {
        let first = self.first_line as usize;
        let count = 3 * (usize::from(self.vertex_lines) + self.triangle_lines());
        self.instance.batch(batches).field(|batch| &batch.lines[..]).slice(first..first + count)
    }
}

/// The rows `top..bottom` of the frame.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rows {
    pub top: u16,
    pub bottom: u16,
}

impl Rows {
    pub const NONE: Self = Self { top: u16::MAX, bottom: 0 };

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { top: self.top.min(other.top), bottom: self.bottom.max(other.bottom) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.top < other.bottom) & (other.top < self.bottom)
    }
}

/// The order in which packs become spans, unique within a frame: by alpha mode; then solid packs
/// from near to far, which only saves work, and blended ones from far to near; then by draw order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct SortKey(u64);

impl SortKey {
    #[inline]
    pub fn new(alpha: SurfaceAlpha, distance: f32, order: u32) -> Self {
        let distance = if distance.is_nan() { 0.0 } else { distance };
        let bits = if alpha == SurfaceAlpha::BLEND { -distance } else { distance }.to_bits();
        let ascending = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(alpha.0) << 62 | u64::from(ascending >> 1) << 31 | u64::from(order))
    }

    /// The alpha mode and the distance.
    #[inline]
    pub fn upper_half(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub fn alpha(self) -> SurfaceAlpha {
        SurfaceAlpha((self.0 >> 62) as u32)
    }
}

/// What DrawSpan must know of an object that has PolygonPacks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Instance {
    pub mapping: Mapping<f32>,
    pub part: PartId,
    pub surface: u32,
    pub object_id: u32,
    pub opacity: f32,
    pub alpha: SurfaceAlpha,
    pub set: ClusterSet,
    /// See [`Primitive::corner_mask`](crate::mesh::Primitive::corner_mask).
    pub corner_mask: u32,
    pub padding: [u32; 2],
}

/// What turns a vertex into interpolants, for one object or for one in each lane.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct Mapping<T> {
    /// The coefficients of X, Y and W.
    pub to_screen: [[T; 4]; 3],
    /// The rows of the transform of normals into world space.
    pub to_world: [[T; 3]; 3],
    pub texture_size: [T; 2],
}

#[allow(unsafe_code)]
// SAFETY: every field is an array of `T`, so there is no padding.
unsafe impl<T: Pod> Pod for Mapping<T> {}

/// An [`Instance`]'s batch and its place there, in 30 bits.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct InstanceId(pub u32);

impl InstanceId {
    pub const NONE: Self = Self(u32::MAX);
    pub const PER_BATCH: usize = 1 << 10;

    #[inline]
    pub fn new(batch: usize, index: usize) -> Self {
        Self((batch * Self::PER_BATCH + index) as u32)
    }

    #[inline]
    pub fn address(self, batches: Batches<'_>) -> Ea<'_, Instance> {
        self.batch(batches)
            .field(|batch| &batch.instances[..])
            .at(self.0 as usize % Self::PER_BATCH)
    }

    #[inline]
    fn batch(self, batches: Batches<'_>) -> Ea<'_, Batch> {
        batches.at(self.0 as usize / Self::PER_BATCH).field(Slot::get)
    }
}

/// The output of one SceneGraph2PolygonPack task.
#[derive(Default)]
pub(crate) struct Batch {
    pub summary: Summary,
    /// Packs that write depth.
    pub solid: Vec<PolygonPack>,
    pub blended: Vec<PolygonPack>,
    pub lines: Vec<Words>,
    pub instances: Vec<Instance>,
}

impl Batch {
    /// The bands that its solid triangles touch, roughly.
    pub fn triangle_bands(&self) -> u32 {
        let of_pack = |PolygonPack { rows, triangle_count, .. }: &PolygonPack| {
            let (count, bands) =
                (u32::from(*triangle_count), (rows.bottom - rows.top) / BAND_ROWS as u16);
            count + u32::from(bands) * count.isqrt()
        };
        self.solid.iter().map(of_pack).sum()
    }
}

pub(crate) type Batches<'a> = Ea<'a, [Slot<Batch>]>;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Summary {
    /// The rows that any pack of the batch touches.
    pub rows: Rows,
    /// The triangles that were skipped for being hidden.
    pub hidden_triangles: u32,
    pub padding: [u32; 2],
}

/// Which of a mesh's sets of clusters an object is drawn from.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ClusterSet(u32);

impl ClusterSet {
    pub const SPATIAL: Self = Self(0);
    pub const ORDERED: Self = Self(1);
    pub const EDGES: Self = Self(2);
}

#[inline]
pub(crate) fn clusters_of(parts: Ea<Parts>, part: PartId, set: ClusterSet) -> Ea<Clusters> {
    let mesh: Ea<Mesh> = parts.field(|parts| &parts.meshes[..]).at(part.index()).field(|it| it);
    match set {
        ClusterSet::SPATIAL => mesh.field(Mesh::spatial_clusters),
        ClusterSet::ORDERED => mesh.field(Mesh::ordered_clusters),
        _ => mesh.field(Mesh::edge_clusters),
    }
}

/// One coordinate of the three corners of 16 triangles. `lines` starts with that coordinate.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn corner_values<S: Simd>(lines: &[Words], corners: u32x16<S>) -> [f32x16<S>; 3] {
    let table = lines.first_chunk().expect("a pack's triangles follow its vertices");
    each!(corner in [0, 1, 2] => lookup_64(table, corners >> CORNER_SHIFTS[corner]).bitcast())
}
