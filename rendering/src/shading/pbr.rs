//! The `pbr` shading: a short loop over the fragments for each map, for the environment, and for
//! each light.

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use super::{
    Decoding, Fragment, Needs, Rgba, Sources, Varyings, brdf::Points, color::Color, layer::Model,
    radiance::Radiance, sources::FLOAT_FRAGMENTS, surroundings::Surroundings,
};
use crate::{
    Map, Material,
    draw_list::{Finish, MapRecord, SurfaceAlpha},
    environment::AlbedoTable,
    pipeline::TaskResult,
    simd::*,
};

pub(super) struct Pbr<'a> {
    bases: &'a mut [Rgba; FLOAT_FRAGMENTS],
    points: &'a mut [Points; FLOAT_FRAGMENTS],
    /// What was sampled last.
    texels: &'a mut [Rgba; FLOAT_FRAGMENTS],
    albedo_inbox: Inbox<'a, AlbedoTable>,
}

/// Up to [`FLOAT_FRAGMENTS`] fragments of a lit surface.
struct Batch<'b, 'a> {
    sources: &'b mut Sources<'a>,
    finish: Finish,
    fragments: &'b [Fragment],
    varyings: &'b Varyings<'b>,
}

impl<'a> Model<'a> for Pbr<'a> {
    type Color = Radiance;

    fn new(spe: &'a Spe) -> TaskResult<Self> {
        let (bases, points, texels) = (spe.alloc_one()?, spe.alloc_one()?, spe.alloc_one()?);
        Ok(Self { bases, points, texels, albedo_inbox: spe.inbox(1)? })
    }

    fn needs(sources: &mut Sources) -> Needs {
        let finish = sources.finish();
        let reads =
            |second| finish.maps().iter().any(|map| map.exists != 0 && map.second_uvs == second);
        let tangent = (finish.normal_map.exists != 0).then_some(finish.normal_map.second_uvs != 0);
        Needs { uv: reads(0), second_uv: reads(1), tangent, depth: true, ..Needs::default() }
    }

    #[simd]
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        sources: &mut Sources<'a>,
        fragments: &[Fragment],
        varyings: &Varyings,
        colors: &mut [Radiance],
    ) {
        let chunks = fragments.chunks(FLOAT_FRAGMENTS).zip(colors.chunks_mut(FLOAT_FRAGMENTS));
        for (fragments, colors) in chunks {
            sources.base_color(simd, fragments, varyings, self.bases);
            if sources.surface.lit == 0 {
                for (color, base) in colors.iter_mut().zip(&*self.bases) {
                    color.set(each!(i in [0, 1, 2, 3] => base[i].load(simd)), None);
                }
                continue;
            }
            sources.lights.locate(simd, fragments, varyings);
            let batch = &mut Batch { finish: *sources.finish(), sources, fragments, varyings };
            self.describe(simd, batch);
            self.reflect_environment(simd, batch);
            self.reflect_lights(simd, batch);
            self.total(simd, batch, colors);
        }
    }
}

impl<'a> Batch<'_, 'a> {
    /// Samples one of the material's maps, if it has that one. See [`Finish::aligned`].
    #[simd]
    fn sample<S: Simd>(
        &mut self,
        simd: S,
        (record, aligned): (MapRecord, u8),
        map: fn(&Material) -> &Option<Map>,
        out: &mut [Rgba],
    ) -> bool {
        if record.exists == 0 {
            return false;
        }
        let texture = self
            .sources
            .material()
            .field(map)
            .field(|map| &*map.as_ref().expect("its record exists").texture);
        if aligned == 0 {
            for (index, fragment) in self.fragments.iter().enumerate() {
                let at = match record.second_uvs {
                    0 => &self.varyings.of(fragment).coordinates,
                    _ => &self.varyings.detail(fragment).second,
                };
                let footprint = at.footprint.load(simd) * self.finish.per_unit_area;
                self.sources.place(
                    index,
                    &record,
                    each!(i in [0, 1] => at.uv[i].load(simd)),
                    footprint,
                );
            }
        }
        self.sources.sample(
            simd,
            texture,
            Decoding::new(record.srgb),
            aligned != 0,
            self.fragments,
            out,
        );
        true
    }
}

impl<'a> Pbr<'a> {
    /// Finds all that the points hold but their light.
    #[simd]
    fn describe<S: Simd>(&mut self, simd: S, batch: &mut Batch<'_, 'a>) {
        let Batch { finish, fragments, varyings, .. } = *batch;
        let bent = batch.sample(
            simd,
            (finish.normal_map, finish.aligned[0]),
            |it| &it.normal_map,
            self.texels,
        );
        let lights = &batch.sources.lights;
        for (index, (fragment, points)) in fragments.iter().zip(&mut *self.points).enumerate() {
            let mut normal = load_triple(simd, &varyings.of(fragment).normal);
            if bent {
                normal = bend(normal, varyings, fragment, &self.texels[index], finish.tilt);
            }
            store_all(&mut points.normal, normalize(normal));
            let position = load_triple(simd, &lights.positions[index]);
            store_all(&mut points.towards_camera, lights.view.towards_camera(position));
        }

        let (record, one) =
            ((finish.metallic_roughness_map, finish.aligned[1]), f32x16::splat(simd, 1.0));
        let mapped = batch.sample(simd, record, |it| &it.metallic_roughness_map, self.texels);
        for (points, texels) in self.points[..fragments.len()].iter_mut().zip(&*self.texels) {
            let [green, blue] =
                each!(i in [1, 2] => if mapped { texels[i].load(simd) } else { one });
            points.roughness.store(saturate(green * finish.roughness));
            points.metallic.store(saturate(blue * finish.metallic));
        }

        let mapped = finish.packed_occlusion != 0
            || batch.sample(
                simd,
                (finish.occlusion_map, finish.aligned[2]),
                |it| &it.occlusion_map,
                self.texels,
            );
        for (points, texels) in self.points[..fragments.len()].iter_mut().zip(&*self.texels) {
            let red = if mapped { texels[0].load(simd) } else { one };
            points.occlusion.store((red - 1.0).fma(finish.occlusion_strength, 1.0));
        }
    }

