//! Progress bars.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on stderr if that is a terminal and `is_shown`. `amounts` is an indicatif template.
pub(super) fn progress_bar(is_shown: bool, job: String, length: u64, amounts: &str) -> ProgressBar {
    let bar = if is_shown { ProgressBar::new(length) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template(&format!("{{msg}} {{bar:30}} {amounts}, {{eta}} left"));
    bar.with_style(style.expect("the template is fixed")).with_message(job).with_finish(ProgressFinish::AndClear)
}
