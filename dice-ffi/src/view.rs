//! Results as text, as HTML and as JSON summaries. `form` is "text", "html" or "json".

use dice_core::fight::RoundsToKill;
use dice_core::request::{Record, show};
use dice_core::{Analysis, Dist, Roll, Tally};

exports! {
    /// A distribution in the `form` "text", "html" or "json".
    fn dice_dist_view(dist: &Dist, form: &str) -> String { show(dist, form.parse()?)? }
    /// A roll in the `form` "text", "html" or "json".
    fn dice_roll_view(roll: &Roll, form: &str) -> String { show(roll, form.parse()?)? }
    /// A tally in the `form` "text", "html" or "json".
    fn dice_tally_view(tally: &Tally, form: &str) -> String { show(tally, form.parse()?)? }
    /// An analysis in the `form` "text", "html" or "json".
    fn dice_analysis_view(analysis: &Analysis, form: &str) -> String {
        show(analysis, form.parse()?)?
    }
    /// The rounds to kill in the `form` "text", "html" or "json".
    fn dice_rounds_to_kill_view(time: &RoundsToKill, form: &str) -> String {
        show(time, form.parse()?)?
    }
    /// The policy of an analysis, in such a form.
    fn dice_analysis_policy_view(analysis: &Analysis, form: &str) -> String {
        show(analysis.policy()?, form.parse()?)?
    }
    /// The policy for the fewest rounds, in such a form.
    fn dice_rounds_to_kill_policy_view(time: &RoundsToKill, form: &str) -> String {
        show(&time.policy()?, form.parse()?)?
    }
    /// The JSON that another function gave, in such a form. `kind` is "usage", "worth", "card", "sweep",
    /// "odds", "arena", "handicap", "calibration", "population" or "traffic".
    fn dice_json_view(kind: &str, json: &str, form: &str) -> String {
        let record = Record::read(kind, json)?;
        show(&record, form.parse()?)?
    }
}
