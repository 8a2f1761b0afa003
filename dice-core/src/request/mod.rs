//! What the bindings share, so that each of them only converts. It may change in any release.

mod calls;
mod results;

pub use calls::Request;
pub use results::{
    Form, Record, changed, heat_map, histogram, json_within, kill_curve, never_ending, outcomes,
    restored, show, terms_with_spans_in, usual_rounds,
};
