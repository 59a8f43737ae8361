//! What `schemacomp select` prints.
