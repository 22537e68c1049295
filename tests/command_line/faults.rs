//! Bad options, bad files, and a machine that lets the command down.

use std::process::Stdio;

use crate::sandbox::{Sandbox, outcome};

#[test]
fn a_bad_file_or_option_gets_one_line_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.xml", "<OBJECT-3D/>");
    sandbox.write("hostile.gltf", r#"{"asset": {"version": "1\n\u001b[2J"}}"#);
    sandbox.write("a.png", "precious");
    let files = sandbox.files();
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, cause) in [
        ("render missing.glb -o a.png", "missing.glb: "),
        ("render a.png -o b.png", "a.png: unknown format"),
        ("render empty.xml -o a.png", "empty.xml: nothing to draw"),
        ("render hostile.gltf -o a.png", "hostile.gltf: it is glTF"),
        ("render \u{1b}[2J\n.glb -o a.png", r"\u{1b}[2J\n.glb: "),
        ("render universe.xml -o a.png --camera 0", "universe.xml: it has no cameras"),
        ("render square.gltf -o a.png --camera 3", "its cameras are 0, 1, 2"),
        ("render", "FILE"),
        ("render square.gltf -o a.tga", "a.tga: the name must end in .png"),
        ("render square.gltf -o a.png/b.png", "cannot write a.png/b.png"),
        ("render square.gltf -o square.gltf --format png", "square.gltf is an input"),
        ("render square.gltf -o a.png --normals ./a.png", "two outputs would both be"),
        ("render square.gltf -o a.jpg --background transparent", "JPEG has no transparency"),
        ("render square.gltf -o a.jpg --turntable 2", "put {frame:4} in --output"),
        ("render square.gltf --depth a.npy --turntable 2", "put {frame:4} in its name"),
        ("render square.gltf --depth a.exr", "must end in .npy or .png"),
        ("render square.gltf --format raw", "--output -"),
        ("render square.gltf --time 1", "square.gltf: it has no animations"),
        ("render square.gltf --time 2..1", "must start before it ends"),
        ("render square.gltf --views --size 1x1", "at least 2x2"),
        ("render square.gltf --camera 0 --azimuth 9", "cannot be used with"),
        ("render square.gltf --camera-position 0.5,0.5,0", "stands at its target"),
        ("render square.gltf --intrinsics 9,9,4,4", "--pose"),
        ("render square.gltf --pose 2,0,0,0,0,1,0,0,0,0,1,0", "not a rotation"),
        ("render square.gltf --environment a.png", "a.png: not a readable .hdr file"),
        ("render square.gltf --exposure 2 --shading lambert", "need --shading pbr"),
        ("render square.gltf universe.xml -o a.png", "put {model} in their names"),
        ("render square.gltf b/Square.glb -o {model}.png", "would both be written"),
        ("render square.gltf -o a.png --size 0x9", "from 1 to 16384"),
        ("render square.gltf -o a.png --size 16385x9", "from 1 to 16384"),
        ("render square.gltf -o a.png --workers 0", "--workers"),
        ("render square.gltf -o a.png --ambient -1", "from 0 to 1"),
        ("render square.gltf -o a.png --ambient nan", "from 0 to 1"),
        ("render square.gltf -o a.png --background red", "hexadecimal"),
        ("render square.gltf -o a.png --aa 4x", "possible values: off"),
        ("render square.gltf -o a.png --shadows soft", "possible values: off, on"),
        ("render square.gltf -o a.png --simd mmx", "portable"),
        ("render square.gltf -o a.png --tile-cache 1", "needs --memory cell"),
        ("render square.gltf -o a.png --sise 1x1", "--size"),
        ("render square.gltf -o a.png --workers -1", "expected a count from 1 to 1024"),
        ("render square.gltf -o a.png --camera -1", "it has no camera -1"),
        ("render missing.glb -o a.png --tile-cache 4", "cerium: --tile-cache needs"),
        ("bench missing.glb --tile-cache 4", "cerium: --tile-cache needs"),
        (&format!("render missing.glb -o a.png --simd {foreign}"), "cerium: this processor"),
        (&format!("bench missing.glb --simd {foreign}"), "cerium: this processor"),
        ("bench square.gltf --workers -1", "expected a count from 1 to 1024"),
        ("bench square.gltf --frames 0", "--frames"),
        ("bench square.gltf --workers 1,,2", "--workers"),
        ("bench square.gltf --screenshot a.png --plot b.png", "must end in .svg"),
    ] {
        let output = sandbox.command(&[], arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {stderr}");
        assert!(stderr.lines().count() == 1 && stderr.contains(cause), "{arguments}: {stderr}");
        assert!(output.stdout.is_empty() && !stderr.contains('\u{1b}'), "{arguments}");
    }
    assert_eq!((sandbox.files(), sandbox.read("a.png")), (files, b"precious".to_vec()));
}

