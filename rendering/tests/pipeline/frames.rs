//! Sizes, strides and pixel formats, and frames in flight.

use cerium_rendering::*;
use cerium_taskmanager::MemoryModel;

use crate::{scenes::*, support::*};

#[test]
fn the_smallest_and_the_longest_frames_are_drawn_to_their_last_pixel() {
    for size @ [width, height] in [[1, 1], [2, 9], [257, 7], [16384, 9], [3, 16384]] {
        let all_but_the_first_column =
            rectangle([1.0, -1.0], size.map(|side| side as f32 + 1.0), -1.0);
        let frame =
            draw(&list_of(pixel_camera(size), [(all_but_the_first_column, flat([1.0; 4]))]), size);
        assert_eq!(frame.ids().len(), (width * height) as usize);
        for (index, (&id, color)) in frame.ids().iter().zip(colors(&frame)).enumerate() {
            let covered = !index.is_multiple_of(width as usize);
            assert_eq!((id, color[0]), if covered { (1, 255) } else { (0, 0) }, "{size:?}");
        }
    }
}

#[test]
fn a_lent_buffer_gets_every_format_at_any_stride_and_nothing_else() {
    let mut list = medley(1, PERSPECTIVE, false);
    // Looking up leaves some regions empty.
    list.camera.pose = glam::Affine3A::from_rotation_x(0.7);
    let size = [301, 43];
    let expected = draw(&list, size);
    let encode = |format, [r, g, b, a]: [u8; 4]| match format {
        PixelFormat::Rgba8 => vec![r, g, b, a],
        PixelFormat::Bgra8 => vec![b, g, r, a],
        PixelFormat::Rgb8 => vec![r, g, b],
        PixelFormat::Bgr8 => vec![b, g, r],
        PixelFormat::Rgb565 => (u16::from(r / 8) * 2048 + u16::from(g / 4) * 32 + u16::from(b / 8))
            .to_le_bytes()
            .into(),
        other => unimplemented!("{other:?}"),
    };
    use PixelFormat::*;
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        for (format, padding) in
            [(Rgba8, 0), (Rgba8, 76), (Bgra8, 5), (Rgb8, 0), (Bgr8, 2), (Rgb565, 31)]
        {
            let mut wanted = vec![0xaa];
            for row in colors(&expected).chunks(301) {
                wanted.extend(
                    row.iter().flat_map(|&color| encode(format, color)).chain(vec![0xaa; padding]),
                );
            }
            let mut buffer = vec![0xaa; wanted.len()];
            let (stride, end) = (301 * format.bytes_per_pixel() + padding, wanted.len() - padding);
            let mut frame = Frame::lent(&mut buffer[1..end], size, stride, format).unwrap();
            renderer(2, memory, RendererOptions::default()).draw(&list, &mut frame).unwrap();
            let tolerance = if format == Rgb565 { 7 } else { 0 };
            let read = frame.straight_pixels();
            assert_eq!(read.len(), expected.pixels().len());
            assert!(read.iter().zip(expected.pixels()).all(|(a, b)| a.abs_diff(*b) <= tolerance));
            assert!(buffer == wanted, "{format:?} under {memory}");
        }
    }
}

#[test]
fn straight_pixels_have_alpha_taken_out() {
    let mut pixels = [[9, 8, 7, 255], [0; 4], [51, 17, 0, 51], [1, 2, 3, 255]];
    let frame = Frame::lent(pixels.as_flattened_mut(), [3, 1], 12, PixelFormat::Rgba8).unwrap();
    assert_eq!(*frame.straight_pixels(), [9, 8, 7, 255, 0, 0, 0, 0, 255, 85, 0, 51]);
    assert!(Frame::with_outputs(3, 1, Outputs::default()).unwrap().straight_pixels().is_empty());
}

#[test]
fn overlapping_frames_come_back_whole_and_in_order() {
    let lists: Vec<_> = (0..8).map(|seed| medley(seed, PERSPECTIVE, false)).collect();
    let mut renderer = renderer(3, MemoryModel::Direct, RendererOptions::default());
    // Tiny frames are not shared between workers, so more of them are kept in flight.
    for (size, left_in_flight) in [([120, 90], 1), ([64, 64], 5)] {
        let expected: Vec<_> = lists.iter().map(|list| hash(&draw(list, size))).collect();
        let new_frame = || Frame::with_outputs(size[0], size[1], ALL_OUTPUTS).unwrap();
        let (mut spare, mut found) = (None, Vec::new());
        for list in &lists {
            spare = renderer.submit(list.clone(), spare.unwrap_or_else(new_frame)).unwrap();
            found.extend(spare.as_ref().map(hash));
        }
        assert_eq!(found.len() + left_in_flight, lists.len());
        found.extend(renderer.finish().unwrap().iter().map(hash));
        assert_eq!(found, expected);
        assert!(renderer.finish().unwrap().is_empty());
    }
}

