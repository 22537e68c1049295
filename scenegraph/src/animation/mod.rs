//! Animations from model files: clips that move nodes, and skins and morph targets that bend
//! meshes.
//!
//! Clips and skins name a library's originals. A *puppet* is one spawning of an animated model: it
//! knows which node is the copy of each original, so any number of copies can be posed apart.

mod bend;
mod clip;
mod deform;

use std::ops::Range;

use cerium_taskmanager::TaskManager;

use crate::error::nearest;
use crate::step::steps_in;
use crate::tree::Slot;
use crate::{Error, Library, NodeId, Result, STEP_SECONDS, SceneGraph, tasks};
use bend::Bent;
use clip::Sample;
pub(crate) use clip::{Channel, Clip, Interpolation, Property};
pub(crate) use deform::{Deformable, Influences, MorphTarget};

/// How an animation is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// To its end, where it stays.
    Once,
    /// Over and over.
    Loop,
}

pub(crate) struct Puppet {
    library: Library,
    /// The index of its first original.
    first: usize,
    /// The copies of that and the following originals. Some may have been removed.
    nodes: Vec<NodeId>,
    remaining: usize,
    /// In the order of their originals.
    bent: Vec<Bent>,
    /// The clips that it was last posed by.
    clips: Range<usize>,
    /// How those are being played.
    playing: Option<Playhead>,
}

impl Puppet {
    fn copy_of(&self, original: usize) -> Option<NodeId> {
        self.nodes.get(original.checked_sub(self.first)?).copied()
    }

    /// What to change for it to stand as `clips` have it at `seconds`. What only the clips before
    /// them moved goes back to rest.
    fn sample(&self, clips: &Range<usize>, seconds: f32) -> Sample {
        let model = self.library.model();
        let channels = |clips: &Range<usize>| {
            let all = model.clips[clips.clone()].iter().flat_map(|clip| &clip.channels);
            all.filter(|channel| self.copy_of(channel.node).is_some())
        };
        let earlier = if self.clips == *clips { 0..0 } else { self.clips.clone() };
        let undone = channels(&earlier).map(|channel| (channel, None));
        let played = channels(clips).map(|channel| (channel, Some(seconds)));
        Sample::new(undone.chain(played).collect(), &model.originals)
    }

    /// Has its clips played on from `seconds`.
    fn play_from(&mut self, playback: Playback, seconds: f32) {
        let clips = &self.library.model().clips[self.clips.clone()];
        let length = clips.iter().map(|clip| steps_in(clip.seconds())).fold(1, u32::max);
        self.playing = Some(Playhead { playback, steps: steps_in(seconds).min(length), length });
    }
}

#[derive(Clone, Copy)]
struct Playhead {
    playback: Playback,
    /// How far it has got.
    steps: u32,
    /// The longest clip's, in steps.
    length: u32,
}

impl Playhead {
    /// Moves on by a step. Returns the time to show, or `None` at the end of a single play.
    fn advance(&mut self) -> Option<f32> {
        if self.playback == Playback::Once && self.steps >= self.length - 1 {
            return None;
        }
        self.steps = self.steps % self.length + 1;
        Some(self.steps as f32 * STEP_SECONDS)
    }
}

/// A puppet's key, some of its clips, and a time in them.
type Moment = (usize, Range<usize>, f32);

impl SceneGraph {
    /// Poses every model that has an animation of this number as that has it at `seconds`, which
    /// may lie before its first key or after its last. Skins and morph targets are posed in tasks.
    ///
    /// A model that is [playing](Self::play) plays on from there.
    pub fn pose(&mut self, manager: &TaskManager, animation: usize, seconds: f32) -> Result<()> {
        let able = self.puppets.iter().filter(|(_, it)| animation < it.library.animations().len());
        let moments: Vec<_> =
            able.map(|(key, _)| (key, animation..animation + 1, seconds)).collect();
        if moments.is_empty() {
            return Err(Error::UnknownAnimation { name: animation.to_string(), near: Vec::new() });
        }
        self.seek(manager, moments)
    }

    /// As [`Self::pose`], with all of each model's animations at once, as files that have one for
    /// each object need. Where two move the same thing, the later wins.
    pub fn pose_all(&mut self, manager: &TaskManager, seconds: f32) -> Result<()> {
        let all =
            |(key, puppet): (usize, &Puppet)| (key, 0..puppet.library.animations().len(), seconds);
        self.seek(manager, self.puppets.iter().map(all).collect())
    }