#[test]
fn a_blank_picture_comes_with_one_warning() {
    let sandbox = Sandbox::new();
    for (command, warning) in [
        ("render square.gltf --camera 2 -o a.png", "the picture is blank"),
        ("render square.gltf --camera 2 --ids a.npy", "the picture is blank"),
        ("render square.gltf --azimuth 180 -o a.png", "the picture is blank"),
        ("render square.gltf --camera all -o a.gif", "1 of 3 frames are blank, from frame 2"),
        ("bench square.gltf --camera 2 --frames 1 --workers 1,2", "the picture is blank"),
    ] {
        let (status, message) = sandbox.run(&format!("{command} --size 2x2"));
        let expected = format!("cerium: warning: square.gltf: {warning}: no surface faces");
        assert!(status == 0 && message.lines().count() == 1, "{command}: {message}");
        assert!(message.starts_with(&expected), "{command}: {message}");
    }
}

#[test]
fn a_file_outside_the_models_folder_needs_a_root() {
    let sandbox = Sandbox::empty();
    let mut model = crate::models::square();
    model["buffers"][0]["uri"] = "../corners.bin".into();
    sandbox.write("models/a.gltf", model.to_string());
    let corners: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    sandbox.write("corners.bin", corners.map(f32::to_le_bytes).as_flattened());
    let (status, message) = sandbox.run("render models/a.gltf --size 8x8");
    assert!(status == 1 && message.contains("--root"), "{message}");
    sandbox.render("models/a.gltf --size 8x8 --root .");
}

