//! The `schemacomp` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    schemacomp::run_command_line(&Vec::from_iter(std::env::args_os())).into()
}
