//! Writes the JavaScript glue for a module. The arguments are the module and a folder.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give the .wasm file and a folder".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(folder)?;

    const PLAIN: &str = "wasm = instance.exports;";
    let path = std::path::Path::new(folder).join("native.js");
    let glue = std::fs::read_to_string(&path)?;
    if !glue.contains(PLAIN) {
        return Err("the glue no longer has the line that the guard goes into".into());
    }
    let guarded = glue.replace(PLAIN, "wasm = guarded(instance.exports);");
    std::fs::write(path, guarded + "import { guarded } from './guard.js';\n")?;
    Ok(())
}
