//! Whether a difference between two runs of the same tasks could be chance.

/// McNemar's exact test: how often a fair coin would split the changed tasks at least this unevenly.
pub(super) fn p_value(broken: usize, mended: usize) -> f64 {
    let changed = (broken + mended) as f64;
    // In logarithms, since 2^-n is soon too small for a float.
    let mut term = -changed * std::f64::consts::LN_2;
    let mut tail = term.exp();
    for heads in (1..=broken.min(mended)).map(|heads| heads as f64) {
        term += ((changed - heads + 1.0) / heads).ln();
        tail += term.exp();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_binomial_distribution() {
        for (broken, mended, expected) in
            [(0, 0, 1.0), (3, 3, 1.0), (6, 0, 0.03125), (2, 8, 0.109375), (1050, 950, 0.0268)]
        {
            assert!((super::p_value(broken, mended) - expected).abs() < 1e-4, "{broken} and {mended}");
        }
    }
}
