//! What `schemacomp audit` prints.
