#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tfsight::fuzz::terragrunt(text));
