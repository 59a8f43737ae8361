//! The share of a call's input that tools take, held against a limit.
