//! Prints what the classes and types of the bindings are generated from.

fn main() {
    println!("{}", dice_core::request::interface());
}
