//! What `schemacomp trim` prints.