#[test]
fn lists_reach_a_shared_frame_in_order() {
    let heavy = medley(0, PERSPECTIVE, false);
    let mut renderer = renderer(3, MemoryModel::Direct, RendererOptions::default());
    // A light frame after a heavy one would overtake it, if its regions did not wait.
    let (mut shared, empty) =
        (Frame::with_outputs(120, 90, ALL_OUTPUTS).unwrap(), list_of(heavy.camera, []));
    for _ in 0..10 {
        let both = [heavy.clone(), empty.clone()];
        renderer
            .stream(&mut shared, |stream| both.into_iter().try_for_each(|list| stream.submit(list)))
            .unwrap();
        assert!(colors(&shared).iter().all(|&color| color == empty.look.background));
    }
}

#[test]
fn bad_arguments_are_errors_that_say_why() {
    fn says<T>(result: Result<T>, cause: &str) {
        let message = result.err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    says(Frame::new(0, 5), "0x5");
    says(Frame::new(5, 16385), "1 to 16384");
    says(Frame::lent(&mut [0; 99], [4, 2], 15, PixelFormat::Rgba8), "stride of 15");
    says(Frame::lent(&mut [0; 35], [4, 2], 20, PixelFormat::Rgba8), "35 bytes for 36");
    says(Frame::lent(&mut [0; 35], [4, 3], usize::MAX, PixelFormat::Rgba8), "35 bytes");
    says(Texture::new(2, 2, &[0; 15], Encoding::Srgb, Sampler::default()), "15 bytes for 2x2");
    says(Texture::new(0, 2, &[], Encoding::Srgb, Sampler::default()), "0x2");
    let square = || rectangle([0.0; 2], [1.0; 2], 0.0);
    says(Mesh::new(Geometry { triangles: vec![[0, 1, 4]], ..square() }), "index 4");
    says(Mesh::new(Geometry { normals: Some(Vec::new()), ..square() }), "0 normals for 4");
    let draw = |list| plain_renderer().draw(&list, &mut Frame::new(1, 1).unwrap());
    says(draw(list_of(wide_camera(0.0, 1.0), [])), "near distance");
    says(draw(list_of(wide_camera(2.0, f32::NAN), [])), "far plane");
    says(draw(list_of(Camera { pose: glam::Affine3A::ZERO, projection: PERSPECTIVE }, [])), "pose");
    let mut orphaned = list_of(wide_camera(1.0, 2.0), [(square(), Material::default())]);
    orphaned.parts = Default::default();
    says(draw(orphaned), "not in the list's table");
}

#[test]
fn frames_of_different_looks_may_follow_each_other() {
    let lists = [Antialiasing::Msaa4, Antialiasing::Off, Antialiasing::Ssaa16, Antialiasing::Off]
        .map(|antialiasing| {
            let list = crate::scenes::medley(1, crate::scenes::PERSPECTIVE, false);
            DrawList { look: Look { antialiasing, shadows: true, ..list.look.clone() }, ..list }
        });
    let expected = lists.each_ref().map(|list| draw(list, [130, 200]));
    let options = RendererOptions { even_pace: true, ..RendererOptions::default() };
    let mut renderer = renderer(3, cerium_taskmanager::MemoryModel::Direct, options);

    let mut shared = Frame::new(130, 200).unwrap();
    renderer
        .stream(&mut shared, |stream| lists.iter().try_for_each(|list| stream.submit(list.clone())))
        .unwrap();
    assert!(shared.pixels() == expected[3].pixels());

    let submit = |list| renderer.submit(list, Frame::new(130, 200).unwrap()).unwrap();
    let mut frames: Vec<_> = lists.into_iter().filter_map(submit).collect();
    frames.extend(renderer.finish().unwrap());
    assert!(frames.iter().map(Frame::pixels).eq(expected.iter().map(Frame::pixels)));
}

#[test]
fn frames_too_wide_for_one_stripe_may_share_a_target() {
    let size = [8200, 40];
    let list = DrawList {
        look: Look { antialiasing: Antialiasing::Msaa4, ..Look::default() },
        ..crate::scenes::medley(1, crate::scenes::PERSPECTIVE, false)
    };
    let mut frame = Frame::new(size[0], size[1]).unwrap();
    let mut renderer =
        renderer(4, cerium_taskmanager::MemoryModel::Direct, RendererOptions::default());
    renderer
        .stream(&mut frame, |stream| (0..4).try_for_each(|_| stream.submit(list.clone())))
        .unwrap();
    assert!(frame.pixels() == draw(&list, size).pixels());
}
