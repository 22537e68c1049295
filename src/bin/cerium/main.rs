//! The `cerium` command. `docs/command-line.md` is its manual.

mod bench;
mod ending;
mod heap;
mod ids;
mod info;
mod lighting;
mod look;
mod messages;
mod model;
mod numbers;
mod output;
mod render;
mod signals;
mod stage;
mod threads;
mod view;

use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// The exit status for a command line that cannot be parsed. Any other failure gives 1.
const BAD_USAGE: u8 = 2;

/// Draws 3D models where there is no GPU.
#[derive(Parser)]
#[command(version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draws pictures of models, and their depth, ids and normals.
    #[command(allow_negative_numbers = true)]
    Render(render::Options),
    /// Shows a model on any display, to orbit, zoom and pan.
    #[command(allow_negative_numbers = true)]
    View(view::Options),
    /// Says what a model holds.
    Info(info::Options),
    /// Writes the names in models as Rust constants.
    Ids(ids::Options),
    /// Times a model's frames, and shows where the time goes.
    #[command(allow_negative_numbers = true)]
    Bench(bench::Options),
    /// Prints a shell's completion script.
    Completions { shell: Shell },
}

fn main() -> ExitCode {
    heap::explain_on_exit();
    match CommandLine::try_parse().map(|line| run(line.command)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            messages::error(&error);
            ExitCode::FAILURE
        }
        Err(error) => usage(&error),
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Render(options) => render::run(&options),
        Command::View(options) => view::run(&options),
        Command::Info(options) => info::run(&options),
        Command::Ids(options) => ids::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Completions { shell } => output::print(|script| {
            clap_complete::generate(shell, &mut CommandLine::command(), "cerium", script);
            Ok(())
        }),
    }
}

/// Prints the help that was asked for, or else clap's complaint as one line.
fn usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    let text = error.to_string();
    let complaint = text.trim_start_matches("error: ").lines().map(str::trim);
    let lines =
        complaint.take_while(|line| !line.starts_with("Usage:") && !line.contains("'--help'"));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    messages::note(&lines.join(" ").replace(" tip:", ";"));
    ExitCode::from(BAD_USAGE)
}
