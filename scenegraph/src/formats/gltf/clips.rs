//! glTF's animations.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::{DVec3, Vec3};

use super::accessor::Accessor;
use super::container::Container;
use super::nodes::Tree;
use super::recenter::Shifts;
use super::schema::{self, AnimationSampler, Path};
use super::warnings::{Omission, Omissions};
use crate::animation::{Channel, Clip, Interpolation, Property};
use crate::formats::limits;

/// Every animation, with the channels that move this scene.
pub fn read(
    file: &Container,
    tree: &Tree,
    shifts: &Shifts,
    omissions: &mut Omissions,
) -> Result<Vec<Clip>> {
    let document = &file.document;
    let samplers = document.animations.0.iter().flat_map(|animation| &animation.samplers.0);
    let mut accessors: Vec<usize> = samplers.flat_map(|it| [it.input, it.output]).collect();
    accessors.sort_unstable();
    accessors.dedup();
    let accessors = accessors.into_iter().filter_map(|index| document.accessors.0.get(index));
    limits::KEYS.check(accessors.map(|accessor| accessor.count.into()))?;

    let target_count =
        |mesh: &schema::Mesh| mesh.primitives.iter().map(|it| it.targets.len()).max().unwrap_or(0);
    let mut reader = Reader {
        file,
        tree,
        shifts,
        omissions,
        shifted_keys: 0,
        target_counts: document.meshes.0.iter().map(target_count).collect(),
        times: HashMap::new(),
        values: HashMap::new(),
    };
    let clip = |index| document.animations.read(index, |animation| reader.clip(animation));
    (0..document.animations.0.len()).map(clip).collect()
}

/// Reads each accessor once, however many channels share it.
struct Reader<'a> {
    file: &'a Container<'a>,
    tree: &'a Tree<'a>,
    shifts: &'a Shifts,
    omissions: &'a mut Omissions,
    /// How many keys have been copied in order to shift them.
    shifted_keys: u64,
    /// How many morph targets each mesh has.
    target_counts: Vec<usize>,
    times: HashMap<usize, Arc<[f32]>>,
    values: HashMap<usize, Arc<[f32]>>,
}

impl Reader<'_> {
    fn clip(&mut self, animation: &schema::Animation) -> Result<Clip> {
        let mut channels = Vec::new();
        for (at, source) in animation.channels.iter().enumerate() {
            let Some((node, property, width)) =
                self.target(&source.target).with_context(|| format!("channel {at}"))?
            else {
                continue;
            };
            let channel = |sampler| self.channel(sampler, node, property, width);
            channels.push(animation.samplers.read(source.sampler, channel)?);
        }
        Ok(Clip { name: animation.name.clone(), channels })
    }

    /// The place of the node that is moved, what is moved, and how many numbers that takes.
    fn target(&mut self, target: &schema::Target) -> Result<Option<(usize, Property, usize)>> {
        let Some(node) = target.node.filter(|_| target.path != Path::Foreign) else {
            self.omissions.add(Omission::ForeignTarget);
            return Ok(None);
        };
        let Some(place) = self.tree.place(node)? else { return Ok(None) };
        let (property, width) = match target.path {
            Path::Translation => (Property::Translation, 3),
            Path::Rotation => (Property::Rotation, 4),
            Path::Scale => (Property::Scale, 3),
            Path::Weights | Path::Foreign => {
                let count =
                    self.tree.nodes[place].mesh.and_then(|mesh| self.target_counts.get(mesh));
                (Property::Weights, count.copied().unwrap_or(0))
            }
        };
        Ok((width > 0).then_some((place, property, width)))
    }

    fn channel(
        &mut self,
        sampler: &AnimationSampler,
        node: usize,
        property: Property,
        width: usize,
    ) -> Result<Channel> {
        let times = self.times(sampler.input).context("input")?;
        let mut values = self.values(sampler.output, property).context("output")?;
        let (interpolation, parts) = match sampler.interpolation {
            schema::Interpolation::Step => (Interpolation::Step, 1),
            schema::Interpolation::Linear => (Interpolation::Linear, 1),
            schema::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let (found, needed) = (values.len(), times.len() * parts * width);
        ensure!(found == needed, "its output has {found} numbers, and its keys need {needed}");
        // A translation is in its parent's coordinates, whose origin may have moved.
        let shift = self.shifts.of_node(self.tree.visits[node].parent);
        if property == Property::Translation && shift != DVec3::ZERO {
            self.shifted_keys += (times.len() * parts) as u64;
            limits::KEYS.check([self.shifted_keys])?;
            // A cubic key's tangents, on either side of its value, stay as they are.
            let keys = Arc::make_mut(&mut values).as_chunks_mut().0.iter_mut();
            for key in keys.skip(parts / 2).step_by(parts) {
                *key = (Vec3::from(*key).as_dvec3() - shift).as_vec3().into();
            }
        }
        Ok(Channel { node, property, interpolation, times, values })
    }

    fn times(&mut self, index: usize) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&index) {
            return Ok(Arc::clone(times));
        }
        let times = flat::<1>(&Accessor::open(self.file, index, &["SCALAR"])?)?;
        ensure!(!times.is_empty(), "it has no keys");
        ensure!(times.is_sorted(), "its times go backwards");
        Ok(Arc::clone(self.times.entry(index).or_insert(times)))
    }

    fn values(&mut self, index: usize, property: Property) -> Result<Arc<[f32]>> {
        if let Some(values) = self.values.get(&index) {
            return Ok(Arc::clone(values));
        }
        let open = |kind| Accessor::open(self.file, index, &[kind]);
        let values = match property {
            Property::Translation | Property::Scale => flat::<3>(&open("VEC3")?),
            Property::Rotation => flat::<4>(&open("VEC4")?),
            Property::Weights => flat::<1>(&open("SCALAR")?),
        }?;
        Ok(Arc::clone(self.values.entry(index).or_insert(values)))
    }
}

fn flat<const N: usize>(accessor: &Accessor) -> Result<Arc<[f32]>> {
    let numbers = accessor.all::<N>().into_flattened();
    ensure!(numbers.iter().all(|number| number.is_finite()), "a number is not finite");
    Ok(numbers.into())
}
