//! Text to values with spans, and changed values back to text.
