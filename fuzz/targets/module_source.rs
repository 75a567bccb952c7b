#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tfsight::fuzz::module_source(text));
