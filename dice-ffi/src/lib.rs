//! The C interface. It only converts; the conventions are at the top of `include/dice_core.h`.
//!
//! A handle is a pointer to the core's own type. `exports!` gives each function its checks and its
//! status, so nearly all that is unsafe stays in `boundary`.

#![allow(non_camel_case_types, reason = "these are the names that C sees")]

#[macro_use]
mod exports;

mod anydice;
mod boundary;
mod build;
mod director;
mod dist;
mod encounter;
mod expr;
mod fight;
mod fraction;
mod host;
mod joint;
mod ladder;
mod limits;
mod play;
mod pools;
mod roll;
mod solved;
mod status;
mod view;
mod world;
