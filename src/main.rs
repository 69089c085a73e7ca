//! The `weitag` command.

mod cli;

/// Tagging makes many small allocations on every core, where the system's allocator is far slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
