//! Where a logged agent's input goes, and what each cut would save.
