//! Huge pages make a run on a large input a tenth faster, but would add 12 MB to one on a small input.

use super::discover::Input;

const LARGE_INPUT_BYTES: u64 = 64 << 10;

pub(super) fn forbid() {
    set_allowed(false);
}

pub(super) fn allow_for<'a>(inputs: impl Iterator<Item = &'a Input>) {
    let mut total = 0;
    let mut sizes = inputs.filter_map(|input| input.path.metadata().ok()).map(|file| file.len());
    if sizes.any(|size| {
        total += size;
        total >= LARGE_INPUT_BYTES
    }) {
        set_allowed(true);
    }
}

#[cfg(target_os = "linux")]
fn set_allowed(is_allowed: bool) {
    // A refusal costs only time or memory.
    let _ = nix::sys::prctl::set_thp_disable(!is_allowed);
}

#[cfg(not(target_os = "linux"))]
fn set_allowed(_: bool) {}
