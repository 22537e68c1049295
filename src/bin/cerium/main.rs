//! The `cerium` command. `docs/command-line.md` is its manual.

#![forbid(unsafe_code)]

mod bench;
mod messages;
mod options;
mod output;
mod render;
mod stage;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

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
    /// Draws each model to a PNG file.
    Render(render::Options),
    /// Times a model's frames, and shows where the time goes.
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let outcome = match CommandLine::try_parse() {
        Ok(CommandLine { command: Command::Render(options) }) => render::run(&options),
        Ok(CommandLine { command: Command::Bench(options) }) => bench::run(&options),
        Err(error) => return usage(&error),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            messages::error(&error);
            ExitCode::FAILURE
        }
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
    messages::error(&anyhow::anyhow!(lines.join(" ").replace(" tip:", ";")));
    ExitCode::from(BAD_USAGE)
}
