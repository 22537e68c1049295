//! Which objects a pass draws, and how it treats them.

use crate::{
    Object, Space,
    draw_list::{Part, SurfaceAlpha},
    mesh::Primitive,
    pipeline::polygon_pack::ClusterSet,
};

/// How a pass draws one object.
#[derive(Clone, Copy)]
pub(super) struct Treatment {
    pub alpha: SurfaceAlpha,
    pub two_sided: bool,
    pub set: ClusterSet,
    /// What that set holds.
    pub primitive: Primitive,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    /// All that is seen.
    Everything,
    /// What has a depth. A blended surface counts wherever its alpha is at least a half.
    Solids,
    /// Those solids that cast shadows, from either side.
    Casters,
}

impl Subject {
    /// Nothing, if the object is left out.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn treatment(
        self,
        object: &Object,
        part: &Part,
        wireframe: bool,
    ) -> Option<Treatment> {
        let (alpha, two_sided) = self.alpha_and_back(object, part)?;
        let (set, primitive) = match part.primitive() {
            Primitive::Triangle if wireframe && part.space() == Space::World => {
                (ClusterSet::EDGES, Primitive::Line)
            }
            primitive if alpha == SurfaceAlpha::BLEND => (ClusterSet::ORDERED, primitive),
            primitive => (ClusterSet::SPATIAL, primitive),
        };
        Some(Treatment {
            alpha,
            two_sided: two_sided || primitive != Primitive::Triangle,
            set,
            primitive,
        })
    }

    /// What an object's alpha means and whether its back is drawn; or nothing, if it is left out.
    #[cfg_attr(optimized, inline(always))]
    fn alpha_and_back(self, object: &Object, part: &Part) -> Option<(SurfaceAlpha, bool)> {
        let two_sided = part.two_sided != 0;
        let (wanted, two_sided) = match self {
            Self::Everything => {
                let alpha = if object.opacity < 1.0 { SurfaceAlpha::BLEND } else { part.alpha };
                return (object.opacity > 0.0).then_some((alpha, two_sided));
            }
            Self::Solids => (part.solid, two_sided),
            Self::Casters => (part.casts_shadows, true),
        };
        let alpha = if part.alpha == SurfaceAlpha::BLEND { SurfaceAlpha::MASK } else { part.alpha };
        (wanted != 0 && object.opacity >= 0.5).then_some((alpha, two_sided))
    }
}