    /// Plays an animation from its start, as the steps go by, on the spawned model that `node` is a
    /// part of or the root of. An animation without a name goes by its number, such as `"0"`.
    pub fn play(&mut self, node: NodeId, animation: &str, playback: Playback) -> Result<()> {
        let unknown = |near| Error::UnknownAnimation { name: animation.to_owned(), near };
        let key = self.puppet_of(node)?.ok_or_else(|| unknown(Vec::new()))?;
        let puppet = &self.puppets[key];
        let names = || puppet.library.animations().map(|it| it.name);
        let clip = names().position(|name| name == Some(animation));
        let clip = clip.or(animation.parse().ok().filter(|&number| number < names().len()));
        let clip = clip.ok_or_else(|| unknown(nearest(animation, names().flatten())))?;
        let clips = clip..clip + 1;
        self.apply_sample(key, puppet.sample(&clips, 0.0), clips);
        self.puppets[key].play_from(playback, 0.0);
        Ok(())
    }

    /// Stops the animation that was [played](Self::play) on `node`, where it is.
    pub fn stop_playing(&mut self, node: NodeId) -> Result<()> {
        if let Some(key) = self.puppet_of(node)? {
            self.puppets[key].playing = None;
        }
        Ok(())
    }

    /// Whether the animation that was [played](Self::play) on `node` is still going.
    pub fn is_playing(&self, node: NodeId) -> bool {
        matches!(self.puppet_of(node), Ok(Some(key)) if self.puppets[key].playing.is_some())
    }

    pub(crate) fn advance_animations(&mut self, manager: &TaskManager) -> Result<()> {
        let mut moments = Vec::new();
        for (key, puppet) in &mut self.puppets {
            if let Some(playhead) = &mut puppet.playing {
                let seconds = playhead.advance();
                moments.push((key, puppet.clips.clone(), seconds.unwrap_or(f32::MAX)));
                puppet.playing.take_if(|_| seconds.is_none());
            }
        }
        self.pose_puppets(manager, &moments)
    }

    /// Makes a puppet of the copies of a run of originals, if anything can animate them.
    pub(crate) fn add_puppet(&mut self, library: &Library, run: Range<usize>, copies: &[Slot]) {
        let model = library.model();
        let bent: Vec<_> =
            run.clone().filter_map(|at| Bent::new(at, &model.originals[at])).collect();
        if copies.is_empty() || (bent.is_empty() && model.clips.is_empty()) {
            return;
        }
        let key = self.puppets.insert(Puppet {
            library: library.clone(),
            first: run.start,
            nodes: copies.iter().map(|&slot| self.tree.id(slot)).collect(),
            remaining: copies.len(),
            bent,
            clips: 0..0,
            playing: None,
        });
        for &slot in copies {
            self.sources[slot].as_mut().expect("it is a copy").puppet = Some(key as u32);
        }
        // A mesh is stored as it was bound, which need not be how its joints and weights rest.
        self.bend_puppets(None, &[key], 1.0).expect("it makes no tasks");
    }

    /// Notes that one of a puppet's nodes is gone.
    pub(crate) fn leave_puppet(&mut self, key: usize) {
        self.puppets[key].remaining -= 1;
        if self.puppets[key].remaining == 0 {
            self.puppets.remove(key);
        }
    }

    fn puppet_of(&self, node: NodeId) -> Result<Option<usize>> {
        let mut subtree = self.tree.subtree(self.slot(node)?);
        Ok(subtree.find_map(|slot| Some(self.sources[slot].as_ref()?.puppet? as usize)))
    }

    fn seek(&mut self, manager: &TaskManager, moments: Vec<Moment>) -> Result<()> {
        self.pose_puppets(manager, &moments)?;
        for (key, _, seconds) in moments {
            if let Some(Playhead { playback, .. }) = self.puppets[key].playing {
                self.puppets[key].play_from(playback, seconds);
            }
        }
        self.bend(manager, 1.0)
    }

    fn pose_puppets(&mut self, manager: &TaskManager, moments: &[Moment]) -> Result<()> {
        let samples = tasks::map(Some(manager), "Animate", moments, |(key, clips, seconds)| {
            self.puppets[*key].sample(clips, *seconds)
        })?;
        for ((key, clips, _), sample) in moments.iter().zip(samples) {
            self.apply_sample(*key, sample, clips.clone());
        }
        Ok(())
    }

    fn apply_sample(&mut self, key: usize, sample: Sample, clips: Range<usize>) {
        for (original, transform) in sample.transforms {
            if let Some(slot) =
                self.puppets[key].copy_of(original).and_then(|it| self.tree.slot(it))
            {
                self.edit(slot).transform = transform;
            }
        }
        let puppet = &mut self.puppets[key];
        for (original, weights) in sample.weights {
            if let Ok(at) = puppet.bent.binary_search_by_key(&original, |bent| bent.original) {
                puppet.bent[at].weights = weights;
            }
        }
        puppet.clips = clips;
    }
}
