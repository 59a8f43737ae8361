//! Sentences, guards and shortening: strings in, strings out.
