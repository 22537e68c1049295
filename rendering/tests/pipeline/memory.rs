//! What moves between main memory and the local stores.

use cerium_rendering::*;
use cerium_taskmanager::{Counters, MemoryModel};

use crate::support::*;

fn counted(list: &DrawList, [width, height]: [u32; 2], options: RendererOptions) -> Counters {
    let mut renderer = renderer(1, MemoryModel::Cell, options);
    renderer.draw(list, &mut Frame::new(width, height).unwrap()).unwrap();
    renderer.manager().counters()
}

#[test]
fn an_empty_frame_moves_its_pixels_once_and_an_empty_pack_a_region() {
    let counters =
        counted(&list_of(pixel_camera([512, 64]), []), [512, 64], RendererOptions::default());
    // Only a pack's header goes out, but whoever fetches it cannot know that.
    let regions = 2 * 8;
    assert_eq!(
        (counters.bytes_in, counters.bytes_out),
        (regions * 1024, regions * 64 + 512 * 64 * 4)
    );
}

#[test]
fn a_texture_that_fits_the_tile_cache_is_fetched_once() {
    let (size, sampler) = ([62, 62], Sampler { mipmap: Mipmap::Off, ..Sampler::default() });
    let quad =
        (rectangle([0.0; 2], [128.0; 2], -1.0), textured(size, &Random(1).texels(size), sampler));
    let list = list_of(pixel_camera([128, 128]), [quad]);
    // With its frame the texture is 64 texels wide, and tiles start 7 apart.
    assert_eq!(counted(&list, [128, 128], RendererOptions::default()).cache_misses, 9 * 9);
    assert!(
        counted(&list, [128, 128], RendererOptions { tile_cache: 1, ..RendererOptions::default() })
            .cache_misses
            > 3 * 81
    );
}

#[test]
fn every_look_and_choice_of_outputs_fits_the_local_store() {
    let mut renderer = renderer(1, MemoryModel::Cell, RendererOptions::default());
    let mut list = crate::scenes::medley(1, crate::scenes::PERSPECTIVE, true);
    // Without blending, one pass writes all the outputs.
    let first = *list.objects().next().unwrap();
    list.chunks.clear();
    list.push(first);
    for shading in [Shading::Lambert, Shading::Pbr] {
        for antialiasing in [Antialiasing::Off, Antialiasing::Msaa4, Antialiasing::Ssaa4] {
            for bits in 1..8 {
                let [color, ids, normals] = [1, 2, 4].map(|bit| bits & bit != 0);
                let mut frame =
                    Frame::with_outputs(9, 9, Outputs { color, ids, normals, depth: true })
                        .unwrap();
                list.look = Look { shading, antialiasing, ..Look::default() };
                renderer.draw(&list, &mut frame).unwrap();
                assert!(frame.depth()[80] > 0.0);
            }
        }
    }
}
