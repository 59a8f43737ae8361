//! From a tool's texts, and their vectors, to the one vector that stands for it.

use crate::model::unit;
use crate::registry::SearchText;
use crate::text::identifier;

/// The mean of this many queries is steady, and each one more costs a pass of the model.
pub(super) const MOST_PAST_QUERIES: usize = 64;
/// What a tool's own text counts for beside its usage, so that a tool with no examples can still win.
const OWN_TEXT: f32 = 0.5;

/// What is embedded of a tool. Parameters are only named: their descriptions would drown the tool's own.
pub(super) fn summary(entry: &SearchText) -> String {
    let spelled = |name: &&str| identifier::words(name).join(" ");
    let parameters: Vec<String> = entry.parameter_names.iter().map(spelled).collect();
    let heading: Vec<String> = std::iter::once(&entry.name).chain(&entry.labels).map(spelled).collect();
    format!("{}: {} {}", heading.join(", "), entry.description, parameters.join(", "))
}

/// Two unit vectors end to end: that of a tool's summary, and that of the summary with its examples.
pub(super) struct Meaning(Vec<f32>);

impl Meaning {
    /// The summary's vector comes first.
    pub fn of<'v>(mut vectors: impl Iterator<Item = &'v [f32]>) -> Self {
        let own = vectors.next().unwrap_or_default();
        let used = unit(vectors.fold(own.to_vec(), |sum, example| add(sum, 1.0, example)));
        Self([own, &used].concat())
    }

    /// Adds it to the sums over all tools, or with a `sign` of -1 takes it out.
    pub fn add_to(&self, sums: &mut Vec<f64>, sign: f64) {
        sums.resize(self.0.len(), 0.0);
        sums.iter_mut().zip(&self.0).for_each(|(sum, &part)| *sum += sign * f64::from(part));
    }

    /// Takes out what all tools share, such as their product's name, and leaves what sets this one apart.
    pub fn centred(self, centres: &[f32]) -> Vec<f32> {
        let mut own = add(self.0, -1.0, centres);
        let used = own.split_off(own.len() / 2);
        unit(add(unit(used), OWN_TEXT, &unit(own)))
    }
}

/// The mean of all tools, as if there were one more, so that a lone tool keeps its direction.
pub(super) fn centres(sums: &[f64], tool_count: usize) -> Vec<f32> {
    sums.iter().map(|sum| (sum / (tool_count + 1) as f64) as f32).collect()
}

fn add(mut sum: Vec<f32>, factor: f32, other: &[f32]) -> Vec<f32> {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
    sum
}
