//! Key frames, and the values between them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use cerium_rendering::glam::{Quat, Vec3, Vec4};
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

/// What a clip has changed at one moment, by the originals' indices.
#[derive(Default)]
pub(super) struct Sample {
    pub poses: BTreeMap<usize, Pose>,
    pub weights: BTreeMap<usize, Vec<f32>>,
}

impl Clip {
    /// The time of its last key.
    pub fn seconds(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Samples the channels of the originals in `run`. What only an `earlier` clip moved goes back
    /// to rest.
    pub(super) fn sample(
        &self,
        seconds: f32,
        originals: &[Original],
        run: Range<usize>,
        earlier: Option<&Self>,
    ) -> Sample {
        let mut sample = Sample::default();
        let in_run = |channel: &&Channel| run.contains(&channel.node);
        for &Channel { node, property, .. } in
            earlier.iter().flat_map(|it| &it.channels).filter(in_run)
        {
            match (property, &originals[node].content.rig) {
                (Property::Weights, Some(rig)) => {
                    _ = sample.weights.insert(node, rig.weights.clone())
                }
                (Property::Weights, None) => {}
                _ => _ = sample.poses.insert(node, rest(&originals[node])),
            }
        }
        for channel in self.channels.iter().filter(in_run) {
            let value = channel.at(seconds);
            if channel.property == Property::Weights {
                sample.weights.insert(channel.node, value.into_vec());
                continue;
            }
            let pose =
                sample.poses.entry(channel.node).or_insert_with(|| rest(&originals[channel.node]));
            match channel.property {
                Property::Translation => pose.translation = Vec3::from_slice(&value),
                Property::Scale => pose.scale = Vec3::from_slice(&value),
                _ => pose.rotation = unit_quaternion(&value),
            }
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
