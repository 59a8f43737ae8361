//! What `schemacomp budget` prints.
