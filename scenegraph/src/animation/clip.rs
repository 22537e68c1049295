//! Key frames, and the values between them.

use std::sync::Arc;

use cerium_rendering::glam::{Affine3A, Quat, Vec3, Vec4};
use smallvec::SmallVec;

use crate::model::{Original, Pose};

/// One animation of a model file.
pub(crate) struct Clip {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
}

/// How one property of one node changes.
pub(crate) struct Channel {
    /// The index of the node's original.
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds: at least one, all finite, and none before the one before it.
    pub times: Arc<[f32]>,
    /// The keys, one after another: 3 numbers each, 4 for a rotation, or one for each morph target.
    /// A cubic key is three of those: the tangent in, the value, and the tangent out.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    /// A quaternion, as x, y, z, w.
    Rotation,
    Scale,
    /// Of the node's morph targets.
    Weights,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// What clips have changed at one moment, each with its original's index.
#[derive(Default)]
pub(super) struct Sample {
    pub transforms: Vec<(usize, Affine3A)>,
    pub weights: Vec<(usize, Vec<f32>)>,
}

/// A channel, and the seconds to play it at. With none, what it moves goes back to rest.
pub(super) type Cue<'a> = (&'a Channel, Option<f32>);

impl Clip {
    /// The time of its last key.
    pub fn seconds(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

impl Sample {
    /// Of two cues for the same thing, the later wins. Those that go back to rest must come first.
    pub fn new(mut cues: Vec<Cue>, originals: &[Original]) -> Self {
        cues.sort_by_key(|(channel, _)| channel.node);
        let mut sample = Self { transforms: Vec::with_capacity(cues.len()), ..Self::default() };
        for cues in cues.chunk_by(|a, b| a.0.node == b.0.node) {
            let node = cues[0].0.node;
            let (original, mut pose, mut weights) = (&originals[node], None, None);
            for &(channel, seconds) in cues {
                let value = seconds.map(|seconds| channel.at(seconds));
                if channel.property == Property::Weights {
                    let at_rest = || Some(original.content.rig.as_ref()?.weights.clone());
                    weights = value.map(SmallVec::into_vec).or_else(at_rest);
                    continue;
                }
                let pose = pose.get_or_insert_with(|| rest(original));
                match (channel.property, value) {
                    (Property::Translation, Some(to)) => pose.translation = Vec3::from_slice(&to),
                    (Property::Rotation, Some(to)) => pose.rotation = unit_quaternion(&to),
                    (Property::Scale, Some(to)) => pose.scale = Vec3::from_slice(&to),
                    _ => {}
                }
            }
            sample.transforms.extend(pose.map(|Pose { translation, rotation, scale }| {
                (node, Affine3A::from_scale_rotation_translation(scale, rotation, translation))
            }));
            sample.weights.extend(weights.map(|weights| (node, weights)));
        }
        sample
    }
}

impl Channel {
    fn at(&self, seconds: f32) -> SmallVec<[f32; 4]> {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let stride = self.values.len() / self.times.len();
        let width = if is_cubic { stride / 3 } else { stride };
        let field =
            |key: usize, field: usize| &self.values[key * stride + field * width..][..width];
        let value = |key| field(key, usize::from(is_cubic));

        let next = self.times.partition_point(|&time| time <= seconds);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key).into();
        }
        let span = self.times[next] - self.times[key];
        let t = (seconds - self.times[key]) / span;
        let (from, to, s) = (value(key), value(next), 1.0 - t);
        if is_cubic {
            let (leaving, arriving) = (field(key, 2), field(next, 0));
            let hermite = |at: usize| {
                s * s * ((1.0 + 2.0 * t) * from[at] + t * span * leaving[at])
                    + t * t * ((1.0 + 2.0 * s) * to[at] - s * span * arriving[at])
            };
            (0..width).map(hermite).collect()
        } else if self.property == Property::Rotation {
            unit_quaternion(from).slerp(unit_quaternion(to), t).to_array().into()
        } else {
            from.iter().zip(to).map(|(from, to)| s * from + t * to).collect()
        }
    }
}

fn rest(original: &Original) -> Pose {
    original.rest.unwrap_or_else(|| {
        let (scale, rotation, translation) = original.transform.to_scale_rotation_translation();
        Pose { translation, rotation: unit_quaternion(&rotation.to_array()), scale }
    })
}

fn unit_quaternion(numbers: &[f32]) -> Quat {
    Vec4::from_slice(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
