//! Reading main memory in place, for data that is too large to fetch and is read at random.

use bytemuck::Pod;

use crate::{Ea, Spe};

impl Spe {
    /// The data itself under the direct model, where the host's caches do a software cache's work.
    /// Under the cell model there is no such thing, and this returns `None`.
    #[inline]
    pub fn borrow<'a, T: Pod>(&self, data: Ea<'a, [T]>) -> Option<&'a [T]> {
        (!self.is_cell()).then_some(data.0)
    }
}
