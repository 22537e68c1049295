//! The kernel's framebuffer and virtual terminal requests, from `linux/fb.h`, `linux/vt.h` and
//! `linux/kd.h`.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_ulong};
use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::os::fd::AsRawFd;

/// A request whose argument points to a `T`, which the kernel may read and write.
pub struct Exchange<T>(u32, PhantomData<T>);

/// A request whose argument is a plain number.
pub struct Command(u32);

pub const FBIOGET_VSCREENINFO: Exchange<VariableInfo> = Exchange(0x4600, PhantomData);
pub const FBIOPUT_VSCREENINFO: Exchange<VariableInfo> = Exchange(0x4601, PhantomData);
pub const FBIOGET_FSCREENINFO: Exchange<FixedInfo> = Exchange(0x4602, PhantomData);
pub const FBIOPAN_DISPLAY: Exchange<VariableInfo> = Exchange(0x4606, PhantomData);
pub const FBIO_WAITFORVSYNC: Exchange<u32> =
    Exchange(libc::_IOW::<u32>(0x46, 0x20) as _, PhantomData);
pub const FB_TYPE_PACKED_PIXELS: u32 = 0;
pub const FB_VISUAL_TRUECOLOR: u32 = 2;
pub const FB_ACTIVATE_FORCE: u32 = 128;

pub const KDSETMODE: Command = Command(0x4b3a);
pub const KDGETMODE: Exchange<c_int> = Exchange(0x4b3b, PhantomData);
pub const KD_TEXT: u16 = 0;
pub const KD_GRAPHICS: u16 = 1;

pub const TIOCGDEV: Exchange<u32> = Exchange(libc::_IOR::<u32>(0x54, 0x32) as _, PhantomData);
pub const VT_GETMODE: Exchange<VtMode> = Exchange(0x5601, PhantomData);
pub const VT_SETMODE: Exchange<VtMode> = Exchange(0x5602, PhantomData);
pub const VT_RELDISP: Command = Command(0x5605);
pub const VT_ACTIVATE: Command = Command(0x5606);
pub const VT_WAITACTIVE: Command = Command(0x5607);
pub const VT_PROCESS: u8 = 1;
/// The answers that [`VT_RELDISP`] takes.
pub const VT_ALLOW_SWITCH: u16 = 1;
pub const VT_ACKACQ: u16 = 2;

impl<T: Default> Exchange<T> {
    pub fn get(self, device: &File) -> io::Result<T> {
        self.send(device, T::default())
    }

    /// Returns `value` as the kernel left it.
    pub fn send(self, device: &File, mut value: T) -> io::Result<T> {
        // SAFETY: each of the constants above pairs a request with the type that the kernel expects
        // for it, and every bit pattern is valid for those types.
        check(unsafe { libc::ioctl(device.as_raw_fd(), self.0 as _, &raw mut value) })?;
        Ok(value)
    }
}

impl Command {
    pub fn send(self, device: &File, value: u16) -> io::Result<()> {
        // SAFETY: none of the commands above takes its argument for an address.
        check(unsafe { libc::ioctl(device.as_raw_fd(), self.0 as _, c_ulong::from(value)) })
    }
}

fn check(status: c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// `fb_fix_screeninfo`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct FixedInfo {
    pub id: [u8; 16],
    pub smem_start: c_ulong,
    pub smem_len: u32,
    pub kind: u32,
    pub type_aux: u32,
    pub visual: u32,
    pub xpanstep: u16,
    pub ypanstep: u16,
    pub ywrapstep: u16,
    pub line_length: u32,
    pub mmio_start: c_ulong,
    pub mmio_len: u32,
    pub accel: u32,
    pub capabilities: u16,
    pub reserved: [u16; 2],
}

/// `fb_var_screeninfo`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VariableInfo {
    pub xres: u32,
    pub yres: u32,
    pub xres_virtual: u32,
    pub yres_virtual: u32,
    pub xoffset: u32,
    pub yoffset: u32,
    pub bits_per_pixel: u32,
    pub grayscale: u32,
    /// Red, green, blue and transparency.
    pub channels: [Bitfield; 4],
    pub nonstd: u32,
    pub activate: u32,
    /// The physical size, the timings and what is reserved, all passed back as they came.
    pub rest: [u32; 18],
}

/// `fb_bitfield`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Bitfield {
    pub offset: u32,
    pub length: u32,
    pub msb_right: u32,
}

/// `vt_mode`. The default is `VT_AUTO`: the kernel switches terminals without asking.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VtMode {
    pub mode: u8,
    pub waitv: u8,
    pub relsig: i16,
    pub acqsig: i16,
    pub frsig: i16,
}

const _: () = assert!(size_of::<VariableInfo>() == 160 && size_of::<VtMode>() == 8);
const _: () = assert!(size_of::<FixedInfo>() == if size_of::<c_ulong>() == 8 { 80 } else { 68 });
