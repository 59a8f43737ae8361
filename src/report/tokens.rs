//! What `schemacomp tokens` prints.