    #[simd]
    fn reflect_environment<S: Simd>(&mut self, simd: S, batch: &mut Batch<'_, 'a>) {
        let lighting = batch.sources.lights.lighting;
        let surroundings = Surroundings::of(lighting).expect("PBR shading has an environment");
        let points = &mut self.points[..batch.fragments.len()];
        for (points, place) in points.iter().zip(&mut *batch.sources.places) {
            surroundings.place(points.reflection(simd), points.alpha(simd), place);
        }
        let texture = surroundings.texture();
        batch.sources.sample(simd, texture, Decoding::Linear, false, batch.fragments, self.texels);

        let albedos = self.albedo_inbox.get_one(Ea::new(AlbedoTable::shared()));
        for ((points, base), texels) in points.iter_mut().zip(&*self.bases).zip(&*self.texels) {
            let base = each!(i in [0, 1, 2] => base[i].load(simd));
            let scattered = surroundings.scattered(load_triple(simd, &points.normal));
            let albedo = albedos.at(points.facing(simd), points.roughness.load(simd));
            points.begin(base, [surroundings.mirrored(simd, texels), scattered], albedo);
        }
    }

    #[simd]
    fn reflect_lights<S: Simd>(&mut self, simd: S, batch: &mut Batch) {
        let (lights, mut cursor) = (&mut batch.sources.lights, 0);
        while let Some(light) = lights.next(&mut cursor) {
            lights.cast_shadows(
                simd,
                &light,
                0..batch.fragments.len(),
                batch.fragments,
                batch.varyings,
            );
            for (index, (fragment, points)) in
                batch.fragments.iter().zip(&mut *self.points).enumerate()
            {
                if let Some(arrival) = lights.arrival(&light, index, fragment.mask(simd))
                    && (dot(load_triple(simd, &points.normal), arrival.towards).simd_gt(0.0)
                        & fragment.mask(simd))
                    .any_true()
                {
                    let base = each!(i in [0, 1, 2] => self.bases[index][i].load(simd));
                    points.add(base, light.color, arrival);
                }
            }
        }
    }

    /// Adds what the surface gives off to what it reflects.
    #[simd]
    fn total<S: Simd>(&mut self, simd: S, batch: &mut Batch<'_, 'a>, colors: &mut [Radiance]) {
        let Finish { emissive, emissive_map, glassiness, .. } = batch.finish;
        let mapped = batch.sample(simd, (emissive_map, 0), |it| &it.emissive_map, self.texels);
        let is_glass = glassiness > 0.0 && batch.sources.surface.alpha == SurfaceAlpha::BLEND;
        let exposure = Some(batch.sources.lights.lighting.exposure);
        for (index, (color, points)) in colors.iter_mut().zip(&*self.points).enumerate() {
            let mut glow = splat_triple(simd, emissive);
            if mapped {
                glow = each!(i in [0, 1, 2] => glow[i] * self.texels[index][i].load(simd));
            }
            let mut body = each!(i in [0, 1, 2] => points.diffuse[i].load(simd) + glow[i]);
            let mut shine = load_triple(simd, &points.specular);
            let mut alpha = self.bases[index][3].load(simd);
            if is_glass {
                // Where glass is clear it still mirrors, and hides as much of what is behind it.
                let (own, clear) = (alpha, (1.0 - alpha) * glassiness);
                alpha = clear.fma(points.reflectance.load(simd), own);
                (body, shine) = (times(body, own / alpha), times(shine, (own + clear) / alpha));
            }
            let [r, g, b] = each!(i in [0, 1, 2] => body[i] + shine[i]);
            color.set([r, g, b, alpha], exposure);
        }
    }
}

/// A normal, tilted as a normal map's texels say.
#[cfg_attr(optimized, inline(always))]
fn bend<S: Simd>(
    normal: Triple<S>,
    varyings: &Varyings,
    fragment: &Fragment,
    texels: &Rgba,
    tilt: [[f32; 2]; 2],
) -> Triple<S> {
    let (simd, detail) = (normal[0].simd, varyings.detail(fragment));
    let normal = times(normal, per_length(normal));
    let right = cross(load_triple(simd, &detail.tangent_axis), normal);
    // Texture coordinates that have no area give no tangent, and so no tilt.
    let squared = dot(right, right);
    let shrink = inverse_root(at_least(squared, 1e-12));
    let [x, y, z] = each!(i in [0, 1, 2] => texels[i].load(simd).fma(2.0, -1.0));
    let [x, y] = each!([a, b] in [tilt[0], tilt[1]] => x.fma(a, y * b) * shrink);
    let (y, up) = (y * detail.handedness.load(simd), cross(normal, right));
    let bent = each!(i in [0, 1, 2] => right[i].fma(x, up[i].fma(y, normal[i] * z)));
    let valid = squared.simd_gt(1e-12) & dot(bent, bent).simd_gt(1e-12);
    each!(i in [0, 1, 2] => valid.select(bent[i], normal[i]))
}
