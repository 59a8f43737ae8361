//! Cutting an API request down.
