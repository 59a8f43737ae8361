//! The five APIs' requests, usage and logs behind one view.