#[test]
fn a_closed_pipe_ends_in_a_message() {
    let sandbox = Sandbox::new();
    for output in ["-o - --format raw", "-o - --format gif", "-o -"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let arguments = format!("render universe.xml --size 64x64 --turntable 9999 {output}");
        let mut command = sandbox.command(&[], &arguments);
        let (status, message) =
            outcome(command.stdout(writer).stderr(Stdio::piped()).output().unwrap());
        assert!(status == 1 && message.lines().count() == 1, "{message}");
        assert!(message.starts_with("cerium: cannot write to standard output: "), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_stops_short_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.npy", "precious");
    let files = sandbox.files();
    // An emulator needs a few blocks for files of its own.
    let limit = ["sh", "-c", r#"ulimit -f 32; exec "$@""#, "sh"];
    let mut command = sandbox.command(&limit, "render square.gltf --size 128x128 --depth a.npy");
    let (status, message) = outcome(command.output().unwrap());
    assert!(status == 1 && message.starts_with("cerium: cannot write a.npy: "), "{message}");
    assert_eq!((sandbox.files(), sandbox.read("a.npy")), (files, b"precious".to_vec()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_in_a_message() {
    let sandbox = Sandbox::new();
    for arguments in ["render square.gltf --size 8x8 -o -", "info square.gltf"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let (status, message) =
            outcome(sandbox.command(&[], arguments).stdout(full).output().unwrap());
        let expected = "cerium: cannot write to standard output: No space left on device";
        assert!(status == 1 && message.starts_with(expected), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_read_is_named() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    symlink("loop.stl", sandbox.path("loop.stl")).unwrap();
    let mut cases = vec![("loop.stl", "symbolic links")];
    let locked = sandbox.path("universe.xml");
    std::fs::set_permissions(&locked, PermissionsExt::from_mode(0o0)).unwrap();
    // The superuser may read it all the same.
    cases.extend(std::fs::read(locked).is_err().then_some(("universe.xml", "Permission denied")));
    for (model, cause) in cases {
        let (status, message) = sandbox.run(&format!("render {model} square.gltf --size 8x8"));
        assert!(status == 1 && message.starts_with(&format!("cerium: {model}: ")), "{message}");
        assert!(message.contains(cause) && message.contains("1 of 2 models drawn"), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_ends_in_a_message() {
    // The cap would fall on an emulator itself.
    if std::env::var_os("CERIUM_TEST_RUNNER").is_some() {
        return;
    }
    let sandbox = Sandbox::new();
    let (files, cap) = (sandbox.files(), ["sh", "-c", r#"ulimit -v 900000; exec "$@""#, "sh"]);
    let cause = "cerium: square.gltf: out of memory (the system refused 1074 MB more)";
    for (arguments, progress) in [
        ("render square.gltf", ""),
        ("render square.gltf universe.xml", ": 0 of 2 models drawn; --skip-existing resumes"),
        ("bench square.gltf --screenshot a.png", ""),
    ] {
        let arguments = format!("{arguments} --size 16384x16384 --workers 2");
        let found = outcome(sandbox.command(&cap, &arguments).output().unwrap());
        assert_eq!(found, (1, format!("{cause}{progress}\n")), "{arguments}");
    }
    assert_eq!(sandbox.files(), files);
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_that_cannot_start_gives_its_cause_once() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&[], "info square.gltf");
    let vast_stack = (1u64 << 60).to_string();
    let (status, message) = outcome(command.env("RUST_MIN_STACK", vast_stack).output().unwrap());
    assert!(status == 1 && message.starts_with("cerium: cannot start the threads"), "{message}");
    assert_eq!(message.matches("os error").count(), 1, "{message}");
}

#[test]
#[cfg(unix)]
#[allow(unsafe_code)]
fn a_signal_in_mid_batch_leaves_only_whole_files() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Command;

    for (launcher, signals, fatal) in [
        (&[][..], "INT", libc::SIGINT),
        (&[], "TERM", libc::SIGTERM),
        (&[], "HUP", libc::SIGHUP),
        (&["nohup"], "HUP TERM", libc::SIGTERM),
    ] {
        let sandbox = Sandbox::new();
        let options = "--size 8x8 --turntable 100000 -o {model}-{frame}.png";
        let arguments = format!("render square.gltf universe.xml {options}");
        let mut command = sandbox.command(launcher, &arguments);
        // Whatever runs the tests may have had the signal ignored.
        let heed = move || {
            // SAFETY: the default action runs no code.
            unsafe { libc::signal(fatal, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` is safe to call between `fork` and `exec`.
        unsafe { command.pre_exec(heed) };
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        while !sandbox.path("square-9.png").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("for signal in {signals}; do kill -$signal {}; done", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(fatal));
        let message = "cerium: interrupted: 0 of 2 models drawn; --skip-existing resumes\n";
        assert_eq!(String::from_utf8_lossy(&output.stderr), message);
        for name in sandbox.files().iter().filter(|name| name.contains('-')) {
            assert!(name.ends_with(".png") && sandbox.pixels(name).len() == 64, "{name}");
        }
    }
}

#[test]
fn a_model_of_any_size_gives_the_same_picture_or_a_warning() {
    let sandbox = Sandbox::empty();
    let draw = |exponent: i32| {
        sandbox.write("a.stl", crate::models::FLOOR_STL.replace('2', &format!("1e{exponent}")));
        (sandbox.run("render a.stl --size 16x16 -o a.png").1, sandbox.pixels("a.png"))
    };
    let (_, usual) = draw(0);
    for (warning, pixels) in [-17, 17].map(draw) {
        let mut levels = pixels.as_flattened().iter().zip(usual.as_flattened());
        assert!(warning.is_empty() && levels.all(|(a, &b)| a.abs_diff(b) <= 2), "{warning}");
    }
    assert!(draw(-22).0.starts_with("cerium: warning: a.stl: it is too small for 32-bit floats"));
    assert!(draw(19).0.starts_with("cerium: warning: a.stl: it is too large for 32-bit floats"));
}
