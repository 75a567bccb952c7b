fn main() -> std::process::ExitCode {
    tfsight::run()
}
