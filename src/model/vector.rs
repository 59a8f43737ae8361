//! Arithmetic on vectors.

pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|part| part * part).sum::<f32>().sqrt().max(1e-12);
    vector.iter_mut().for_each(|part| *part /= length);
    vector
}
