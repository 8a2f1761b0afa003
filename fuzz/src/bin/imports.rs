#![no_main]
libfuzzer_sys::fuzz_target!(|text: &str| dice_fuzz::import(text));
