//! The native half of the npm package. The classes in `js` wrap it, and users never see it.
//!
//! Nearly all is a `Native`, whose methods are called by name. Only rolling, which must cost
//! little, and what calls back into JavaScript have functions of their own.

mod callbacks;
mod host;
mod memory;
mod native;
mod roller;
