//! An OpenGL context on llvmpipe, with no window, from an EGL that is loaded at run time.

use std::ptr;

use anyhow::{Context, Result, ensure};
use glow::HasContext;
use khronos_egl as egl;

/// From `EGL_MESA_platform_surfaceless`.
const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;

const ADVICE: &str = "this benchmark needs Mesa's llvmpipe and EGL: install libegl1, libegl-mesa0 \
    and libgl1-mesa-dri on Debian or Ubuntu, or mesa-libEGL and mesa-dri-drivers on Fedora";

/// Makes a context current on this thread, for as long as the process lives.
pub fn open() -> Result<glow::Context> {
    open_surfaceless().context(ADVICE)
}

fn open_surfaceless() -> Result<glow::Context> {
    // SAFETY: the system's libEGL is trusted to be EGL.
    let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() };
    // Leaked, because the library must outlive every function that is looked up in it.
    let egl = Box::leak(Box::new(egl.context("cannot load libEGL")?));
    // SAFETY: the surfaceless platform takes the default display, which points at nothing.
    let display = unsafe {
        egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
    };
    let display = display.context("EGL has no surfaceless platform")?;
    egl.initialize(display).context("EGL found no driver")?;
    egl.bind_api(egl::OPENGL_API)?;

    let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT];
    let config = egl.choose_first_config(display, &[&wanted[..], &[egl::NONE]].concat())?;
    let config = config.context("EGL offers no OpenGL")?;
    // The core profile is the default. llvmpipe has had 4.5 since Mesa 20.2.
    let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
    let context = egl.create_context(display, config, None, &version);
    egl.make_current(display, None, None, Some(context.context("EGL offers no OpenGL 4.5")?))?;

    let address = |name: &str| egl.get_proc_address(name).map_or(ptr::null(), |it| it as *const _);
    // SAFETY: a context is current, and EGL 1.5 gives the address of every OpenGL function.
    let (gl, renderer) = unsafe {
        let gl = glow::Context::from_loader_function(address);
        let renderer = gl.get_parameter_string(glow::RENDERER);
        (gl, renderer)
    };
    ensure!(renderer.starts_with("llvmpipe"), "EGL's renderer is {renderer}");
    Ok(gl)
}
