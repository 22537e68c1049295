//! Runs the `cerium` command in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tempfile::TempDir;

pub const UNIVERSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models/universe.xml");

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Runs `cerium` with these space-separated arguments. When the tests are built for another
    /// processor, `CERIUM_TEST_RUNNER` names the emulator.
    pub fn run(&self, arguments: &str) -> Output {
        let runner = env::var("CERIUM_TEST_RUNNER").unwrap_or_default();
        let program = [env!("CARGO_BIN_EXE_cerium")];
        let mut words = runner.split_whitespace().chain(program).chain(arguments.split(' '));
        Command::new(words.next().unwrap()).args(words).current_dir(&self.0).output().unwrap()
    }

    /// Runs `cerium`, which must have nothing to complain of, and returns its standard output.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Vec<u8> {
        let Output { status, stdout, stderr } = self.run(arguments);
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success() && stderr.is_empty(), "{arguments}: {status}: {stderr}");
        stdout
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn pixels(&self, name: &str) -> Vec<[u8; 3]> {
        let picture = image::load_from_memory(&self.read(name)).unwrap().into_rgb8();
        picture.pixels().map(|pixel| pixel.0).collect()
    }

    /// The names of the folder's files, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }
}
