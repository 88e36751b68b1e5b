fn main() -> std::process::ExitCode {
    debate::main()
}
