//! The corners of faces, lines and points.

/// The index of an attribute that a corner lacks.
pub const NONE: u32 = u32::MAX;

/// Indices into the [`Attributes`](super::Attributes). One that is past its list's end means that
/// there is none.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub position: u32,
    pub normal: u32,
    pub uv: u32,
    pub color: u32,
}

impl Corner {
    /// The corner that has the same index in every list.
    pub fn of_vertex(index: u32) -> Self {
        Self { position: index, normal: index, uv: index, color: index }
    }
}

/// A list of corners. In most large files each is just a vertex, and takes four bytes.
#[derive(Default)]
pub struct Corners {
    positions: Vec<u32>,
    /// Each of these stops short where the rest of it would equal the positions.
    normals: Vec<u32>,
    uvs: Vec<u32>,
    colors: Vec<u32>,
}

impl Corners {
    /// One for each of the first `count` vertices.
    pub fn of_vertices(count: usize) -> Self {
        Self { positions: (0..count as u32).collect(), ..Self::default() }
    }

    pub fn positions(&self) -> &Vec<u32> {
        &self.positions
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Whether each has the same index in every list.
    pub fn are_vertices(&self) -> bool {
        self.normals.is_empty() && self.uvs.is_empty() && self.colors.is_empty()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Corner {
        let position = self.positions[at];
        let index = |list: &[u32]| list.get(at).copied().unwrap_or(position);
        let (normal, uv, color) = (index(&self.normals), index(&self.uvs), index(&self.colors));
        Corner { position, normal, uv, color }
    }

    pub fn iter(&self) -> impl Iterator<Item = Corner> {
        (0..self.len()).map(|at| self.get(at))
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, Corner { position, normal, uv, color }: Corner) {
        self.positions[at] = position;
        put(&mut self.normals, at, normal, &self.positions);
        put(&mut self.uvs, at, uv, &self.positions);
        put(&mut self.colors, at, color, &self.positions);
    }

    #[inline]
    pub fn set_normal(&mut self, at: usize, normal: u32) {
        put(&mut self.normals, at, normal, &self.positions);
    }

    #[inline(always)]
    pub fn push(&mut self, corner: Corner) {
        self.positions.push(corner.position);
        self.set(self.len() - 1, corner);
    }

    pub fn truncate(&mut self, length: usize) {
        for list in [&mut self.positions, &mut self.normals, &mut self.uvs, &mut self.colors] {
            list.truncate(length);
        }
    }
}

#[inline(always)]
fn put(list: &mut Vec<u32>, at: usize, index: u32, positions: &[u32]) {
    if let Some(kept) = list.get_mut(at) {
        *kept = index;
    } else if index != positions[at] {
        if list.len() < at {
            list.extend(&positions[list.len()..at]);
        }
        list.push(index);
    }
}

impl Extend<Corner> for Corners {
    #[inline]
    fn extend<I: IntoIterator<Item = Corner>>(&mut self, corners: I) {
        corners.into_iter().for_each(|corner| self.push(corner));
    }
}
