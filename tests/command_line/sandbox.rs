//! Runs the `cerium` command in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use bytemuck::Pod;
use serde_json::Value;
use tempfile::TempDir;

use crate::models;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with `square.gltf` and `universe.xml` in it.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.write("square.gltf", models::square().to_string());
        sandbox.write("universe.xml", include_bytes!("../../models/universe.xml"));
        sandbox
    }

    /// `cerium` with these space-separated arguments, as the arguments of `launcher` if there is
    /// one. When the tests are built for another processor, `CERIUM_TEST_RUNNER` names the emulator.
    pub fn command(&self, launcher: &[&str], arguments: &str) -> Command {
        let runner = env::var("CERIUM_TEST_RUNNER").unwrap_or_default();
        let program = runner.split_whitespace().chain([env!("CARGO_BIN_EXE_cerium")]);
        let mut words = launcher.iter().copied().chain(program).chain(arguments.split(' '));
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.0);
        command
    }

    /// Runs `cerium`, and returns its exit status and its standard error.
    pub fn run(&self, arguments: &str) -> (i32, String) {
        outcome(self.command(&[], arguments).output().unwrap())
    }

    /// Runs `cerium`, which must have nothing to complain of, and returns its standard output.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Vec<u8> {
        let Output { status, stdout, stderr } = self.command(&[], arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success() && stderr.is_empty(), "{arguments}: {status}: {stderr}");
        stdout
    }

    /// The pixels that `render` draws with these arguments.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> Vec<[u8; 3]> {
        rgb(&self.succeed(&format!("render {arguments} -o -")))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn pixels(&self, name: &str) -> Vec<[u8; 3]> {
        rgb(&self.read(name))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The elements of a `.npy` file.
    pub fn array<T: Pod>(&self, name: &str) -> Vec<T> {
        let file = self.read(name);
        let header = u16::from_le_bytes([file[8], file[9]]);
        bytemuck::pod_collect_to_vec(&file[10 + usize::from(header)..])
    }

    /// The names of the files in and below the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let walk = walkdir::WalkDir::new(&self.0).sort_by_file_name().into_iter();
        let files = walk.map(Result::unwrap).filter(|entry| !entry.file_type().is_dir());
        let name = |file: walkdir::DirEntry| {
            file.path().strip_prefix(&self.0).unwrap().to_str().unwrap().replace('\\', "/")
        };
        files.map(name).collect()
    }
}

pub fn outcome(output: Output) -> (i32, String) {
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn rgb(file: &[u8]) -> Vec<[u8; 3]> {
    image::load_from_memory(file).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect()
}
