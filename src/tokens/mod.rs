//! Token counts, provider renderings and model facts.
