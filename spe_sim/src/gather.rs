//! Fetching scattered elements of one array with a single DMA list.

use bytemuck::Pod;

use crate::{Direction, Ea, Spe, rules};

impl Spe {
    /// Gets `from[index]` into each place, and waits once for all of them.
    #[inline(always)]
    #[track_caller]
    pub fn gather<'a, T: Pod>(
        &self,
        from: Ea<'_, [T]>,
        elements: impl IntoIterator<Item = (&'a mut T, usize)>,
    ) {
        if !self.is_cell() {
            return elements.into_iter().for_each(|(place, index)| *place = from.0[index]);
        }
        let mut count = 0;
        for (place, index) in elements {
            *place = from.0[index];
            self.check_is_local(bytemuck::bytes_of(place));
            rules::check(bytemuck::bytes_of(place), bytemuck::bytes_of(&from.0[index]));
            count += 1;
        }
        rules::check_list(count, size_of::<T>());
        if count > 0 {
            self.stall_for(Direction::Get, count, count * size_of::<T>());
        }
    }
}
